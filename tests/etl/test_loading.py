import shutil
from dataclasses import replace
from datetime import date

import pyarrow as pa
import pytest

from db.batches import from_observations
from db.records import Observation, Place, Review
from etl.loading import RunCounts, load_inbox, run_counts
from etl.warehouse import rebuild

HOTEL = Place(source="booking", place_id="1", place_name="Aurora", city="Rome")
REVIEW = Review(review_id="a", text="Fine room.", rating=8, rating_scale=10, helpful_votes=1)
WORDLESS = Review(review_date=date(2024, 5, 1), rating=10, rating_scale=10)


def seen(review=REVIEW, place=HOTEL, **changes):
    return Observation(place, replace(review, **changes))


def test_loading_twice_adds_nothing(workspace, store, query):
    reviews = [seen(), seen(review_id="b"), seen(WORDLESS)]
    state = "select revision, (select count(*) from raw.reviews) from meta.state"
    assert run_counts(workspace, store(reviews)) == RunCounts(new=3, known=0, rejected=0)
    before = query(state)
    assert run_counts(workspace, store(reviews)) == RunCounts(new=0, known=3, rejected=0)
    assert query(state) == before
    assert query("select count(*) from raw.places") == [(1,)]


def test_a_batch_that_comes_back_is_not_counted_again(workspace, tmp_path):
    path = workspace.inbox.drop(from_observations([seen()]), origin="test", run_id="run")
    shutil.copy(path, tmp_path / "kept")
    load_inbox(workspace)
    shutil.copy(tmp_path / "kept", path)
    load_inbox(workspace)
    assert run_counts(workspace, "run").read == 1
    assert workspace.inbox.waiting() == []


def test_a_repeat_within_a_batch_is_known(workspace, store, query):
    assert run_counts(workspace, store([seen(), seen()])) == RunCounts(1, 1, 0)
    assert query("select count(*) from raw.reviews") == [(1,)]


def test_later_facts_win_and_silence_erases_nothing(store, query):
    store([seen(reply="Thanks.")])
    store([seen(place=Place(source="booking", place_id="1", stars=4), helpful_votes=7)])
    store([seen(reply="Thanks.")])
    assert query("select helpful_votes, reply from reviews") == [(7, "Thanks.")]
    assert query("select name, city, stars from places") == [("Aurora", "Rome", 4)]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "worse", [{"text": "Fine...\n\nMore"}, {"text": "Bella camera.", "is_translated": True}]
)
def test_the_whole_original_text_wins(store, query, worse, order):
    for observation in [seen(), seen(**worse)][::order]:
        store([observation])
    assert query("select text, is_cut, is_translated from reviews") == [
        ("Fine room.", False, False)
    ]


def test_only_new_and_changed_reviews_get_the_new_revision(store, query):
    store([seen(), seen(review_id="b")])
    store([seen(), seen(review_id="b", helpful_votes=2), seen(review_id="c")])
    assert query(
        "select source_review_id from core.reviews semi join meta.state using (revision) order by 1"
    ) == [("b",), ("c",)]


def test_one_id_at_two_places_is_two_reviews(store, query):
    store([seen(), seen(place=replace(HOTEL, place_id="2"))])
    assert query("select count(distinct review_id) from reviews") == [(2,)]


def test_guests_who_say_the_same_stay_apart(workspace, store):
    assert run_counts(workspace, store([seen(WORDLESS)] * 2)).new == 2
    assert run_counts(workspace, store([seen(WORDLESS)] * 3)) == RunCounts(1, 2, 0)


def test_marks_tell_twins_apart_across_downloads(workspace):
    def new(run_id, *marks):
        rows = from_observations([seen(WORDLESS)] * len(marks)).drop_columns("guest_mark")
        rows = rows.append_column("guest_mark", pa.array(marks, pa.string()))
        workspace.inbox.drop(rows, origin="test", run_id=run_id)
        load_inbox(workspace)
        return run_counts(workspace, run_id).new

    assert new("first", "n1") == 1
    assert new("second", "n2") == 1
    assert new("both", "n2", "n1") == 0
    assert new("unmarked", None, None) == 0
    assert new("otherwise marked", "t7", "t8") == 0
    assert new("namesakes", "n1", "n1") == 1


def test_ids_are_part_of_the_stored_format(store, query):
    store([seen(), seen(WORDLESS, Place(place_name="Aurora"))])
    assert query("select place_id, review_id from reviews order by 1") == [
        ("booking:1", "9e098a8bd9143b56"),
        ("file:#be4db3c830ae", "06740a0c66fd8644"),
    ]


def test_a_rebuild_gives_what_loading_gave(workspace, store, query):
    store([seen(), seen(review_id="b", trip_type="Famiglia", room_type="Deluxe Twin Room")])
    store([seen(helpful_votes=3), seen(WORDLESS)])
    before = query("from reviews order by all"), query("from places")
    with workspace.write() as connection:
        rebuild(connection)
    assert (query("from reviews order by all"), query("from places")) == before
    assert query(
        "select traveller, room_class, is_superior_room from reviews where source_review_id = 'b'"
    ) == [("family", "twin", True)]


@pytest.mark.parametrize("damage", [lambda b: b[:100], lambda b: b.replace(b"Fine", b"Vile")])
def test_a_damaged_batch_is_set_aside_and_the_rest_load(workspace, query, damage):
    bad = workspace.inbox.drop(from_observations([seen()]), origin="test", run_id="bad")
    bad.write_bytes(damage(bad.read_bytes()))
    workspace.inbox.drop(from_observations([seen(review_id="b")]), origin="test", run_id="good")
    said = []
    load_inbox(workspace, said.append)
    assert query("select source_review_id from reviews") == [("b",)]
    assert "not a readable batch" in said[0]
    assert (workspace.inbox.folder / "damaged" / bad.name).exists()


@pytest.mark.parametrize("order", [1, -1])
def test_a_review_with_its_id_and_without_is_one(workspace, store, query, order):
    first, second = [[seen(WORDLESS, review_id=name)] for name in ("a", None)][::order]
    store(first)
    assert run_counts(workspace, store(second * 2 if order == 1 else second)).known == 1
    assert query("select count(*) from reviews") == [(2 if order == 1 else 1,)]


def test_one_file_with_and_without_ids_keeps_every_guest(workspace, store):
    assert run_counts(workspace, store([seen(WORDLESS, review_id="a"), seen(WORDLESS)])).new == 2
