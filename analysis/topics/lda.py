"""Latent Dirichlet allocation with a learnt asymmetric α and a fixed β (Wallach et al., 2009).

Topics take shape on a sample of the documents, where sweeps are cheap. A third too many are
sketched and then merged, since a plain start often splits a large topic and misses a small one.
The sample then doubles until it is all the documents. Large samples are swept in two halves, which
do not depend on the number of threads, so neither does the result.
"""

from dataclasses import dataclass

import numpy as np
from numpy import float32
from scipy.special import digamma

from analysis.threads import in_threads
from analysis.topics.cvb0 import sweep
from analysis.topics.documents import Documents

BETA = float32(0.05)
_FIRST_ALPHA = 0.1
_STEP = float32(1.7)
_SHARPENING = float32(0.15)
_SHARPENING_STEPS = (*[_STEP] * 6, float32(1))
_FIRST_SAMPLE_TOKENS = 150_000
_SKETCH_SWEEPS = 30
_FIRST_SWEEPS = 25
_FEWEST_SWEEPS = 5
_TOKENS_WORTH_HALVING = 50_000
_TOKENS_FOR_ALPHA = 40_000
_FOLD_IN_REPEATS = 10
_FOLD_IN_DOCUMENTS = 2_000


@dataclass(frozen=True, eq=False)
class Lda:
    counts: np.ndarray
    """Expected tokens of each term in each topic, plus β, of shape (terms, topics)."""
    alpha: np.ndarray

    @property
    def phi(self) -> np.ndarray:
        """Each topic's distribution over the terms, of shape (terms, topics)."""
        return self.counts / self.counts.sum(axis=0)

    def fold_in(self, documents: Documents) -> np.ndarray:
        """Expected tokens of each topic in each document, of shape (documents, topics).

        A document's answer does not depend on the others, nor on whether it was trained on.
        """
        terms, totals = documents.terms.astype(np.uint32), self.counts.sum(axis=0)

        def fold(start: int) -> np.ndarray:
            offsets = documents.offsets[start : start + _FOLD_IN_DOCUMENTS + 1]
            shares = np.zeros((offsets[-1] - offsets[0], len(self.alpha)), float32)
            by_document = np.zeros((len(offsets) - 1, len(self.alpha)), float32)
            tokens = (offsets - offsets[0], terms[offsets[0] :], shares, by_document)
            model = (self.counts.copy(), totals.copy(), self.alpha, BETA)
            sweep(*tokens, *model, float32(1), _FOLD_IN_REPEATS, False)
            return np.maximum(by_document, 0)

        starts = range(0, max(1, len(documents)), _FOLD_IN_DOCUMENTS)
        return np.concatenate(list(in_threads(fold, starts)))


