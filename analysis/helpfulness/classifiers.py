"""The paper's balanced sample, its three classifiers, and the SVM that it deploys."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from analysis.errors import TooFewReviews
from analysis.helpfulness.features import paper_features, paper_vectors
from analysis.text.corpus import Corpus
from analysis.vectors import WordVectors

SVM, TREE, FOREST = ALGORITHMS = ("SVM", "Decision tree", "Random forest")
FEWEST_OF_EACH = 20
# As many as the paper had. An SVM's training time grows with the square of it.
_MOST_OF_EACH = 3_500
_REVIEWS_PER_KERNEL = 2_000


def balanced_sample(corpus: Corpus, labels: pd.Series) -> tuple[Corpus, np.ndarray]:
    """Equally many helpful and unhelpful reviews, and their labels. Unknown ones are left out."""
    known = labels.astype("boolean")
    sides = [np.flatnonzero((known == side).fillna(False)) for side in (False, True)]
    size = min(*map(len, sides), _MOST_OF_EACH)
    if size < FEWEST_OF_EACH:
        raise TooFewReviews(
            f"The paper's classifier needs {FEWEST_OF_EACH} helpful and {FEWEST_OF_EACH} unhelpful "
            f"reviews in a language, and {corpus.language.name} has {len(sides[1]):,} and "
            f"{len(sides[0]):,}."
        )
    random = np.random.default_rng(0)
    rows = np.concatenate([random.choice(side, size, replace=False) for side in sides])
    return corpus.take(rows), np.repeat([0, 1], size)


def tuned(algorithm: str, features: np.ndarray, labels: np.ndarray) -> tuple[Pipeline, dict]:
    """An unfitted classifier and its parameters, from a grid search on 20% of the sample."""
    estimator, grid = {
        SVM: (
            SVC(),
            {"C": [1, 0.25, 4, 32], "gamma": [scale / features.shape[1] for scale in (1, 0.1, 4)]},
        ),
        TREE: (
            DecisionTreeClassifier(random_state=0),
            {"criterion": ["gini", "entropy"], "max_depth": [3, 10], "min_samples_leaf": [6, 1]},
        ),
        FOREST: (
            RandomForestClassifier(random_state=0),
            {"n_estimators": [61, 22], "criterion": ["entropy", "gini"], "max_depth": [29, 6]},
        ),
    }[algorithm]
    part, _, part_labels, _ = train_test_split(
        features, labels, train_size=0.2, stratify=labels, random_state=0
    )
    search = GridSearchCV(estimator, grid, cv=3, refit=False)
    best = search.fit(StandardScaler().fit_transform(part), part_labels).best_params_
    return make_pipeline(StandardScaler(), clone(estimator).set_params(**best)), best


@dataclass(frozen=True, eq=False)
class PaperModel:
    """One language's word vectors and fitted RBF SVM, as plain arrays."""

    vectors: WordVectors
    svm: Mapping[str, np.ndarray]

    @classmethod
    def learn(cls, corpus: Corpus, labels: pd.Series, file: Path | None = None) -> "PaperModel":
        sample, sample_labels = balanced_sample(corpus, labels)
        vectors = paper_vectors(corpus, file)
        features = paper_features(sample, vectors).to_numpy(float)
        return cls.of(vectors, tuned(SVM, features, sample_labels)[0].fit(features, sample_labels))

    @classmethod
    def of(cls, vectors: WordVectors, fitted: Pipeline) -> "PaperModel":
        scaler, machine = fitted
        svm = {
            "mean": scaler.mean_,
            "scale": scaler.scale_,
            "support": machine.support_vectors_,
            "coefficients": machine.dual_coef_[0],
            "intercept": machine.intercept_[0],
            "gamma": machine.gamma,
        }
        return cls(vectors, {name: np.asarray(value) for name, value in svm.items()})

    def score(self, corpus: Corpus) -> np.ndarray:
        """From 0 to 1. The SVM calls a review helpful above 0.5."""
        svm = self.svm
        features = (paper_features(corpus, self.vectors).to_numpy() - svm["mean"]) / svm["scale"]
        margins = [
            rbf_kernel(rows, svm["support"], float(svm["gamma"])) @ svm["coefficients"]
            for rows in np.array_split(features, 1 + len(features) // _REVIEWS_PER_KERNEL)
        ]
        return expit(np.concatenate(margins) + svm["intercept"])

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {**self.vectors.to_arrays(), **self.svm}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "PaperModel":
        return cls(WordVectors.from_arrays(arrays), arrays)
