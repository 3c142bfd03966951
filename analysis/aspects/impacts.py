"""What to fix first: how much rating goes with each aspect's complaints."""

import numpy as np
import pandas as pd

from analysis.aspects.lexicon import OTHER

FEWEST_REVIEWS = 20
FEWEST_COMPLAINTS = 3
# In stars of 5: how far an aspect's cost may lie from 0, and a place's from that of its kind.
_SPREAD_OF_ASPECTS = 1.0
_SPREAD_OF_PLACES = 0.25
_COLUMNS = ["place_id", "aspect", "reviews", "complaints", "cost", "deviation"]


def complaint_costs(ratings: pd.DataFrame, complaints: pd.DataFrame) -> pd.DataFrame:
    """How much lower a review with each complaint rates its place, other complaints being equal.

    `ratings` has the `place_id` and `rating` of reviews of one kind of place, and `complaints` a
    `review` (a row of `ratings`) and an `aspect` for each complaint. Each place's regression is
    drawn toward that of all the places, which matters where its complaints are few.
    """
    aspects, names = pd.factorize(complaints["aspect"], sort=True)
    X = np.zeros((len(ratings), len(names)), bool)
    X[complaints["review"], aspects] = True
    y = ratings["rating"].to_numpy(float)
    places = {}
    for place_id, rows in ratings.groupby("place_id").indices.items():
        centred, drop = X[rows] - X[rows].mean(axis=0), y[rows].mean() - y[rows]
        places[place_id] = rows, centred.T @ centred, centred.T @ drop, drop @ drop
    if len(ratings) < FEWEST_REVIEWS or not len(names):
        return pd.DataFrame(columns=_COLUMNS)

    identity = np.eye(len(names))
    gram, moment, squares = (sum(place[n] for place in places.values()) for n in (1, 2, 3))
    common = np.linalg.solve(gram + identity / _SPREAD_OF_ASPECTS**2, moment)
    noise = max((squares - common @ moment) / max(len(y) - len(places) - len(names), 1), 0.05)
    found = []
    for place_id, (rows, own_gram, own_moment, _) in places.items():
        if len(rows) < FEWEST_REVIEWS:
            continue
        # What the other places say is the prior, so that no review counts twice.
        others = np.linalg.inv((gram - own_gram) / noise + identity / _SPREAD_OF_ASPECTS**2)
        believed = others @ (moment - own_moment) / noise
        firmness = np.linalg.inv(others + identity * _SPREAD_OF_PLACES**2)
        covariance = np.linalg.inv(own_gram / noise + firmness)
        costs = covariance @ (own_moment / noise + firmness @ believed)
        figures = zip(names, X[rows].sum(axis=0), costs, np.diag(covariance) ** 0.5, strict=True)
        found += [
            (place_id, aspect, len(rows), count, cost, deviation)
            for aspect, count, cost, deviation in figures
            if count >= FEWEST_COMPLAINTS and aspect != OTHER
        ]
    return pd.DataFrame(found, columns=_COLUMNS)
