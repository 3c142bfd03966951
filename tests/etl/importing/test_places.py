import io

import pytest
import xlsxwriter

from etl.importing import Options, Unsettled, import_files, read_reviews
from etl.merging import find_place, split_place
from etl.removal import undo_import

SOURCES = "Source,Rating,Review\nBooking.com,9,Good\nGoogle,1,Bad\nTripadvisor,4,Fine"


def table(header, rows):
    return f"{header},Review\n" + "".join(f"{row},Stay {n}\n" for n, row in enumerate(rows))


def places(rows):
    return {(row["place_name"], row.get("city")) for row in rows}


def test_a_blank_city_is_the_one_that_the_places_other_rows_give(read):
    rows = read(table("Hotel,City", ["Luna,Rome", "Luna,", "Sole,", "Luna,Rome", "Mare,Bari"]))
    assert places(rows) == {("Luna", "Rome"), ("Sole", None), ("Mare", "Bari")}


def test_the_review_table_keeps_a_blank_city(read):
    rows = read("place_name,city,text,rating_scale\nLuna,Rome,Good,5\nLuna,,Bad,5")
    assert places(rows) == {("Luna", "Rome"), ("Luna", None)}


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("Hotel,City", [f"Aurora,{city}" for city in ("Rome", "Oslo", "Lyon", "Bonn")]),
        ("Hotel,Address", [f'Aurora,"Via Po, 0018{n} {"ABCD"[n]}town, Italy"' for n in range(4)]),
        ("City", ["Rome", "Oslo"] * 30),
    ],
)
def test_where_guests_live_is_not_the_places(read, header, rows):
    found = read(table(header, rows))
    assert places(found) == {("Aurora", None)}
    assert not any("address" in row for row in found)


def test_namesakes_stay_apart_and_a_doubt_is_asked(read):
    apart = {("Ibis", "Rome"), ("Ibis", "Oslo")}
    assert places(read(table("Hotel,City", ["Ibis,Rome"] * 3 + ["Ibis,Oslo"] * 3))) == apart
    mixed = ["Ibis,Rome", "Ibis,Oslo"] * 20
    assert places(read(table("Hotel,Hotel city", mixed))) == apart
    with pytest.raises(Unsettled, match="City=ignore"):
        read(table("Hotel,City", mixed))
    assert places(read(table("Hotel,City", mixed), columns={"City": "city"})) == apart


def test_one_name_is_one_place_whose_reviews_keep_their_sources(workspace, saved, query):
    [imported] = import_files(workspace, [saved(SOURCES)], Options("Aurora"))
    assert imported.account[-1] == "It has 1 place."
    list(import_files(workspace, [saved("Review\nLovely", "b.csv")], Options("Aurora")))
    assert query("select distinct place_id from reviews") == [(find_place(workspace, "Aurora"),)]
    assert query("select source from reviews join listings using (listing_id) order by 1") == [
        ("booking",),
        ("file",),
        ("google",),
        ("tripadvisor",),
    ]
    undo_import(workspace)
    assert query("select count(*), count(distinct place_id) from reviews") == [(3, 1)]


def test_a_place_that_was_split_stays_split(workspace, saved):
    list(import_files(workspace, [saved(SOURCES)], Options("Aurora")))
    split_place(workspace, find_place(workspace, "Aurora"))
    [again] = import_files(workspace, [saved(SOURCES)], Options("Aurora"))
    assert again.account[-1] == "It has 3 places."


@pytest.mark.parametrize(
    "content",
    [
        "source,place_name,text,rating_scale\nbooking,Luna,Good,5\ngoogle,Luna,Bad,5",
        "source,place_name,place_kind,text\nbooking,Luna,hotel,Good\ngoogle,Luna,restaurant,Bad",
    ],
)
def test_the_review_table_and_other_kinds_are_not_merged(workspace, saved, content):
    [imported] = import_files(workspace, [saved(content)])
    assert imported.account[-1] == "It has 2 places."


def workbook(*sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name in sheets:
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["Rating", "Review"])
            sheet.write_row(1, 0, [4, "Good"])
    return content.getvalue()


def test_sheets_that_are_called_like_places_are_places(saved):
    rows = read_reviews(saved(workbook("Hotel Aurora", "Trattoria Bella"), "a.xlsx"))
    assert rows["place_name"].to_pylist() == ["Hotel Aurora", "Trattoria Bella"]
    assert rows["place_kind"].to_pylist() == ["hotel", "restaurant"]


@pytest.mark.parametrize("sheets", [("Aurora", "Bella"), ("Hotel March", "Hotel April")])
def test_other_sheets_are_asked_about(saved, sheets):
    path = saved(workbook(*sheets), "a.xlsx")
    with pytest.raises(Unsettled, match="after the sheets"):
        read_reviews(path)
    assert read_reviews(path, place="{sheet}")["place_name"].to_pylist() == list(sheets)
    assert read_reviews(path, place="Inn")["place_name"].to_pylist() == ["Inn", "Inn"]
