"""The threshold-based Naive Bayes classifier as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from analysis.sentiment.classifier import Classifier


class TbNB(Classifier, ClassifierMixin, BaseEstimator):
    """A `Classifier`, with its parameters and attributes, for any two classes."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.poor_score = True  # The checks' dense blobs are no term counts.
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: Any, prior: np.ndarray | None = None) -> Self:
        """Like `learn`. The greater of y's two classes is positive."""
        X, y = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(y)
        if type_of_target(y) != "binary":
            raise ValueError("Only binary classification is supported.")
        self.classes_, y = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("Tb-NB cannot learn from 1 class: it needs texts of both.")
        return self.learn(X, y, prior)

    def score_samples(self, X: Any) -> np.ndarray:
        """The score of each text, before the threshold."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", reset=False)
        return self._terms(X) @ self.weights_ + self.bias_

    def decision_function(self, X: Any) -> np.ndarray:
        """The score of each text, centred so that 0 is the threshold."""
        scores = self.score_samples(X)
        centred = scores - self.threshold_
        for rule in self.refinements_:
            inside = (scores >= rule.low) & (scores <= rule.high)
            centred[inside] = (scores[inside] - rule.threshold) * (1 if rule.rising else -1)
        return centred

    def predict(self, X: Any) -> np.ndarray:
        is_positive = self.decision_function(X) > 0
        return self.classes_[is_positive.astype(int)]
