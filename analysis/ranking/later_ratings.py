"""The later-ratings test: does a ranking foretell how places are rated afterwards?"""

import numpy as np
import pandas as pd

_RESAMPLES = 1_000


def agreement(scores: pd.DataFrame, later: pd.Series, seed: int = 0) -> pd.DataFrame:
    """Spearman's correlation of each column of `scores` with `later`, both indexed by place.

    `low` and `high` bound a 95% interval, from resampling the places.
    """
    rows = []
    for method, column in scores.items():
        pairs = pd.concat([column, later], axis=1).dropna().to_numpy()
        if len(pairs) < 2:
            continue
        samples = np.random.default_rng(seed).integers(len(pairs), size=(_RESAMPLES, len(pairs)))
        samples[0] = np.arange(len(pairs))
        first, second = (pd.DataFrame(values[samples].T).rank() for values in pairs.T)
        first, second = first - first.mean(), second - second.mean()
        found = (first * second).sum() / ((first**2).sum() * (second**2).sum()) ** 0.5
        rows.append((method, found[0], *found.quantile([0.025, 0.975]), len(pairs)))
    return pd.DataFrame(rows, columns=["method", "correlation", "low", "high", "places"])
