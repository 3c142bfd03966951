"""Learning a weight for each term from labelled texts."""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit


def presence_counts(X: sparse.csr_array, y: np.ndarray) -> np.ndarray:
    """Of shape (2, n_terms): how many negative, then positive, texts have each term."""
    is_present = X.data > 0
    cells = X.indices[is_present] * 2 + np.repeat(y, np.diff(X.indptr))[is_present]
    return np.bincount(cells, minlength=2 * X.shape[1]).reshape(-1, 2).T


def log_ratios(
    counts: np.ndarray, sizes: np.ndarray, alpha: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each term's log-likelihood ratio, positive over negative, when present and when absent."""
    present = (counts + alpha) / (sizes[:, None] + 2 * alpha)
    return np.log(present[1] / present[0]), np.log1p(-present[1]) - np.log1p(-present[0])


def tempered_weights(
    X: sparse.csr_array, y: np.ndarray, prior: np.ndarray, freedom: np.ndarray
) -> np.ndarray:
    """Weights that minimise logistic loss, with both classes counting alike.

    Naive Bayes counts the evidence of terms that occur together once for each. Here the terms
    share it. Each weight has a normal prior with mean `prior` and deviation `freedom`.
    """
    X = X.astype(np.float32, copy=False)
    importance = (len(y) / (2 * np.bincount(y)))[y]
    offset = X @ prior
    curvature = np.zeros(len(y))

    def forward(steps: np.ndarray) -> np.ndarray:
        return X @ (freedom * steps).astype(np.float32)

    def back(residuals: np.ndarray) -> np.ndarray:
        return freedom * (X.T @ residuals.astype(np.float32))

    def loss(steps: np.ndarray) -> tuple[float, np.ndarray]:
        scores = offset + forward(steps)
        chances = expit(scores)
        curvature[:] = importance * chances * (1 - chances)
        total = importance @ np.logaddexp(0, np.where(y, -scores, scores)) + steps @ steps / 2
        return total, back(importance * (chances - y)) + steps

    def bend(steps: np.ndarray, direction: np.ndarray) -> np.ndarray:
        return back(curvature * forward(direction)) + direction

    best = minimize(
        loss,
        np.zeros(len(prior)),
        jac=True,
        hessp=bend,
        method="Newton-CG",
        options={"xtol": 1e-6, "maxiter": 8},
    )
    return prior + freedom * best.x
