"""What to fix first, and the extract that the figures come from."""

from datetime import date

import pytest

from db.batches import from_observations
from db.inbox import new_id
from db.records import Observation, Place, Review
from etl.loading import load_inbox
from etl.removal import undo_import
from etl.sentiment.explanations import correct_polarity
from gui.queries.extract import Extract
from gui.queries.place import profile, voices
from gui.queries.reviews import find_reviews
from gui.queries.scope import Scope, Selection
from gui.queries.shares import Share
from gui.work.answering import Query

DECLINING = "booking:9900101"


@pytest.fixture
def extract(analysed):
    extract = Extract(analysed.folder)
    extract.refresh(whole=True)
    return extract


def test_what_to_fix_first_is_the_marts_on_the_guests_own_scale(extract):
    place = Query(profile, Scope(), DECLINING)(extract)
    with extract.read() as connection:
        [(aspect, loss, rating)] = connection.execute(
            "select aspect, rating_loss, (select avg(rating) from reviews where place_id = $1)"
            " from aspect_impacts where place_id = $1 and priority = 1",
            [DECLINING],
        ).fetchall()
    first = place.fixes.rows[0]
    assert (first["aspect"], first["gain"][0]) == (aspect, pytest.approx(loss * 9 / 4))
    assert (place.summary.best_rating, place.summary.rating) == (10, pytest.approx(rating))
    assert not any("-" in row["range"] for row in place.fixes.rows)


def test_advice_follows_the_dates(extract):
    early, late = (
        Query(profile, Scope(date(year, 1, 1), date(year, 12, 31)), DECLINING)(extract)
        for year in (2024, 2026)
    )
    assert early.fixes.rows[0]["aspect"] != "food" == late.fixes.rows[0]["aspect"]
    assert [change["aspect"] for change in late.changes][:1] == ["food"]
    assert not early.changes


def test_a_place_with_few_reviews_gets_its_complaints_in_the_guests_words(extract):
    fixes = Query(profile, Scope(), "own:odd")(extract).fixes
    quoted = fixes.quoting(Query(voices, Scope(), "own:odd")(extract).quotes)
    assert not fixes.costed
    assert ("staff", 1, "Rude staff") in [
        (r["aspect"], r["complaints"], r["quote"]) for r in quoted
    ]


def test_the_extract_follows_new_undone_and_corrected_reviews(extract, analysed):
    def found(**wanted):
        extract.refresh(whole=True)
        return Query(find_reviews, Selection(**wanted))(extract).reviews

    inn, run = Place(source="own", place_id="inn", place_name="Inn"), new_id()
    rows = from_observations([Observation(inn, Review(review_id="1", text="A Zéppelin!"))])
    analysed.inbox.drop(rows, origin="test", run_id=run)
    load_inbox(analysed)
    assert [each["place_name"] for each in found(words="zeppelin")] == ["Inn"]
    [review] = found(words="creme brulee")
    correct_polarity(analysed, review["review_id"], "positive")
    assert [each["polarity"] for each in found(only="Corrected by you")] == ["positive"]
    undo_import(analysed, run)
    assert not found(words="zeppelin")


def test_a_share_has_the_interval_that_the_marts_give(extract):
    with extract.read() as connection:
        found = connection.execute(
            "select praises, complaints, positive_share_low, positive_share_high"
            " from aspects_by_place where praises + complaints > 0"
        ).fetchall()
    assert found
    for praises, complaints, *interval in found:
        assert Share(praises, complaints).interval == pytest.approx(interval, abs=1e-9)


@pytest.mark.parametrize(
    ("share", "text"),
    [(Share(0, 4), "too few to say"), (Share(0, 6), "0 of 6"), (Share(9, 1), "90%")],
)
def test_a_handful_of_opinions_is_no_percentage(share, text):
    assert str(share) == text
