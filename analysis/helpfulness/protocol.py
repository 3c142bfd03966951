"""The paper's experiments (its section 5): a balanced sample, and 10-fold cross-validation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import StratifiedKFold

from analysis.helpfulness.classifiers import ALGORITHMS, FOREST, SVM, TREE, balanced_sample, tuned
from analysis.helpfulness.features import NON_TEXT, paper_features, paper_vectors
from analysis.text.corpus import PARTS, Corpus

Row = dict[str, Any]

FOLDS = 10
_PUBLISHED_ACCURACY = {
    "en": {
        SVM: 0.8046,
        TREE: 0.7507,
        FOREST: 0.7723,
        "Text": 0.7540,
        "Numeric": 0.7381,
        "Combined": 0.7916,
    },
    "el": {
        SVM: 0.7977,
        TREE: 0.7865,
        FOREST: 0.7353,
        "Text": 0.6997,
        "Numeric": 0.7705,
        "Combined": 0.7560,
    },
}


@dataclass(frozen=True, eq=False)
class Experiment:
    """One language's balanced sample."""

    sample: Corpus
    labels: np.ndarray
    features: pd.DataFrame

    @classmethod
    def on(cls, corpus: Corpus, labels: pd.Series, file: Path | None = None) -> "Experiment":
        sample, sample_labels = balanced_sample(corpus, labels)
        return cls(sample, sample_labels, paper_features(sample, paper_vectors(corpus, file)))

    def classifiers(self) -> Iterator[Row]:
        """Tables 2 and 3, and Figures 1 and 2: each algorithm on each set of features."""
        feature_sets = {
            "all": self.features,
            "text": self.features.drop(columns=NON_TEXT),
            "non-text": self.features[NON_TEXT],
        }
        for name, features in feature_sets.items():
            for algorithm in ALGORITHMS:
                yield self._classifier(algorithm, name, features.to_numpy(float))

    def networks(self) -> Iterator[Row]:
        """Figure 3, and the text network with less to read. Needs PyTorch."""
        from analysis.helpfulness import networks

        numbers = networks.numeric_inputs(self.features)
        body = tuple(part for part in PARTS if part not in ("title", "tip"))
        for name, architecture, parts, dictionary_size in (
            ("Text", networks.text_network, PARTS, 500),
            ("Text, 100 words", networks.text_network, PARTS, 100),
            ("Text, review only", networks.text_network, body, 500),
            ("Text, title only", networks.text_network, ("title",), 500),
            ("Numeric", networks.numeric_network, (), 500),
            ("Combined", networks.combined_network, PARTS, 500),
        ):
            inputs = networks.word_counts(self.sample, parts), numbers, self.labels
            predict = partial(
                networks.fit_and_predict, architecture, *inputs, dictionary_size=dictionary_size
            )
            yield self._cross_validate({"network": name}, predict, self._published(name))

    def _classifier(self, algorithm: str, feature_set: str, features: np.ndarray) -> Row:
        classifier, parameters = tuned(algorithm, features, self.labels)

        def predict(train: np.ndarray, test: np.ndarray) -> np.ndarray:
            return classifier.fit(features[train], self.labels[train]).predict(features[test])

        published = self._published(algorithm) if feature_set == "all" else None
        names = {"features": feature_set, "algorithm": algorithm}
        spelled = ", ".join(
            f"{name} {value if isinstance(value, str) else format(value, '.3g')}"
            for name, value in parameters.items()
        )
        return self._cross_validate(names, predict, published) | {"parameters": spelled}

    def _published(self, name: str) -> float | None:
        return _PUBLISHED_ACCURACY.get(self.sample.language.code, {}).get(name)

    def _cross_validate(
        self,
        names: Row,
        predict: Callable[[np.ndarray, np.ndarray], np.ndarray],
        published: float | None,
    ) -> Row:
        """`low` and `high` are the 95% Wilson interval, and `deviation` is across the folds."""
        labels = self.labels
        predicted, accuracies = np.zeros_like(labels), []
        splitter = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
        for train, test in splitter.split(labels, labels):
            predicted[test] = predict(train, test)
            accuracies.append(np.mean(predicted[test] == labels[test]))
        right = int(np.sum(predicted == labels))
        interval = binomtest(right, len(labels)).proportion_ci(method="wilson")
        precision, recall, _, _ = precision_recall_fscore_support(
            labels, predicted, average="macro", zero_division=0
        )
        return {
            "language": self.sample.language.name,
            **names,
            "reviews": len(labels),
            "accuracy": right / len(labels),
            "low": interval.low,
            "high": interval.high,
            "deviation": np.std(accuracies, ddof=1),
            "precision": precision,
            "recall": recall,
            "f_score": 2 * precision * recall / ((precision + recall) or 1),
            "published": published,
        }
