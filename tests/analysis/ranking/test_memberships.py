import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from analysis.ranking.contest import Contest
from analysis.ranking.memberships import Discussion

TOPICS = pd.DataFrame(
    [
        ("food", "positive", "en"),
        ("view", "positive", "en"),
        ("noise", "negative", "en"),
        ("cibo", "positive", "it"),
    ],
    columns=["topic_id", "side", "language"],
)


def said(place, stars, *topics, times=1, day="2025-01-01", language="en"):
    return [(place, stars, topics, day, language)] * times


def discussion(rows):
    reviews = pd.DataFrame(rows, columns=["place_id", "stars", "topics", "review_date", "language"])
    reviews["review_date"] = pd.to_datetime(reviews["review_date"])
    reviews["has_halves"] = reviews["place_id"].str.startswith("booked")
    shares = [[topic in row for topic in TOPICS["topic_id"]] for row in reviews["topics"]]
    return Discussion(reviews, TOPICS, sparse.csr_array(np.array(shares, float)))


def contest(rows):
    talk = discussion(rows)
    return Contest(talk.mended(talk.reviews["stars"].to_numpy(float)))


def standings(rows, *choices):
    return contest(rows).standings(*choices).set_index("place_id")


def mixed(place, good, bad, **facts):
    return said(place, 5, "food", times=good, **facts) + said(place, 2, "noise", times=bad, **facts)


def test_the_share_of_complaints_counts_unlike_in_the_paper():
    rows = mixed("good", 49, 1) + mixed("bad", 10, 40)
    assert standings(rows)["rank"].to_dict() == {"good": 1, "bad": 2}
    assert Contest(discussion(rows).as_published()).standings()["rank"].tolist() == [1, 1]


def test_published_memberships_are_means_within_a_side_or_zero():
    talk = discussion(said("a", 5, "food", times=3) + said("a", 4, "view") + mixed("b", 0, 4))
    evidence = talk.as_published()
    assert evidence.strengths.tolist() == [[0.75, 0.25, 0, 0], [0, 0, 1, 0]]
    assert evidence.prevalence.tolist() == [0.75, 0.25, 1, 0]


def test_two_perfect_reviews_do_not_beat_a_long_fine_record():
    table = standings(mixed("new", 2, 0) + mixed("proven", 95, 5) + mixed("usual", 60, 40))
    assert table["rank"].to_dict() == {"proven": 1, "new": 2, "usual": 3}
    assert table["has_enough_reviews"].to_dict() == {"proven": True, "new": False, "usual": True}
    widths = table["worst_rank"] - table["best_rank"]
    assert widths["new"] > widths["usual"]


def test_recent_reviews_count_more_and_undated_ones_count():
    rows = mixed("rising", 0, 20, day="2019-01-01") + mixed("rising", 20, 0)
    rows += mixed("falling", 20, 0, day="2019-01-01") + mixed("falling", 0, 20)
    rows += mixed("undated", 20, 20, day=None)
    assert standings(rows)["rank"].to_dict() == {"rising": 1, "undated": 2, "falling": 3}


def test_weights_and_lambda_move_the_ranks():
    rows = said("diner", 5, "food", times=30) + said("terrace", 5, "view", times=30)
    assert standings(rows, 0.5, {"view": 3})["rank"].to_dict() == {"terrace": 1, "diner": 2}
    assert standings(rows, 0.5, {"food": 3})["rank"].to_dict() == {"diner": 1, "terrace": 2}
    rows = mixed("divisive", 25, 5) + said("safe", 4, "food", times=30)
    assert standings(rows, 0.1)["rank"]["divisive"] == standings(rows, 0.9)["rank"]["safe"] == 1


def test_the_guests_language_earns_no_rank_even_under_weights():
    rows = said("english", 5, "food", times=30) + said(
        "italian", 5, "cibo", times=30, language="it"
    )
    for weights in (None, {"food": 5}):
        assert standings(rows, 0.5, weights)["score"].tolist() == pytest.approx([0, 0], abs=1e-6)


def test_a_happy_guests_disliked_half_counts_without_lowering_the_score():
    rows = said("booked noisy", 5, "food", "noise", times=30)
    rows += said("booked quiet", 5, "food", times=30) + said("elsewhere", 5, "food", times=30)
    assert standings(rows)["score"].tolist() == pytest.approx([0, 0, 0], abs=1e-6)
    assert standings(rows, 0.8)["rank"].tolist() == [3, 1, 2]
    assert contest(rows).contributions()[2] == pytest.approx(0, abs=1e-6)


def test_ratings_without_words_are_ranked_and_the_breakdown_adds_up():
    rivals = contest(said("silent", 5, times=20) + mixed("a", 12, 8) + mixed("b", 3, 9))
    table = rivals.standings(0.3, {"noise": 2})
    assert table.set_index("place_id")["rank"]["silent"] == 1
    assert rivals.contributions(0.3, {"noise": 2}).sum(axis=1) == pytest.approx(table["score"])


def test_intervals_hold_the_true_rank_about_nine_times_in_ten():
    random = np.random.default_rng(0)
    quality = random.beta(6, 3, 400)
    counts = random.integers(3, 80, len(quality))
    good = random.binomial(counts, quality)
    rows = [row for p, n in enumerate(counts) for row in mixed(f"{p:03}", good[p], n - good[p])]
    table, truth = standings(rows), (-quality).argsort().argsort() + 1
    assert 0.85 < ((table["best_rank"] <= truth) & (truth <= table["worst_rank"])).mean() < 0.96