def fit_lda(
    documents: Documents, topic_count: int, *, seed: int = 0, guides: np.ndarray | None = None
) -> Lda:
    """Fit topics to documents that stand in no particular order.

    `guides` holds the topic in which each term is to start, or -1 for a random one.
    """
    sizes = [len(documents.terms)]
    while sizes[0] // 2 >= _FIRST_SAMPLE_TOKENS:
        sizes.insert(0, sizes[0] // 2)

    sample = documents.head(sizes[0])
    sketch = _Fitting(sample, topic_count + max(2, topic_count // 3))
    topics = np.random.default_rng(seed).integers(len(sketch.alpha), size=len(sample.terms))
    guided = 0
    if guides is not None:
        guided = guides.max() + 1
        topics = np.where(guides[sample.terms] < 0, topics, guides[sample.terms])
    sketch.start(topics)
    sketch.iterate(_SKETCH_SWEEPS)

    fitting = _Fitting(documents, topic_count)
    fitting.start(_merged(sketch.by_document, topic_count, guided)[sketch.shares.argmax(axis=1)])
    fitting.iterate(_FIRST_SWEEPS)
    for stage, size in enumerate(sizes[1:]):
        fitting.sharpen()
        fitting.widen(len(documents.head(size)))
        fitting.iterate(max(_FEWEST_SWEEPS, 15 - 5 * stage))
    fitting.sharpen()
    return Lda(np.maximum(fitting.by_term, BETA), fitting.alpha)


def _merged(by_document: np.ndarray, count: int, apart: int) -> np.ndarray:
    """Each topic's number after merging, pair by pair, those most often in the same documents.

    The first `apart` topics are never merged with each other.
    """
    shares = by_document / np.maximum(by_document.sum(axis=1, keepdims=True), 1)
    shares = (shares - shares.mean(axis=0)).astype(float)
    covariance = np.einsum("dj,dk->jk", shares, shares)
    numbers = np.arange(len(covariance))
    for left in range(len(numbers), count, -1):
        members = np.eye(left)[numbers]
        joint = np.einsum("jb,ja->ab", np.einsum("jk,kb->jb", covariance, members), members)
        spreads = np.sqrt(joint.diagonal()) + 1e-9
        correlations = joint / np.outer(spreads, spreads) - 3 * np.eye(left)
        correlations[:apart, :apart] = -3
        kept, gone = divmod(int(correlations.argmax()), left)
        numbers = np.unique(np.where(numbers == gone, kept, numbers), return_inverse=True)[1]
    return numbers


class _Fitting:
    """The state of a fit, which covers the first `size` documents."""

    def __init__(self, documents: Documents, topic_count: int) -> None:
        self.documents = documents
        self.terms = documents.terms.astype(np.uint32)
        self.shares = np.zeros((len(self.terms), topic_count), float32)
        self.by_document = np.zeros((len(documents), topic_count), float32)
        self.by_term = np.full((documents.term_count, topic_count), BETA)
        self.alpha = np.full(topic_count, _FIRST_ALPHA, float32)
        self.size = 0

    def start(self, topics: np.ndarray) -> None:
        """Put the first tokens wholly in these topics."""
        sample = self.documents.head(len(topics))
        self.size = len(sample)
        self.shares[np.arange(len(topics)), topics] = 1
        self.by_document[: len(sample)] = self._tally(sample.numbers(), topics, len(sample))
        self.by_term += self._tally(sample.terms, topics, sample.term_count)

    def widen(self, size: int) -> None:
        first, self.size = self.size, size
        self.update(first, float32(1), 2)

    def iterate(self, sweeps: int) -> None:
        for number in range(1, sweeps + 1):
            self.update(0, _STEP, 1)
            if number % 5 == 0:
                self._learn_alpha()

    def sharpen(self) -> None:
        """Sweep with a far smaller α, since soft shares blur the topics."""
        learnt, self.alpha = self.alpha, self.alpha * _SHARPENING
        for step in _SHARPENING_STEPS:
            self.update(0, step, 1)
        self.alpha = learnt
        self._learn_alpha()

    def update(self, first: int, step: float32, repeats: int) -> None:
        """Sweep the documents from `first` on."""
        offsets = self.documents.offsets

        def part(span: tuple[int, int]) -> np.ndarray:
            start, end = span
            by_term = self.by_term.copy()
            tokens = (offsets[start : end + 1], self.terms, self.shares, self.by_document[start:])
            totals = np.einsum("tk->k", by_term)
            sweep(*tokens, by_term, totals, self.alpha, BETA, step, repeats, True)
            return by_term

        if offsets[self.size] - offsets[first] < _TOKENS_WORTH_HALVING:
            self.by_term = part((first, self.size))
        else:
            middle = (first + self.size) // 2
            one, other = in_threads(part, [(first, middle), (middle, self.size)])
            self.by_term = one + other - self.by_term

    def _learn_alpha(self) -> None:
        """Minka's fixed point, on each token's likeliest topic.

        Expected counts are smoother than any real assignment, and would drive α up without end.
        """
        sample = self.documents.head(_TOKENS_FOR_ALPHA)
        topics = self.shares[: len(sample.terms)].argmax(axis=1)
        counts = self._tally(sample.numbers(), topics, len(sample))
        rows, columns = np.nonzero(counts)
        alpha = self.alpha.astype(float)
        for _ in range(3):
            gains = digamma(counts[rows, columns] + alpha[columns]) - digamma(alpha)[columns]
            total = (digamma(sample.lengths + alpha.sum()) - digamma(alpha.sum())).sum()
            alpha = np.maximum(alpha * np.bincount(columns, gains, len(alpha)) / total, 1e-3)
        self.alpha = alpha.astype(float32)

    def _tally(self, rows: np.ndarray, topics: np.ndarray, row_count: int) -> np.ndarray:
        width = len(self.alpha)
        cells = rows.astype(np.int64) * width + topics
        return np.bincount(cells, minlength=row_count * width).reshape(row_count, width)
