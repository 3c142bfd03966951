"""The experiments of Romano et al. (2023, section 5): Tb-NB beside other classifiers."""

import time
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.naive_bayes import BernoulliNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from analysis.errors import TooFewReviews
from analysis.sentiment import terms
from analysis.sentiment.seeds import seed_model
from analysis.sentiment.tbnb import TbNB
from analysis.sentiment.training import Examples, term_matrix

DEFAULT, PAPER = "Tb-NB (default)", "Tb-NB (paper)"
FEWEST_PER_LABEL = 100
_SIZES = (0.2, 0.5, 1.0)  # The paper's 20,000, 50,000 and 100,000, as shares of what there is.
_TRAINING_SHARES = (0.5, 0.67, 0.8)
_NOISE = (0.0, 0.1, 0.25, 0.33, 0.4, 0.45, 0.5)
_SHORT = 3
# The discriminant needs a dense covariance matrix.
_DISCRIMINANT_TERMS = 300


def metrics(truth: np.ndarray, said: np.ndarray) -> dict[str, float]:
    """The paper's metrics. BM is bookmaker informedness, and MK markedness."""
    tn, fp, fn, tp = np.bincount(2 * truth + said, minlength=4).astype(float)

    def share(part: float, rest: float) -> float:
        return part / (part + rest) if part + rest else 0.0

    bm, mk = share(tp, fn) + share(tn, fp) - 1, share(tp, fp) + share(tn, fn) - 1
    return {
        "accuracy": share(tp + tn, fp + fn),
        "sensitivity": share(tp, fn),
        "specificity": share(tn, fp),
        "fall_out": share(fp, tn),
        "f1": share(2 * tp, fp + fn),
        "mcc": float(np.sign(bm) * np.sqrt(abs(bm * mk))),
        "bm": bm,
        "mk": mk,
    }


