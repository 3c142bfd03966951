from dataclasses import replace
from datetime import date, timedelta

import pandas as pd
import pytest
from scipy.stats import spearmanr

from analysis.ranking.later_ratings import agreement
from db.errors import GuestlensError
from etl.later_ratings import evaluate_ranking


def test_agreement_is_spearmans_on_the_places_that_have_both():
    scores = pd.DataFrame({"m": [1, 2, 2, 5, 4, 9, None]}, index=[*"abcdefg"])
    later = pd.Series([3, 1, 4, 4, 5, 2], index=[*"abcdeg"])
    [row] = agreement(scores, later).itertuples()
    assert row.correlation == pytest.approx(spearmanr([1, 2, 2, 5, 4], [3, 1, 4, 4, 5])[0])
    assert row.low < row.correlation < row.high
    assert row.places == 5


def test_later_reviews_are_never_ranked_on(stored_evaluation, workspace, store, query, invent):
    """Every place turns into its opposite, so an honest ranking foretells the reverse."""
    with pytest.raises(GuestlensError, match="needs 5 places"):
        evaluate_ranking(workspace)
    reviews = []
    for place in range(5):
        reviews += invent(str(place), 30, place / 4)
        for it in invent(str(place), 120, 1 - place / 4, first=30):
            day = it.review.review_date + timedelta(1000)
            reviews.append(replace(it, review=replace(it.review, review_date=day)))
    store(reviews)
    evaluate_ranking(workspace, cut=date(2025, 1, 1), paper=False)
    table = stored_evaluation("ranking")["later_ratings"]
    assert table["method"].tolist() == ["default", "mean stars", "words only"]
    assert (table["correlation"] < -0.8).all()
    assert query("select count(*) from reviews") == [(750,)]
