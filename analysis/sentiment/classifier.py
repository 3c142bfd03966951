"""The threshold-based Naive Bayes classifier.

It does without scikit-learn, which takes longer to import than most workspaces take to learn from.
"""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from scipy import sparse

from analysis.sentiment.thresholds import error_rates, refine
from analysis.sentiment.weights import log_ratios, presence_counts, tempered_weights

_ERRORS = {"type1": (1, 0), "type2": (0, 1), "both": (1, 1)}
# With this many held-out texts, further folds no longer move the default's threshold.
_ENOUGH_HELD_OUT = 4_000


class Classifier:
    """A sum of term weights against one cross-validated threshold. Higher is more positive.

    Romano, Contu, Mola and Conversano (2023), "Threshold-based Naïve Bayes classifier".

    Parameters
    ----------
    method : "default" or "paper"
        "paper" adds the presence log-ratio of each term in a text and the absence log-ratio of
        every other. "default" has no absence terms, and fits the weights jointly, each moving from
        its prior the more freely the larger its log-ratio.
    error : "both", "type1" or "type2"
        What the threshold minimises. Type I is a negative text called positive.
    folds : int
        Of the cross-validation.
    alpha : float
        Laplace smoothing.
    freedom : float
        For "default": a weight's prior deviation per unit of log-ratio.
    iterative : bool
        Whether to use the authors' later refinement near the threshold.
    random_state : int
        Shuffles the folds.

    Attributes
    ----------
    weights_ : array of shape (n_terms,)
    bias_ : float
        The score of an empty text.
    threshold_ : float
    thresholds_ : array of shape (n_thresholds,)
        The candidates, whose held-out error rates are `error_rates_`, type I in the first row.
    """

    def __init__(
        self,
        method: str = "default",
        error: str = "both",
        folds: int = 5,
        alpha: float = 1.0,
        freedom: float = 0.65,
        iterative: bool = False,
        random_state: int = 42,
    ) -> None:
        self.method = method
        self.error = error
        self.folds = folds
        self.alpha = alpha
        self.freedom = freedom
        self.iterative = iterative
        self.random_state = random_state

    def learn(self, X: Any, y: np.ndarray, prior: np.ndarray | None = None) -> Self:
        """Learn from X of shape (n_texts, n_terms), and 1 for each positive text and 0 otherwise.

        `prior`, of shape (n_terms,), is what "default" believes of the weights beforehand.
        """
        if self.method not in ("default", "paper") or self.error not in _ERRORS:
            raise ValueError(f"method must be default or paper, and error one of {list(_ERRORS)}")
        X = self._terms(X)
        prior = np.zeros(X.shape[1]) if prior is None else prior
        counts = presence_counts(X, y)
        self.weights_, self.bias_ = self._weigh(X, y, slice(None), counts, prior)

        scores = X @ self.weights_ + self.bias_
        low, high = np.percentile(scores, [1, 99]) if self.method == "paper" else (-2.5, 2.5)
        self.thresholds_ = np.linspace(low, high, 50)
        self.error_rates_ = self._cross_validate(X, y, counts, prior)
        self.threshold_ = self._best_threshold()
        self.refinements_ = refine(scores, y, self.threshold_) if self.iterative else []
        return self

    def _terms(self, X: Any) -> sparse.csr_array:
        X = sparse.csr_array(X)
        if self.method == "paper":
            return sparse.csr_array(((X.data > 0).astype(float), X.indices, X.indptr), X.shape)
        return X

    def _weigh(
        self, X: sparse.csr_array, y: np.ndarray, rows: Any, counts: np.ndarray, prior: np.ndarray
    ) -> tuple[np.ndarray, float]:
        """The weights and bias from these rows, whose presence counts are given."""
        present, absent = log_ratios(counts, np.bincount(y[rows], minlength=2), self.alpha)
        if self.method == "paper":
            return present - absent, float(absent.sum())
        freedom = self.freedom * (np.abs(present) + 0.5)
        return tempered_weights(X[rows], y[rows], prior, freedom), 0.0

    def _cross_validate(
        self, X: sparse.csr_array, y: np.ndarray, counts: np.ndarray, prior: np.ndarray
    ) -> np.ndarray:
        folds = min(self.folds, np.bincount(y).min())
        if folds < 2:
            return error_rates(X @ self.weights_ + self.bias_, y, self.thresholds_)
        rates = []
        for train, test in self._splits(y, folds):
            held_out = X[test]
            rest = counts - presence_counts(held_out, y[test])
            weights, bias = self._weigh(X, y, train, rest, prior)
            rates.append(error_rates(held_out @ weights + bias, y[test], self.thresholds_))
            if self.method == "default" and len(rates) * len(test) >= _ENOUGH_HELD_OUT:
                break
        return np.mean(rates, axis=0)

    def _splits(self, y: np.ndarray, folds: int) -> Iterable[tuple[np.ndarray, np.ndarray]]:
        if self.method == "paper":
            # The very folds of the authors' package, so that the threshold is theirs too.
            from sklearn.model_selection import StratifiedKFold

            return StratifiedKFold(folds, shuffle=True, random_state=self.random_state).split(y, y)
        rows = np.lexsort([np.random.default_rng(self.random_state).random(len(y)), y])
        tests = (np.sort(rows[fold::folds]) for fold in range(folds))
        return ((np.setdiff1d(rows, test), test) for test in tests)

    def _best_threshold(self) -> float:
        errors = np.array(_ERRORS[self.error]) @ self.error_rates_
        if self.method == "paper" or self.error != "both":
            return float(self.thresholds_[errors.argmin()])
        # The curve is flat and noisy at the bottom, so its middle is steadier than its minimum.
        closeness = np.exp(-(errors - errors.min()) / 0.005)
        return float(np.average(self.thresholds_, weights=closeness))