class Comparison:
    """The default starts from the word lists alone: a starter model may have seen these texts."""

    def __init__(self, known: Examples, progress: Callable[[str], None]) -> None:
        if np.bincount(known.labels, minlength=2).min() < FEWEST_PER_LABEL:
            raise TooFewReviews(
                f"Comparing classifiers takes {FEWEST_PER_LABEL} positive and as many negative "
                "texts in one language."
            )
        self.progress = progress
        self.labels = known.labels
        tokens = known.tokens
        counts = tokens.term_counts()
        self.is_long = counts.sum(axis=1) > _SHORT
        self.words = counts[:, np.unique(counts.indices)].sign()
        seeds = seed_model(tokens.vocabulary.language)
        pieces = terms.with_vocabulary(seeds.pieces, tokens.vocabulary)
        self.phrases, keys = term_matrix(tokens, pieces)
        self.prior = seeds.weights_of(keys)

    def tables(self, repeats: int = 1) -> dict[str, pd.DataFrame]:
        splits = self.splits(repeats)
        usual = splits[(splits["training_share"] == 0.8) & (splits["short_texts"] == "kept")]
        return self.cross_validated() | {
            "threshold": self.threshold_curve(),
            "sizes": usual[["method", "size", "accuracy"]],
            "splits": splits,
            "noise": self.noise(repeats),
        }

    def cross_validated(self) -> dict[str, pd.DataFrame]:
        """The tables "comparison" and "roc", from five folds."""
        self.progress("Comparing the classifiers by cross-validation")
        folds = StratifiedKFold(5, shuffle=True, random_state=0).split(self.words, self.labels)
        rows, curves = [], []
        false_rates = np.linspace(0, 1, 101)
        for train, test in folds:
            for row, scores in self._trial(train, test):
                rows.append(row | {"auc": roc_auc_score(self.labels[test], scores)})
                true_rates = np.interp(false_rates, *roc_curve(self.labels[test], scores)[:2])
                curves += [(row["method"], *at) for at in zip(false_rates, true_rates, strict=True)]
        roc = pd.DataFrame(curves, columns=["method", "false_positive_rate", "true_positive_rate"])
        return {"comparison": _mean(rows, "method"), "roc": _mean(roc, *roc.columns[:2])}

    def threshold_curve(self) -> pd.DataFrame:
        fitted = TbNB(method="paper").fit(self.words, self.labels)
        first, second = fitted.error_rates_
        rates = {"type I": first, "type II": second, "both": (first + second) / 2}
        curve = pd.DataFrame({"threshold": fitted.thresholds_, **rates})
        return curve.melt("threshold", var_name="error", value_name="rate")

    def splits(self, repeats: int) -> pd.DataFrame:
        rows = []
        for short, share in product(("kept", "left out"), _SIZES):
            pool = np.flatnonzero(self.is_long | (short == "kept"))
            size = round(share * len(pool))
            self.progress(f"Trying {size:,} texts, with the short ones {short}")
            for training_share, seed in product(_TRAINING_SHARES, range(repeats)):
                sample = np.random.default_rng(seed).choice(pool, size, replace=False)
                if np.bincount(self.labels[sample], minlength=2).min() >= 10:
                    setting = {"short_texts": short, "size": size, "training_share": training_share}
                    trial = self._trial(*self._split(sample, training_share, seed))
                    rows += [setting | row for row, _ in trial]
        return _mean(rows, "short_texts", "size", "training_share", "method")

    def noise(self, repeats: int) -> pd.DataFrame:
        """A share of the training labels is flipped. The test labels stay true."""
        rows = []
        for noise, seed in product(_NOISE, range(repeats)):
            self.progress(f"Trying {noise:.0%} wrong labels")
            train, test = self._split(np.arange(len(self.labels)), 0.8, seed)
            flipped = np.random.default_rng(seed).permutation(len(train)) < noise * len(train)
            rows += [{"noise": noise} | row for row, _ in self._trial(train, test, flipped)]
        return _mean(rows, "noise", "method")

    def _split(self, rows: np.ndarray, share: float, seed: int) -> list[np.ndarray]:
        return train_test_split(
            rows, train_size=share, stratify=self.labels[rows], random_state=seed
        )

    def _trial(
        self, train: np.ndarray, test: np.ndarray, flipped: np.ndarray | bool = False
    ) -> Iterator[tuple[dict[str, Any], np.ndarray]]:
        """Each classifier's figures on the test rows, and its scores there."""
        for method, classifier in self._classifiers().items():
            X, given = (
                (self.phrases, {"prior": self.prior}) if method == DEFAULT else (self.words, {})
            )
            started = time.perf_counter()
            classifier.fit(X[train], self.labels[train] ^ flipped, **given)
            trained = time.perf_counter()
            said = classifier.predict(X[test])
            seconds = {
                "training_s": trained - started,
                "predicting_s": time.perf_counter() - trained,
            }
            if hasattr(classifier, "decision_function"):
                scores = classifier.decision_function(X[test])
            else:
                scores = classifier.predict_proba(X[test])[:, 1]
            yield {"method": method} | metrics(self.labels[test], said) | seconds, scores

    def _classifiers(self) -> dict[str, Any]:
        return {
            DEFAULT: TbNB(),
            PAPER: TbNB(method="paper"),
            "Tb-NB (iterative)": TbNB(method="paper", iterative=True),
            "Logistic regression": LogisticRegression(solver="liblinear", random_state=0),
            "Random forest": RandomForestClassifier(
                50, min_samples_split=5, random_state=0, n_jobs=-1
            ),
            "Naive Bayes": BernoulliNB(),
            "CART": DecisionTreeClassifier(min_samples_leaf=7, max_depth=30, random_state=0),
            "Linear discriminant": make_pipeline(
                SelectKBest(chi2, k=min(_DISCRIMINANT_TERMS, self.words.shape[1])),
                FunctionTransformer(lambda X: X.toarray(), accept_sparse=True),
                LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.01),
            ),
            "SVM": LinearSVC(C=0.1, random_state=0),
        }


def _mean(rows: Any, *keys: str) -> pd.DataFrame:
    return pd.DataFrame(rows).groupby(list(keys), sort=False, as_index=False).mean()
