"""The stars that a review's words suggest.

Most guests give four or five stars, and most texts are positive, so neither stars nor polarity
tells good places from the best. Enthusiasm does: this is a ridge regression from a review's terms
to how near its rating is to the top.
"""

import zlib
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import lsqr

from analysis.errors import TooFewReviews
from analysis.sentiment.fillers import has_made_up_title
from analysis.text.corpus import DISLIKED, PARTS, TITLE, Corpus

FEWEST_RATED = 200
_FOLDS = 3
_STEEPNESS = 5
_PENALTY = 3.0
_FEWEST_USES = 3
_REVIEWS_PER_FURTHER_USE = 8_000
_TRAINING_REVIEWS = 60_000
_REVIEWS_AT_ONCE = 10_000
_LEAST_CORRELATION = 0.3


@dataclass(frozen=True, eq=False)
class ToneModel:
    """A place is read by weights learnt from other places, so its name cannot stand for its stars.

    A stem has one weight in a "disliked" half and another elsewhere.
    """

    stems: np.ndarray
    weights: np.ndarray
    """Of shape (2 * stems + 1, folds). The last row is the intercept."""
    by_place: np.ndarray
    """False where there were too few places, and folds are of reviews."""
    usual: np.ndarray
    """The slope and intercept of tone on rating."""

    def read(self, corpus: Corpus, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each review's tone and lift, or NaN where it has no known words.

        The lift is how far the tone is above what is usual for the review's rating.
        """
        columns, tones = _columns(corpus, self.stems), []
        for piece in np.array_split(rows, len(rows) // _REVIEWS_AT_ONCE + 1):
            part = corpus.take(piece)
            bags = _bags(part, columns, len(self.stems))
            folds = _folds(part.reviews["place_id" if self.by_place else "review_id"])
            read = (bags @ self.weights[:-1] + self.weights[-1])[np.arange(len(piece)), folds]
            tones.append(np.where(np.diff(bags.indptr) > 0, read, np.nan))
        tone = np.concatenate(tones)
        return tone, tone - np.polyval(self.usual, _ratings(corpus.reviews)[rows])


def fit_tone(corpus: Corpus, rows: np.ndarray) -> ToneModel:
    """Learn from the reviews in `rows`, which must be in a random order."""
    too_few = TooFewReviews(f"tone needs {FEWEST_RATED} reviews with words and varied ratings")
    rows = rows[~np.isnan(_ratings(corpus.reviews)[rows])][:_TRAINING_REVIEWS]
    corpus = corpus.take(rows)
    every_stem = np.array(corpus.tokens.vocabulary.stems, object)
    bags = _bags(corpus, np.arange(len(every_stem)), len(every_stem))
    uses = np.bincount(bags.indices // 2, minlength=len(every_stem))
    stems = np.sort(every_stem[uses >= _FEWEST_USES + len(rows) // _REVIEWS_PER_FURTHER_USE])
    bags = _bags(corpus, _columns(corpus, stems), len(stems))
    has_words = np.diff(bags.indptr) > 0
    bags, reviews = bags[has_words], corpus.reviews[has_words]
    ratings = _ratings(reviews)
    if len(ratings) < FEWEST_RATED or not np.ptp(ratings):
        raise too_few

    by_place = np.bincount(_folds(reviews["place_id"]), minlength=_FOLDS).max() < 0.6 * len(ratings)
    folds = _folds(reviews["place_id" if by_place else "review_id"])
    delight = ((ratings - 1) / 4) ** _STEEPNESS
    delight -= delight.mean()
    weights = np.column_stack(
        [_ridge(bags[folds != fold], delight[folds != fold]) for fold in range(_FOLDS)]
    )
    guesses = (bags @ weights)[np.arange(len(ratings)), folds]
    if not np.ptp(guesses) or np.corrcoef(guesses, ratings)[0, 1] < _LEAST_CORRELATION:
        raise too_few
    slope, intercept = np.polyfit(guesses, ratings, 1)
    return ToneModel(
        stems.astype(str),
        np.vstack([slope * weights, np.full(_FOLDS, intercept)]).astype(np.float32),
        np.array(by_place),
        np.polyfit(ratings, slope * guesses + intercept, 1),
    )


def _ridge(bags: sparse.csr_array, targets: np.ndarray) -> np.ndarray:
    return lsqr(bags, targets, damp=_PENALTY**0.5, iter_lim=25)[0]


def _ratings(reviews: pd.DataFrame) -> np.ndarray:
    return np.clip(reviews["rating_of_5"].to_numpy(float, na_value=np.nan), 1, 5)


def _folds(keys: pd.Series) -> np.ndarray:
    numbers, distinct = pd.factorize(keys)
    return np.array([zlib.crc32(key.encode()) % _FOLDS for key in distinct.tolist()], int)[numbers]


def _columns(corpus: Corpus, stems: np.ndarray) -> np.ndarray:
    """Where each of the corpus's stems stands among `stems`, or -1."""
    return pd.Index(stems, dtype="str").get_indexer(corpus.tokens.vocabulary.stems)


def _bags(corpus: Corpus, columns: np.ndarray, width: int) -> sparse.csr_array:
    """Which terms each review has, scaled to length 1."""
    tokens, vocabulary = corpus.tokens, corpus.tokens.vocabulary
    shifts = np.zeros((len(corpus), len(PARTS)), np.int32)
    shifts[:, DISLIKED] = 1
    shifts[has_made_up_title(corpus), TITLE] = -2 * width
    found = np.where(vocabulary.is_term, 2 * columns[vocabulary.stem_ids], -2).astype(np.int32)
    found = found[tokens.ids] + np.repeat(shifts.ravel(), np.diff(tokens.offsets))
    kept = np.flatnonzero(found >= 0)
    offsets = np.searchsorted(kept, corpus.review_offsets)
    bags = sparse.csr_array((np.ones(len(kept)), found[kept], offsets), (len(corpus), 2 * width))
    bags.sum_duplicates()
    lengths = np.diff(bags.indptr)
    bags.data = np.repeat(np.maximum(lengths, 1) ** -0.5, lengths)
    return bags
