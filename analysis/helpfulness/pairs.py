"""The pairs measure: how often a score orders two comparable reviews as readers' votes did."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from analysis.errors import TooFewReviews
from analysis.helpfulness.classifiers import PaperModel
from analysis.helpfulness.content import content_of
from analysis.helpfulness.model import learn, starter_model
from analysis.helpfulness.votes import comparable_groups
from analysis.text.corpus import PARTS, Corpus

_FEWEST_PAIRS = 100
_RESAMPLES = 1_000


def is_held_out(place_ids: pd.Series) -> np.ndarray:
    """A third of the places: those whose own id, or else its checksum, divides by 3.

    The starter model was trained on none of them.
    """
    codes, distinct = pd.factorize(place_ids)
    own_ids = [place_id.rpartition(":")[2] for place_id in distinct]
    numbers = [int(own) if own.isdecimal() else zlib.crc32(own.encode()) for own in own_ids]
    return np.array([number % 3 == 0 for number in numbers], bool)[codes]


def count_pairs(scores: np.ndarray, votes: np.ndarray) -> tuple[float, int]:
    """Of the pairs with different votes, how many the scores order rightly, and how many there are.

    A tie counts half.
    """
    lower, right, pairs = np.zeros(0), 0.0, 0
    for level in np.unique(votes):
        these = scores[votes == level]
        right += (lower.searchsorted(these) + lower.searchsorted(these, "right")).sum() / 2
        pairs += len(these) * len(lower)
        lower = np.sort(np.concatenate([lower, these]))
    return right, pairs


def pairs_measure(reviews: pd.DataFrame, scores: np.ndarray) -> dict[str, float]:
    """The share of pairs that is `right`, and its 95% interval from resampling the places."""
    groups, votes = comparable_groups(reviews), reviews["helpful_votes"].to_numpy(float)
    members = [rows for group, rows in reviews.groupby(groups).indices.items() if group >= 0]
    counts = pd.DataFrame(
        [count_pairs(scores[rows], votes[rows]) for rows in members], columns=["right", "pairs"]
    )
    if counts["pairs"].sum() < _FEWEST_PAIRS:
        raise TooFewReviews(
            f"The pairs measure needs {_FEWEST_PAIRS} pairs of reviews of one place and quarter "
            "with different votes, among the third of the places that it holds out."
        )
    places = reviews["place_id"].to_numpy()[[rows[0] for rows in members]]
    right, pairs = counts.groupby(places).sum().to_numpy().T
    drawn = np.random.default_rng(0).integers(len(pairs), size=(_RESAMPLES, len(pairs)))
    low, high = np.percentile(right[drawn].sum(axis=1) / pairs[drawn].sum(axis=1), [2.5, 97.5])
    return {
        "right": right.sum() / pairs.sum(),
        "low": low if len(pairs) > 1 else np.nan,
        "high": high if len(pairs) > 1 else np.nan,
        "pairs": int(pairs.sum()),
        "places": len(pairs),
    }


def compare_methods(
    corpora: Sequence[Corpus], fewest_votes: int, vector_files: Mapping[str, Path]
) -> Iterator[dict[str, object]]:
    """Each method's measure on the held-out places, over all their reviews and the whole ones.

    The corpora came from `with_aspects`.
    """
    masks = [is_held_out(corpus.reviews["place_id"]) for corpus in corpora]
    training = [corpus.take(~mask) for corpus, mask in zip(corpora, masks, strict=True)]
    held = [corpus.take(mask) for corpus, mask in zip(corpora, masks, strict=True)]
    contents = [content_of(corpus) for corpus in held]
    reviews = pd.concat([corpus.reviews for corpus in held], ignore_index=True)
    is_whole = ~np.concatenate([content.is_partial for content in contents])

    def measured(method: str, scores: list[np.ndarray]) -> Iterator[dict[str, object]]:
        joined = np.concatenate(scores)
        yield {"method": method, "texts": "all", **pairs_measure(reviews, joined)}
        if not is_whole.all():
            with suppress(TooFewReviews):
                whole = pairs_measure(reviews[is_whole], joined[is_whole])
                yield {"method": method, "texts": "whole", **whole}

    yield from measured("Length alone", [_lengths(corpus) for corpus in held])
    yield from measured("Starter", [starter_model().score(content) for content in contents])
    with suppress(TooFewReviews):
        model = learn(training, starter_model())
        yield from measured("Default", [model.score(content) for content in contents])
    margins = [
        _paper_scores(*pair, fewest_votes, vector_files)
        for pair in zip(training, held, strict=True)
    ]
    if np.concatenate(margins).std():
        yield from measured("The paper's SVM", margins)


def _lengths(corpus: Corpus) -> np.ndarray:
    return pc.utf8_length(corpus.tokens.texts).to_numpy().reshape(-1, len(PARTS)).sum(axis=1)


def _paper_scores(
    training: Corpus, held: Corpus, fewest_votes: int, vector_files: Mapping[str, Path]
) -> np.ndarray:
    """Votes alone are the label, since few sources give the author totals."""
    labels = training.reviews["helpful_votes"].astype("Float64") >= fewest_votes
    if len(held):
        with suppress(TooFewReviews):
            file = vector_files.get(training.language.code)
            return PaperModel.learn(training, labels, file).score(held)
    return np.full(len(held), 0.5)
