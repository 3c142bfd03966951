from datetime import date

import pytest

from db.errors import GuestlensError
from db.queries import run_sql
from db.records import Observation, Place, Review
from etl.competitor_sets import save_set, saved_sets
from etl.importing import Options, import_files
from etl.merging import dismiss_suggestion, find_place, merge_places, split_place
from etl.removal import delete_place, undo_import
from etl.warehouse import rebuild

BOOKING = Place(source="booking", place_id="1", place_name="Hotel Aurora", city="Roma")
TRIPADVISOR = Place(
    source="tripadvisor", place_id="2", place_name="Aurora Rome", city="Rome", stars=4
)
PER_PLACE = "select place_id, count(*) from reviews group by all order by all"


def said(place, text, review_id=None, **more):
    review = Review(review_id=review_id, text=text, review_date=date(2024, 5, 1), **more)
    return Observation(place, review)


def test_the_same_place_on_both_sites_is_suggested(workspace, store, query):
    elsewhere = Place(source="tripadvisor", place_id="3", place_name="Aurora", city="Oslo")
    other = Place(source="tripadvisor", place_id="4", place_name="Hotel Luna", city="Roma")
    diner = Place(
        source="tripadvisor",
        place_id="5",
        place_name="Aurora",
        city="Roma",
        place_kind="restaurant",
    )
    store(map(Observation, [BOOKING, TRIPADVISOR, elsewhere, other, diner]))
    pairs = query("select place_id, other_place_id from merge_suggestions")
    assert pairs == [("booking:1", "tripadvisor:2")]
    dismiss_suggestion(workspace, "tripadvisor:2", "booking:1")
    assert query("from merge_suggestions") == []


def test_a_merge_lasts_until_it_is_split(workspace, store, query):
    store([said(BOOKING, "Good"), said(TRIPADVISOR, "Bad")])
    merge_places(workspace, find_place(workspace, "hotel aurora"), "tripadvisor:2")
    assert query("select count(*) from core.reviews semi join meta.state using (revision)") == [
        (2,)
    ]
    store([said(TRIPADVISOR, "Later")])
    assert query(PER_PLACE) == [("booking:1", 3)]
    with workspace.write() as connection:
        rebuild(connection)
    assert query(PER_PLACE) == [("booking:1", 3)]
    assert query("select name, stars from places") == [("Hotel Aurora", 4)]
    split_place(workspace, "booking:1")
    assert query(PER_PLACE) == [("booking:1", 1), ("tripadvisor:2", 2)]
    assert query("from merge_suggestions") == []


def test_a_review_on_two_listings_of_a_merged_place_counts_once(workspace, store, query):
    download = Place(source="file", place_id="9", place_name="Aurora")
    store([said(download, "Good"), said(download, "Good"), said(BOOKING, "Good", "a")])
    store([Observation(TRIPADVISOR)])
    merge_places(workspace, "booking:1", "file:9")
    merge_places(workspace, "tripadvisor:2", "booking:1")
    assert query(PER_PLACE) == [("tripadvisor:2", 2)]
    with pytest.raises(GuestlensError, match="two different places"):
        merge_places(workspace, "tripadvisor:2", "file:9")


def test_undo_keeps_what_another_import_brought_too(workspace, store, query):
    first = store([said(BOOKING, "Both", "a", helpful_votes=1), said(TRIPADVISOR, "First only")])
    store([said(BOOKING, "Both", "a", helpful_votes=1)])
    store([said(BOOKING, "Both", "a", helpful_votes=9), said(BOOKING, "Last only")])
    assert undo_import(workspace) == ("test", 1)
    assert undo_import(workspace, first) == ("test", 1)
    assert query("select text, helpful_votes from reviews") == [("Both", 1)]
    assert query("select place_id from places") == [("booking:1",)]
    assert query("select count(*) from imports") == [(1,)]
    with pytest.raises(GuestlensError, match="no such import"):
        undo_import(workspace, first)


def test_a_deleted_place_leaves_no_trace_in_the_file(workspace, store, query):
    store([said(BOOKING, "A secret complaint"), said(TRIPADVISOR, "Kept words")])
    run_sql(workspace, "create table mine as select 7", write=True)
    run_sql(
        workspace,
        """insert into own.topics values
            ('gone', 'hotel', 'en', 'negative', '{"secret": 0.5}', true, null),
            ('kept', 'hotel', 'en', 'negative', '{"secret words": 0.5, "kept": 0.2}', true, 'Mine')
        """,
        write=True,
    )
    assert b"A secret complaint" in workspace.warehouse.read_bytes()
    assert delete_place(workspace, "booking:1") == 1
    assert b"secret" not in workspace.warehouse.read_bytes()
    assert query("select name, signature from own.topics") == [("Mine", '{"kept":0.2}')]
    assert query("select text, (from mine) from reviews") == [("Kept words", 7)]
    assert query("select name from places") == [("Aurora Rome",)]


def test_a_set_of_competitors_follows_a_merge_and_its_split(workspace, store):
    def members():
        with workspace.read() as connection:
            return saved_sets(connection)["Rivals"]

    store([said(BOOKING, "Good"), said(TRIPADVISOR, "Bad")])
    save_set(workspace, "Rivals", ["tripadvisor:2"])
    merge_places(workspace, "booking:1", "tripadvisor:2")
    assert members() == ["booking:1"]
    split_place(workspace, "booking:1")
    assert members() == ["tripadvisor:2"]


def test_a_corrected_name_keeps_the_users_labels_and_sets(workspace, tmp_path, query):
    (path := tmp_path / "reviews.csv").write_text("rating,text\n4,Fine\n2,Fine\n5,Lovely")
    list(import_files(workspace, [path], Options("Vila Rosa")))
    [(review_id, place_id)] = query("select review_id, place_id from reviews where rating = 2")
    save_set(workspace, "Mine", [place_id])
    with workspace.write() as connection:
        connection.execute("insert into own.polarities values (?, 'negative')", [review_id])
    list(import_files(workspace, [path], Options("Villa Rosa")))
    assert query("select rating from reviews semi join own.polarities using (review_id)") == [(2,)]
    in_a_set = "select name from places semi join own.competitor_sets using (place_id)"
    assert query(in_a_set) == [("Villa Rosa",)]


@pytest.mark.parametrize(("source", "expected"), [("google", 2), ("file", 1), ("tripadvisor", 1)])
def test_a_bare_score_on_two_sites_is_two_guests(workspace, store, query, source, expected):
    other = Place(source=source, place_id="9", place_name="Aurora")
    store([said(place, None, rating=5, rating_scale=5) for place in (TRIPADVISOR, other)])
    merge_places(workspace, "tripadvisor:2", f"{source}:9")
    assert query(PER_PLACE) == [("tripadvisor:2", expected)]
