import gzip
import pickle

import pytest

from db.errors import GuestlensError
from etl.importing import Options, import_files, preview
from etl.loading import RunCounts

HEADER = "Review date,Guest name,Reservation number,Positive review,Review score\n"
MAY = [
    "2024-05-01 09:00:00,Ada Lovelace,4455667701,The garden,9\n",
    "2024-05-20 10:00:00,Grace Hopper,4455667702,,10\n",
    "2024-05-20 11:00:00,Edsger Dijkstra,4455667703,,10\n",
    "2024-05-20 12:00:00,Barbara Liskov,4455667704,,10\n",
]


@pytest.fixture
def run(workspace, saved):
    def run(content, name="reviews.csv", place="Aurora", **options):
        [imported] = import_files(workspace, [saved(content, name)], Options(place, **options))
        return imported

    return run


def test_overlapping_downloads_add_only_what_is_new(run, query):
    assert run(HEADER + "".join(MAY[:3])).counts == RunCounts(3, 0, 0)
    assert run(HEADER + "".join(MAY[2:]) + "2024-05-21,,,,\n").counts == RunCounts(1, 1, 1)
    assert query("select count(*) from reviews") == [(4,)]
    assert query("from rejected_rows") == [
        ("reviews.csv", 4, "It has neither a text nor a rating.")
    ]


def test_names_and_reservation_numbers_are_stored_nowhere(workspace, run, monkeypatch):
    monkeypatch.setattr("etl.importing.runs.load_inbox", lambda *_: None)
    run(HEADER + "".join(MAY) + "2024-05-22,,Alan,Alan Turing,4455667705,8\n")
    [batch] = workspace.inbox.waiting()
    assert b"The garden" in batch.read_bytes()
    for secret in (b"Lovelace", b"Turing", b"44556677"):
        assert secret not in batch.read_bytes()


def test_a_correction_is_remembered_for_that_shape(workspace, run, saved, query):
    run("Memo,Remarks,Score\nGood,ok,4", columns={"Memo": "text"}, scale=10)
    later = run("MEMO,REMARKS,SCORE\nBad,ok,3")
    assert "MEMO -> text" in later.account
    assert query("select text, rating_scale from reviews order by 1") == [("Bad", 10), ("Good", 10)]
    [other] = preview(workspace, saved("Memo,Remarks\nGood,ok"), Options("Aurora"))
    assert [column.field for column in other.columns] == ["ignore", "text"]


def test_a_mistyped_correction_is_refused(run):
    with pytest.raises(GuestlensError, match="does not have"):
        run("text\nGood", columns={"txet": "title"})
    with pytest.raises(GuestlensError, match="no field"):
        run("text\nGood", columns={"text": "titel"})


def test_a_preview_stores_nothing_and_shows_what_is_open(workspace, saved):
    before = workspace.stamp()
    found = preview(workspace, saved(HEADER + MAY[0]), Options())
    [reading] = pickle.loads(pickle.dumps(found))
    assert reading.question.option == "place"
    assert (reading.columns[3].field, reading.columns[3].examples) == ("liked", ["The garden"])
    assert (workspace.stamp(), workspace.inbox.waiting()) == (before, [])


def test_one_bad_file_in_a_folder_holds_up_no_other(workspace, saved, query):
    saved("hotel,text\nLuna,Good", "in/a.csv")
    saved("text\nGood", "in/b.csv")
    saved("hotel,text\nSole,Good", "in/c.csv")
    folder = saved("not a table", "in/photo.jpg").parent
    with pytest.raises(GuestlensError, match=r"b\.csv does not say which place"):
        list(import_files(workspace, [folder]))
    assert query("select name from places order by 1") == [("Luna",), ("Sole",)]


def test_a_place_known_by_its_link_is_named_after_it(run, query):
    run("url,text\nhttps://www.booking.com/hotel/it/villa-aurora.en-gb.html?aid=1,Good", place=None)
    assert query("select place_id, name from places") == [
        ("booking:it/villa-aurora", "Villa Aurora")
    ]


def test_saved_pages_load_beside_tables_and_from_archives(workspace, shared, saved, query):
    page = (shared / "pages" / "tripadvisor" / "restaurant-ssr-1.html").read_bytes()
    saved(page, "in/page.html")
    saved(gzip.compress(page), "in/page2.html.gz")
    saved("{}", "in/page_files/settings.json")
    folder = saved("hotel,text\nLuna,Good", "in/table.csv").parent
    counts = [imported.counts for imported in import_files(workspace, [folder])]
    assert counts == [RunCounts(15, 0, 0), RunCounts(0, 15, 0), RunCounts(1, 0, 0)]


STORED = "select name, kind, title, liked from reviews join places using (place_id)"


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        ({"columns": {"Positive review": "title"}}, ("Aurora", "hotel", "The garden", None)),
        ({"place": "Luna"}, ("Luna", "hotel", None, "The garden")),
        ({"kind": "restaurant"}, ("Aurora", "restaurant", None, "The garden")),
    ],
)
def test_a_corrected_import_replaces_the_earlier_one(run, query, correction, expected):
    run(HEADER + MAY[0], kind="hotel")
    second = run(HEADER + MAY[0], **{"kind": "hotel"} | correction)
    assert "replaces the earlier import" in second.summary()
    assert query(STORED) == [expected]
    assert query("select run_id, (select count(*) from places) from imports") == [
        (second.run_id, 1)
    ]


def test_a_repeat_replaces_nothing_and_a_correction_keeps_the_kind(run, query):
    run(HEADER + MAY[0], kind="restaurant")
    assert not run(HEADER + MAY[0]).replaces_earlier
    run(HEADER + MAY[0], "copy.csv", columns={"Positive review": "title"})
    assert query(STORED) == [("Aurora", "restaurant", "The garden", None)]


def test_a_correction_takes_nothing_from_other_files(run, query):
    run(HEADER + MAY[0])
    run(HEADER + MAY[0], "sole.csv", place="Sole")
    run(HEADER + "".join(MAY[:2]))
    run(HEADER + "".join(MAY[:2]), place="Luna")
    assert query(
        "select name, count(*) from reviews join places using (place_id) group by 1 order by 1"
    ) == [
        ("Aurora", 1),
        ("Luna", 2),
        ("Sole", 1),
    ]


def test_files_that_number_their_rows_do_not_replace_each_other(run, query):
    run("Review ID,Review\n1,Good\n2,Bad", "jan.csv")
    run("Review ID,Review\n1,Fine\n2,Poor", "feb.csv")
    assert query("select count(*) from reviews") == [(4,)]


def test_a_remembered_scale_gives_way_to_a_files_values(run, query):
    run("Rating,Review\n4,a", "a.csv", scale=5)
    run("Rating,Review\n9,b\n4,c\n10,d", "b.csv")
    stored = query("select rating, rating_scale from reviews order by text")
    assert stored == [(4, 5), (9, 10), (4, 10), (10, 10)]
