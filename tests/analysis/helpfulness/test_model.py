from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.errors import TooFewReviews
from analysis.helpfulness.content import content_of
from analysis.helpfulness.model import HelpfulnessModel, learn, starter_model
from analysis.helpfulness.reasons import reasons
from analysis.helpfulness.votes import comparable_groups, standing
from tests.analysis.helpfulness.invented import (
    ADVICE,
    SENTENCES,
    SMALL_TALK,
    corpus_of,
    invented_rows,
)

FULL = " ".join(SENTENCES["en"])
STORY = " ".join(f"{a}{b}{c}x" for a in "bdfgk" for b in "aeiou" for c in "lmnprstv")


def scores(rows, model=None, code="en"):
    return (model or starter_model()).score(content_of(corpus_of(rows, code)))


@pytest.mark.parametrize("code", ["en", "el"])
@pytest.mark.parametrize("rating", [1.0, 3.0, 5.0, None])
def test_each_further_sentence_raises_the_starters_score(code, rating):
    texts = [" ".join(SENTENCES[code][:count]) for count in range(len(SENTENCES[code]) + 1)]
    found = scores([{"text": text, "rating_of_5": rating} for text in texts], code=code)
    assert found[0] == 0
    assert (np.diff(found) > 0).all()
    assert found[-1] < 1


def test_repeats_and_talk_of_other_things_do_not_beat_a_full_review():
    once, repeated, story, full = scores(["Great room.", "Great room. " * 200, STORY, FULL])
    assert once == repeated
    assert story < full


def test_votes_place_and_date_are_no_part_of_a_score():
    other = {"helpful_votes": 90, "review_date": date(2004, 1, 1), "place_id": "2"}
    first, second = scores([FULL, {"text": FULL, **other}])
    assert first == second


def test_a_cut_text_counts_for_more_than_is_stored():
    whole, cut = scores([FULL, {"text": FULL, "is_cut": True}])
    assert cut > whole


@pytest.mark.parametrize("code", ["en", "el"])
def test_it_learns_what_readers_vote_for_and_keeps_it_as_arrays(code):
    learned = learn([corpus_of(invented_rows(500, code), code)], starter_model())
    model = HelpfulnessModel.from_arrays(learned.to_arrays())
    texts = [f"{SENTENCES[code][0]} {ending[code]}" for ending in (ADVICE, SMALL_TALK)]
    assert np.ptp(scores(texts, code=code)) == 0
    advice, small_talk = scores(texts, model, code)
    assert advice > small_talk + 0.2
    content = content_of(corpus_of(texts, code))
    said = reasons(content, model.wording(content))
    assert ["readers here vote for" in reason for reason in said] == [True, False]


def test_it_does_not_learn_what_old_reviews_look_like():
    rows = invented_rows(1000)
    for number, row in enumerate(rows):
        is_old = ADVICE["en"] in row["text"]
        row["review_date"] = date(2010 if is_old else 2024, 1, 1)
        row["helpful_votes"] = number // 2 % 3 + 40 * is_old
    model = learn([corpus_of(rows)], starter_model())
    old, new = scores([f"{FULL} {ending['en']}" for ending in (ADVICE, SMALL_TALK)], model)
    assert old == pytest.approx(new, abs=0.01)


@pytest.mark.parametrize(
    "change", [{"helpful_votes": None}, {"helpful_votes": 3}, {"review_date": None}]
)
def test_votes_that_cannot_be_compared_teach_nothing(change):
    with pytest.raises(TooFewReviews, match="100 dated reviews"):
        learn([corpus_of([row | change for row in invented_rows(400)])], starter_model())


def test_reviews_are_comparable_within_a_place_and_quarter():
    days = ["2024-01-01", "2024-03-31", "2024-02-01", "2024-04-01", "2024-01-01", None]
    reviews = pd.DataFrame(
        {
            "place_id": ["a", "a", "a", "a", "b", "a"],
            "review_date": pd.to_datetime(days),
            "helpful_votes": [1, 2, None, 7, 9, 5],
        }
    )
    assert comparable_groups(reviews).tolist() == [0, 0, -1, -1, -1, -1]


@given(st.lists(st.integers(0, 9), min_size=1, max_size=20), st.integers(1, 50))
def test_standing_is_the_same_however_many_saw_the_reviews(votes, exposure):
    votes = np.array(votes, float)
    both = standing(np.concatenate([votes, votes * exposure]), np.repeat([0, 1], len(votes)))
    assert np.array_equal(both[: len(votes)], both[len(votes) :])
    assert both.sum() == pytest.approx(0)


@pytest.mark.parametrize(
    ("review", "reason"),
    [
        ("", "has no text"),
        ("Superb", "has only a few words and names no aspect"),
        ("Rude staff.", "covers staff in a few words"),
        ("Rude staff, slow wifi.", "covers staff and wifi in a few words"),
        (f"Dirty room, rude staff, slow wifi, near town. {STORY}", "covers five aspects in detail"),
        ("Wifi reaches floors 1 and 2.", "covers wifi in a few words, with figures"),
        (
            {"text": "Rude staff", "is_cut": True},
            "covers staff, and goes on beyond the stored text",
        ),
        ("Lovely!       At dusk", "goes on beyond the stored text"),
    ],
)
def test_reasons(review, reason):
    assert reasons(content_of(corpus_of([review, FULL])))[0] == reason


def test_a_language_with_no_aspect_words_is_judged_by_its_length():
    content = content_of(corpus_of(["Prima.", STORY], "nl"))
    short, long = starter_model().score(content)
    assert long > short + 0.3
    assert list(reasons(content)) == ["has only a few words", "is long"]
