"""Choosing the threshold between negative and positive scores."""

from dataclasses import dataclass

import numpy as np

_WINDOW_SHARE = 0.2
_SMALLEST_WINDOW = 20


def error_rates(scores: np.ndarray, y: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """Of shape (2, n_thresholds): the type I rate (negatives called positive), then type II."""
    negatives, positives = np.sort(scores[y == 0]), np.sort(scores[y == 1])
    return np.array(
        [
            1 - np.searchsorted(negatives, thresholds) / len(negatives),
            np.searchsorted(positives, thresholds) / len(positives),
        ]
    )


@dataclass(frozen=True)
class Refinement:
    """Between `low` and `high`, positive is above `threshold` if `rising`, and else below it."""

    low: float
    high: float
    threshold: float
    rising: bool


def refine(scores: np.ndarray, y: np.ndarray, threshold: float) -> list[Refinement]:
    """The iterative Tb-NB: ever narrower windows of doubtful scores, each with its own rule.

    A window holds the fifth of each class nearest the last threshold, and its threshold is where
    the classes' densities cross.
    """
    from scipy.stats import gaussian_kde

    found: list[Refinement] = []
    while np.bincount(y, minlength=2).min() >= 2:
        nearest = np.concatenate([_nearest(scores[y == label], threshold) for label in (0, 1)])
        low, high = nearest.min(), nearest.max()
        inside = (scores >= low) & (scores <= high)
        scores, y = scores[inside], y[inside]
        classes = [scores[y == label] for label in (0, 1)]
        if inside.all() or len(y) < _SMALLEST_WINDOW or min(map(np.ptp, classes)) < 1e-9:
            break
        grid = np.linspace(low, high, 256)
        negative, positive = (gaussian_kde(members)(grid) for members in classes)
        crossings = grid[np.flatnonzero(np.diff(positive > negative))]
        if not len(crossings):
            break
        threshold = float(crossings[np.abs(crossings - threshold).argmin()])
        found.append(Refinement(low, high, threshold, positive.argmax() > negative.argmax()))
    return found


def _nearest(scores: np.ndarray, threshold: float) -> np.ndarray:
    count = int(np.ceil(_WINDOW_SHARE * len(scores)))
    return scores[np.argsort(np.abs(scores - threshold))[:count]]
