import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

from analysis.aspects.changes import LAST_YEAR, PREVIOUS, find_changes
from analysis.aspects.impacts import complaint_costs
from benchmarks.aspects import measure


def monthly(chance, places=1):
    random = np.random.default_rng(0)
    rows = [
        (f"place {place:03}", aspect, 24_000 + month, 12, random.binomial(12, chance(month)))
        for place in range(places)
        for aspect in ("food", "room")
        for month in range(36)
    ]
    return pd.DataFrame(rows, columns=["place_id", "aspect", "month", "opinions", "praises"])


def test_a_decline_is_found_once_against_each_period():
    found = find_changes(monthly(lambda month: 0.9 if month < 30 else 0.2))
    food = found[found["aspect"] == "food"]
    assert sorted(food["against"]) == [PREVIOUS, LAST_YEAR]
    row = food[food["against"] == PREVIOUS].iloc[0]
    assert (row["month"], row["months"]) == (24_035, 6)
    table = [
        [row[f"praises{s}"], row[f"opinions{s}"] - row[f"praises{s}"]] for s in ("", "_before")
    ]
    assert row["p_value"] == pytest.approx(fisher_exact(table).pvalue, rel=1e-6, abs=0)


def test_a_season_is_no_change_against_last_year():
    found = find_changes(monthly(lambda month: 0.9 if month % 12 < 6 else 0.3))
    assert set(found["against"]) == {PREVIOUS}


def test_chance_alone_raises_next_to_nothing():
    assert find_changes(monthly(lambda month: 0.7, places=200))["place_id"].nunique() <= 4


def test_costs_recover_the_truth_within_their_intervals():
    random = np.random.default_rng(0)
    places = np.repeat(np.arange(60), 150)
    truth = np.array([1.0, 0.2]) + random.normal(0, 0.2, (60, 2))
    complains = random.random((len(places), 2)) < 0.25
    rating = 4.5 - (complains * truth[places]).sum(axis=1) + random.normal(0, 0.6, len(places))
    reviews, aspects = np.nonzero(complains)
    found = complaint_costs(
        pd.DataFrame({"place_id": places, "rating": rating}),
        pd.DataFrame({"review": reviews, "aspect": np.array(["staff", "wifi"])[aspects]}),
    )
    errors = found["cost"].to_numpy() - truth.ravel()
    assert np.abs(errors).mean() < 0.11
    assert 0.9 <= (np.abs(errors) < 1.96 * found["deviation"]).mean() < 1


@pytest.mark.parametrize(
    ("name", "f1", "accuracy"),
    [("aspects_restaurants_en", 0.80, 0.85), ("aspects_hotels_it", 0.75, 0.80)],
)
def test_aspects_of_sentences_that_people_labelled(shared, name, f1, accuracy):
    figures = measure(name)
    assert figures["f1"] >= f1
    assert figures["balanced_accuracy"] >= accuracy
