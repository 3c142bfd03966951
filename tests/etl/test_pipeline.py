import pytest

from crawler.demo import invented_observations
from db.batches import from_observations
from db.inbox import new_id
from db.records import Observation, Place, Review
from etl.pipeline import follow, is_behind, refresh

RESULTS = ("review_sentiment", "aspect_mentions", "review_helpfulness", "topics", "place_rankings")


@pytest.fixture(scope="module")
def reviews():
    return [
        seen for seen in invented_observations() if seen.review and seen.review.language == "en"
    ][::6]


def results(query):
    return {name: query(f"select columns(*)::varchar from {name} order by all") for name in RESULTS}


def test_one_review_is_too_few_for_some_steps_and_the_others_run(workspace, store, query):
    inn = Place(place_name="Invented Inn")
    store([Observation(inn, Review(text="Lovely staff", rating=5, rating_scale=5))])
    assert is_behind(workspace)
    notes = refresh(workspace)
    assert any("topics" in note for note in notes)
    assert query("select polarity from review_sentiment") == [("positive",)]
    assert query("select count(score) from review_helpfulness") == [(1,)]
    assert not is_behind(workspace)
    stamp = workspace.stamp()
    assert refresh(workspace) == notes
    assert workspace.stamp() == stamp


def test_an_interrupted_analysis_ends_where_an_undisturbed_one_does(
    workspace, store, query, reviews
):
    def cancel(message):
        if "helpfulness" in message:
            raise KeyboardInterrupt

    store(reviews)
    with pytest.raises(KeyboardInterrupt):
        refresh(workspace, cancel)
    assert is_behind(workspace)
    refresh(workspace)
    resumed = results(query)
    assert all(resumed.values())
    refresh(workspace, refit=True)
    assert results(query) == resumed


def test_results_keep_up_while_reviews_arrive(workspace, query, reviews):
    waiting, scored = [reviews[:10], reviews[10:30]], []

    def running():
        scored.append(query("select count(*) from review_sentiment")[0][0])
        if waiting:
            workspace.inbox.drop(from_observations(waiting.pop(0)), origin="test", run_id=new_id())
        return bool(waiting)

    follow(workspace, running)
    assert scored == [0, 10]
    assert query("select count(*) from review_sentiment") == [(30,)]
