"""How far each place is superior to its rivals on each topic.

Both measures are sums over all pairs of places, found by sorting each topic once.
"""

import numpy as np


def crisp_superiority(memberships: np.ndarray) -> np.ndarray:
    """How many rivals' memberships each is at least as large as. A tie counts for both places."""
    counts = np.empty(memberships.shape[::-1])
    for topic, values in enumerate(memberships.T):
        counts[topic] = np.searchsorted(np.sort(values), values, side="right") - 1
    return counts.T


def graded_superiority(memberships: np.ndarray, largest: float) -> np.ndarray:
    """The mean over rivals of a place's lead on them, each lead clipped to plus or minus `largest`.

    A hair's lead is then worth a hair, and no single topic can decide a rank.
    """
    memberships = memberships.astype(float)
    count = len(memberships)
    leads = count * memberships - memberships.sum(axis=0)
    for topic in np.flatnonzero(np.ptp(memberships, axis=0) > largest if count else []):
        values = memberships[:, topic]
        ordered = np.sort(values)
        sums = np.concatenate([[0], np.cumsum(ordered)])
        low, high = np.searchsorted(ordered, [values - largest, values + largest])
        near = (high - low) * values - (sums[high] - sums[low])
        leads[:, topic] = near + largest * (low - (count - high))
    return leads / max(count - 1, 1)
