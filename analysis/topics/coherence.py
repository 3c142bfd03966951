"""Probabilistic coherence, and the number of topics that has the most of it."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from analysis.threads import in_threads
from analysis.topics.documents import Documents
from analysis.topics.lda import Lda, fit_lda

_TOP_TERMS = 5
_COUNTS_BETWEEN_REPORTS = 6


def coherence(model: Lda, presence: sparse.csc_array) -> np.ndarray:
    """Each topic's mean of P(b | a) - P(b), over the pairs of its top terms with a above b."""
    tops = np.argsort(-model.counts, axis=0, kind="stable")[:_TOP_TERMS].T
    above, below = np.triu_indices(tops.shape[1], 1)
    scores = []
    for top in tops:
        columns = presence[:, top]
        together = (columns.T @ columns).toarray()
        alone = np.maximum(together.diagonal(), 1)
        lifts = together[above, below] / alone[above] - alone[below] / presence.shape[0]
        scores.append(lifts.mean())
    return np.array(scores)


def coherence_curve(
    documents: Documents, counts: Sequence[int], seed: int, report: Callable[[str], None]
) -> np.ndarray:
    """The mean coherence of a model with each of these numbers of topics."""
    presence = documents.presence()

    def mean_coherence(count: int) -> float:
        return float(coherence(fit_lda(documents, count, seed=seed), presence).mean())

    curve: list[float] = []
    for start in range(0, len(counts), _COUNTS_BETWEEN_REPORTS):
        batch = counts[start : start + _COUNTS_BETWEEN_REPORTS]
        report(f"trying {batch[0]} to {batch[-1]} topics")
        curve += in_threads(mean_coherence, batch)
    return np.array(curve)
