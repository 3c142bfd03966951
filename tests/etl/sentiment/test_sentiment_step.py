import random
from dataclasses import replace

import pytest

from crawler.demo import STORIES, invented_observations
from db.errors import GuestlensError
from db.records import Observation, Place, Review
from etl.aspect_words import edit_aspect, suggest_words
from etl.sentiment.evaluation import evaluate_sentiment
from etl.sentiment.explanations import correct_polarity, explain
from etl.sentiment.models import change_settings, sentiment_model
from etl.warehouse import rebuild

POLARITIES = """
    select source_review_id, polarity
    from reviews join review_sentiment using (review_id)
    order by source_review_id
"""


@pytest.fixture(scope="module")
def invented():
    return invented_observations()


def test_a_few_reviews_are_scored_by_the_starter_whatever_their_rating(add, analyse, query):
    add(
        a={"text": "Filthy room, rude staff.", "rating": 5, "rating_scale": 5},
        b={"liked": "Lovely breakfast", "disliked": "Nothing"},
        c={"title": "Exceptional", "rating": 10, "rating_scale": 10},
    )
    notes = analyse()
    assert query(POLARITIES) == [("a", "negative"), ("b", "positive"), ("c", "neutral")]
    assert any("too few reviews in English" in note for note in notes)
    assert any("what to fix first" in note for note in notes)
    [(liked, disliked)] = query(
        "select liked_score, disliked_score from review_sentiment where liked_score is not null"
    )
    assert liked > disliked == 0


def test_a_changed_review_replaces_its_results(add, analyse, query):
    add(a={"text": "Great wifi"}, b={"text": "Lovely staff"})
    analyse()
    add(a={"text": "Awful breakfast"})
    analyse()
    assert query("select aspect, polarity, quote from aspect_mentions order by 1") == [
        ("food", "negative", "Awful breakfast"),
        ("staff", "positive", "Lovely staff"),
    ]


def test_a_place_of_another_kind_gets_its_aspects(store, analyse, query):
    for kind, aspect in (("hotel", "staff"), ("restaurant", "service")):
        store([Observation(Place(place_name="Inn", place_kind=kind), Review(text="Rude waiter"))])
        analyse()
        assert query("select aspect from aspect_mentions") == [(aspect,)]


def test_a_model_goes_when_its_labels_do(add, analyse, query):
    def rated(good, bad):
        kinds = (("Lovely stay", good), ("Awful stay", bad)) * 6
        return {
            f"r{n}": {"text": text, "rating": stars, "rating_scale": 5}
            for n, (text, stars) in enumerate(kinds)
        }

    add(**rated(5, 1))
    assert not any("in English" in note for note in analyse())
    add(**rated(3, 3))
    assert any("too few reviews in English" in note for note in analyse())
    assert query("from results.models where name = 'en'") == []


def test_the_chosen_error_moves_the_threshold(workspace, store, analyse, query, invented):
    store(invented[::60])
    means = []
    for error in ("type1", "type2"):
        change_settings(workspace, error=error)
        analyse()
        means += query("select avg(score) from review_sentiment where language = 'en'")[0]
    assert means[0] < means[1] - 0.5


def test_corrections_and_aspect_words_outlast_a_rebuild(workspace, add, analyse, query):
    add(a={"text": "They were wonderful with our dog"})
    analyse()
    [(review_id,)] = query("select review_id from reviews")
    correct_polarity(workspace, review_id, "negative")
    edit_aspect(workspace, "Hotel", "EN", "Pets", ["Dog"], include=True)
    with workspace.write() as connection:
        rebuild(connection)
    analyse()
    assert query("select polarity, score < 0 from review_sentiment") == [("negative", True)]
    assert query("select aspect from aspect_mentions") == [("pets",)]
    correct_polarity(workspace, review_id, None)
    assert query(POLARITIES) == [("a", "positive")]
    with pytest.raises(GuestlensError, match="not one of the words"):
        edit_aspect(workspace, "hotel", "en", "pets", ["cat"], include=False)


@pytest.mark.parametrize("method", ["default", "paper"])
def test_an_explanation_adds_up_to_the_stored_score(
    workspace, store, analyse, query, invented, method
):
    store(invented[::12])
    change_settings(workspace, method=method)
    analyse()
    rows = query(
        "select review_id, score, said.language, reviews from reviews"
        " join review_sentiment as said using (review_id) where polarity <> 'neutral'"
    )
    assert len(rows) > 300
    with workspace.read() as connection:
        found = explain(connection, [row[0] for row in rows])
        models = {code: sentiment_model(connection, code) for code in ("en", "it", "el")}
    assert (
        type(models["en"]).__name__ == {"default": "SentimentModel", "paper": "PaperModel"}[method]
    )
    for review_id, score, code, review in rows:
        words = found[review_id]
        assert sum(word.weight for word in words) - models[code].threshold == pytest.approx(
            score, abs=1e-4
        )
        assert all(review[word.field][word.start : word.end] == word.word for word in words)


def test_the_demos_stories_are_found(workspace, store, analyse, query, invented):
    store(invented)
    analyse()
    assert set(query("select place_id, aspect, direction from aspect_changes")) == {
        (story.place_id, story.aspect, "better" if story.after > story.before else "worse")
        for story in STORIES
        if story.after != story.before
    }
    first = dict(query("select place_id, aspect from aspect_impacts where priority = 1"))
    for story in STORIES:
        if story.after < 0.5:
            assert first[story.place_id] == story.aspect, story.summary
    assert not query(
        "from aspects_by_city where praises + complaints > mentions"
        " or positive_share not between positive_share_low - 1e-9 and positive_share_high + 1e-9"
    )


def test_words_used_like_an_aspects_are_suggested(workspace, add, analyse):
    choose = random.Random(0).choice
    people, things = ["waiter", "porter", "manager", "butler"], ["bed", "lamp", "carpet", "futon"]
    add(
        **{
            f"r{number}": {
                "text": f"The {choose(people)} smiled and {choose(['spoke', 'answered', 'waved'])}"
                f" to us. Then we saw that our {choose(things)} looked {choose(['old', 'new'])},"
                f" {choose(['red', 'green', 'blue'])} and made of {choose(['wood', 'wool'])}."
            }
            for number in range(600)
        }
    )
    analyse()
    assert suggest_words(workspace, "hotel", "en", "staff")[0][0] == "butler"


def test_shuffled_dates_raise_next_to_no_changes(store, analyse, query, invented):
    seen = [one for one in invented if one.review]
    dates = [one.review.review_date for one in seen]
    random.Random(0).shuffle(dates)
    store(
        replace(one, review=replace(one.review, review_date=day))
        for one, day in zip(seen, dates, strict=True)
    )
    analyse()
    assert len(query("select distinct place_id, aspect from aspect_changes")) <= 1


def test_the_evaluation_is_stored(stored_evaluation, workspace, store, add, analyse, invented):
    add(a={"text": "Lovely"})
    with pytest.raises(GuestlensError, match="100 positive"):
        evaluate_sentiment(workspace)
    store(invented[::3])
    evaluate_sentiment(workspace, texts=260)
    tables = stored_evaluation("sentiment")
    accuracy = tables["comparison"].set_index("method")["accuracy"]
    assert len(accuracy) == 9
    assert accuracy["Tb-NB (default)"] > accuracy["Tb-NB (paper)"] > 0.7
    noise = tables["noise"].groupby("noise")["accuracy"].mean()
    assert noise[0] > noise[0.5] + 0.15
    overall = tables["ratings"].query("target == 'overall'")
    assert (overall["mse"] < overall["mse_of_mean"]).tolist() == [True, True]
