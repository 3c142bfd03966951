"""Predicting ratings from polarity and aspect scores, beside the whole bag of words.

Romano et al. (2023, section 4.3). Both are random forests, as there.
"""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor

from analysis.aspects.mentions import find_mentions
from analysis.errors import TooFewReviews
from analysis.sentiment.reading import read_corpus
from analysis.sentiment.seeds import seed_model
from analysis.sentiment.training import examples, learn
from analysis.text.corpus import Corpus

FEWEST_RATINGS = 200
_ASPECTS = "polarity and aspects"


def predict_ratings(
    corpus: Corpus, targets: pd.DataFrame, progress: Callable[[str], None]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The held-out errors for each column of `targets`, and the predictions from aspects.

    A third of the reviews teaches sentiment, a third the forests, and a third is held out: scores
    of the reviews that taught sentiment would give their ratings away.
    """
    third = np.random.default_rng(0).permutation(len(corpus)) % 3
    model = learn(examples(corpus.take(third == 0)), seed_model(corpus.language))
    reading = read_corpus(corpus, model)
    said = find_mentions(reading).to_pandas()
    aspects = said.pivot_table("score", "review", "aspect", "sum").reindex(range(len(corpus)))
    opinions = reading.reviews().scores
    features = {
        _ASPECTS: np.column_stack([np.sign(opinions), opinions, aspects.fillna(0)]),
        "bag of words": corpus.tokens.term_counts(corpus.review_offsets).sign(),
    }

    errors = []
    predicted = pd.DataFrame(np.nan, targets.index, targets.columns)
    for target in targets.columns[targets.count() >= FEWEST_RATINGS]:
        progress(f"Predicting the score for {target}")
        y = targets[target].to_numpy(float)
        train, test = (np.flatnonzero((third == part) & ~np.isnan(y)) for part in (1, 2))
        for name, X in features.items():
            started = time.perf_counter()
            forest = RandomForestRegressor(
                60, min_samples_leaf=5, max_features=0.33, random_state=0, n_jobs=-1
            )
            answers = forest.fit(X[train], y[train]).predict(X[test])
            errors.append(
                {
                    "target": target,
                    "predictors": name,
                    "held_out": len(test),
                    "mse": np.mean((answers - y[test]) ** 2),
                    "mse_of_mean": np.mean((y[train].mean() - y[test]) ** 2),
                    "seconds": time.perf_counter() - started,
                }
            )
            if name == _ASPECTS:
                predicted.loc[predicted.index[test], target] = answers
    if not errors:
        raise TooFewReviews(f"Predicting ratings takes {FEWEST_RATINGS} rated reviews.")
    return pd.DataFrame(errors), predicted
