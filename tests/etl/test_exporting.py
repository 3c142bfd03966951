import csv
import zipfile
from dataclasses import replace
from datetime import date

import pyarrow as pa
import pytest

from db.errors import GuestlensError
from db.queries import run_query, run_sql
from db.records import Observation, Place, Review
from etl.exporting import review_table, write_table
from etl.importing import import_files
from etl.removal import undo_import

FULL = Place(
    source="booking",
    place_kind="hotel",
    place_id="-007",
    place_name="=Aurora ",
    city="Αθήνα",
    postal_code="00100",
    latitude=0.1 + 0.2,
    longitude=-9.123456789012345,
    stars=3.5,
    place_rating=8.7,
    address="Via Roma 1, 00100 Roma",
    cuisines=["Greek, modern", "Fish"],
    place_url="https://www.booking.com/hotel/gr/aurora.html?x=1",
    place_review_count=1204,
    place_scores={"free_wifi": 9.041311264038086},
)
REVIEW = Review(
    review_id="1e5",
    review_date=date(2024, 3, 4),
    language="pt-br",
    title="None",
    liked="No Positive",
    rating=2.5,
    rating_scale=10,
    trip_type="NONE",
    helpful_votes=0,
    stay_date=date(2024, 2, 1),
    tags=[" a ", 'b"'],
    is_translated=True,
    sub_ratings={"rooms": 4, "sleep_quality": 5},
)
TEXTS = [
    "=1+1",
    "'=1+1",
    "- a\r\n- b\rc\n",
    " \tpadded ",
    '"q", &amp;',
    "Cut...\nMore",
    "😀_x000D_\x07",
]
TWIN = Review(review_date=date(2024, 3, 4), rating=5, rating_scale=5)
OBSERVATIONS = [
    Observation(FULL, REVIEW),
    *(Observation(FULL, Review(text=text)) for text in TEXTS),
    *(Observation(Place(place_name="Luna"), replace(TWIN, nights=n)) for n in (3, 1, 2)),
]


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx", ".jsonl"])
def test_export_and_import_round_trip_exactly(workspace, store, query, tmp_path, suffix):
    store(OBSERVATIONS)
    before = query("from reviews order by review_id"), query("from places order by place_id")
    write_table(review_table(workspace), path := tmp_path / f"out{suffix}")
    undo_import(workspace)
    [imported] = import_files(workspace, [path])
    assert imported.counts.new == len(OBSERVATIONS)
    assert (
        query("from reviews order by review_id"),
        query("from places order by place_id"),
    ) == before


def test_text_stays_text_in_a_spreadsheet(workspace, tmp_path):
    rows = run_query(workspace, """select '=1+1' as "@a", -1 as b, {'k': [1]} as c, 1.5 as d""")
    write_table(rows, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["'@a", "b", "c", "d"],
            ["'=1+1", "-1", '{"k":[1]}', "1.5"],
        ]
    write_table(rows, tmp_path / "out.xlsx")
    sheet = zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml")
    assert b"<t>=1+1</t>" in sheet
    assert b"<f>" not in sheet


def test_what_excel_would_cut_is_refused_and_the_old_file_stays(workspace, tmp_path):
    (path := tmp_path / "out.xlsx").write_text("old")
    with pytest.raises(GuestlensError, match="Export it as"):
        write_table(run_query(workspace, "select repeat('x', 40000)"), path)
    assert [(file.name, file.read_text()) for file in tmp_path.glob("out*")] == [
        ("out.xlsx", "old")
    ]


def test_an_apps_query_can_change_and_reach_nothing(workspace, tmp_path):
    for sql in (
        "drop view reviews",
        f"copy places to '{tmp_path}/x.csv'",
        f"from glob('{tmp_path}/*')",
    ):
        with pytest.raises(GuestlensError):
            run_query(workspace, sql)
    assert run_sql(workspace, "select count(*) from reviews").rows == [(0,)]


def test_a_cancelled_workbook_leaves_no_file(tmp_path, monkeypatch):
    def cancel(message):
        if "row" in message:
            raise KeyboardInterrupt

    (out := tmp_path / "out").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(out))
    with pytest.raises(KeyboardInterrupt):
        write_table(pa.table({"n": range(5000)}), out / "a.xlsx", cancel)
    assert list(out.iterdir()) == []
