"""What to fix first: how much rating goes with each aspect's complaints."""

import numpy as np
import pandas as pd
from scipy import sparse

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
    if len(ratings) < FEWEST_REVIEWS or not len(names):
        return pd.DataFrame(columns=_COLUMNS)
    places, place_ids = pd.factorize(ratings["place_id"], sort=True)
    sizes, y = np.bincount(places), ratings["rating"].to_numpy(float)
    drops = (np.bincount(places, y) / sizes)[places] - y

    # Each place's sums for a regression on complaints that are centred within the place.
    reviews, width, ones = complaints["review"].to_numpy(), len(names), np.ones(len(aspects))
    X = sparse.csr_array((ones, (reviews, aspects)), (len(y), width))
    cells = (places[reviews] * width + aspects, reviews)
    by_place = sparse.csr_array((ones, cells), (len(sizes) * width, len(y)))
    together = (by_place @ X).toarray().reshape(-1, width, width)
    counts = together.diagonal(axis1=1, axis2=2)
    grams = together - counts[:, :, None] * counts[:, None, :] / sizes[:, None, None]
    moments = (by_place @ drops).reshape(-1, width, 1)

    identity = np.eye(width)
    gram, moment = grams.sum(axis=0), moments.sum(axis=0)
    common = np.linalg.solve(gram + identity / _SPREAD_OF_ASPECTS**2, moment)
    explained = (common * moment).sum()
    noise = max((drops @ drops - explained) / max(len(y) - len(sizes) - width, 1), 0.05)
    large = np.flatnonzero(sizes >= FEWEST_REVIEWS)
    grams, moments, counts = grams[large], moments[large], counts[large]
    # What the other places say is the prior, so that no review counts twice.
    others = np.linalg.inv((gram - grams) / noise + identity / _SPREAD_OF_ASPECTS**2)
    believed = others @ (moment - moments) / noise
    firmness = np.linalg.inv(others + identity * _SPREAD_OF_PLACES**2)
    covariances = np.linalg.inv(grams / noise + firmness)
    costs = covariances @ (moments / noise + firmness @ believed)

    place, aspect = np.nonzero((counts >= FEWEST_COMPLAINTS) & (np.asarray(names) != OTHER))
    found = (
        place_ids[large[place]],
        names[aspect],
        sizes[large[place]],
        counts[place, aspect].astype(int),
        costs[place, aspect, 0],
        covariances[place, aspect, aspect] ** 0.5,
    )
    return pd.DataFrame(dict(zip(_COLUMNS, found, strict=True)))
