"""The compiled inner loop of LDA: collapsed variational updates (CVB0; Asuncion et al., 2009)."""

import numpy as np
from numpy import float32

from analysis.compiling import compiled


@compiled(fastmath=True, error_model="numpy")
def sweep(
    offsets: np.ndarray,
    terms: np.ndarray,
    shares: np.ndarray,
    by_document: np.ndarray,
    by_term: np.ndarray,
    totals: np.ndarray,
    alpha: np.ndarray,
    beta: float32,
    step: float32,
    repeats: int,
    learns: bool,
) -> None:
    """Update each token's `shares` of the topics, and the sums of those, in place.

    `by_term` includes `beta`, and `totals` are its column sums. Both stay as they are unless the
    sweep `learns`. A `step` above 1 overshoots each update, which speeds convergence.
    """
    count = shares.shape[1]
    odds, inverse = np.empty(count, float32), np.empty(count, float32)
    own = float32(learns)
    for d in range(len(offsets) - 1):
        document = by_document[d]
        for k in range(count):
            inverse[k] = float32(1) / totals[k]
            totals[k] -= own * document[k]
        for _ in range(repeats):
            for i in range(offsets[d], offsets[d + 1]):
                term, share, total = by_term[terms[i]], shares[i], float32(0)
                for k in range(count):
                    in_document = max(document[k] - share[k], float32(0)) + alpha[k]
                    odds[k] = max(term[k] - own * share[k], beta) * in_document * inverse[k]
                    total += odds[k]
                scale = float32(1) / total
                for k in range(count):
                    change = step * (odds[k] * scale - share[k])
                    share[k] += change
                    document[k] += change
                    term[k] += own * change
        for k in range(count):
            totals[k] += own * document[k]
