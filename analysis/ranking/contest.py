"""Ranking a set of rivals. All that depends on the set is done once, so λ and weights are quick."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd

from analysis.ranking.criteria import OTHER
from analysis.ranking.superiority import crisp_superiority, graded_superiority

Weights = Mapping[str, float]
"""How much a user cares about some topics, by id. The others have 1."""

_LARGEST_LEAD = 1.0
_FEWEST_REVIEWS = 5
_Z_OF_90_PERCENT = NormalDist().inv_cdf(0.95)
_LIKELY_ERRORS = np.array([NormalDist().inv_cdf((step + 0.5) / 12) for step in range(12)])
# With a single rival, an interval widens just when the chance of swapping with it is 5%.
_SLACK = 0.25


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a ranking knows of the places of one kind. Matrices have the shape (places, topics)."""

    place_ids: np.ndarray
    topic_ids: np.ndarray
    is_complaint: np.ndarray
    prevalence: np.ndarray
    """Each topic's share of its side."""
    strengths: np.ndarray
    """What places are compared on. As published, these are the plain memberships."""
    review_weights: np.ndarray
    """How many recent reviews each place's reviews count as."""
    prior_weight: np.ndarray | None = None
    """How many average reviews each place was given. As published, there is no such thing."""
    covariance: np.ndarray | None = None
    """Of a single review's strengths, of shape (topics, topics)."""

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {name: array for name, array in vars(self).items() if array is not None}


class Contest:
    """The places in `rows` of the evidence, each against the others."""

    def __init__(self, evidence: Evidence, rows: np.ndarray | slice = slice(None)) -> None:
        self.evidence, self.rows = evidence, rows
        self.place_ids = pd.array(evidence.place_ids[rows], "str")
        if evidence.prior_weight is None:
            self._superiority = crisp_superiority(evidence.strengths[rows]) * evidence.prevalence
        else:
            # Strengths are already in proportion to prevalence. Doubled, R at λ = 0.5 is in stars.
            self._superiority = 2 * graded_superiority(evidence.strengths[rows], _LARGEST_LEAD)

    def standings(self, lam: float = 0.5, weights: Weights | None = None) -> pd.DataFrame:
        """One row per place, in the evidence's order. Equal scores share a rank.

        `praise` is S+, `complaints` is S-, and `score` is R. The rank lies between `best_rank` and
        `worst_rank` with a chance of 90%. The published method has no such interval.
        """
        evidence, cares = self.evidence, self._cares(weights)
        praise, complaints = (
            np.einsum("pt,t->p", self._superiority, cares * is_on_side)
            for is_on_side in (~evidence.is_complaint, evidence.is_complaint)
        )
        scores = np.round((1 - lam) * praise - lam * complaints, 9) + 0.0
        ranks = pd.Series(scores).rank(method="min", ascending=False).to_numpy(int)
        table = {"rank": ranks, "place_id": self.place_ids, "score": scores}
        if evidence.prior_weight is not None and evidence.covariance is not None:
            factors = 2 * self._factors(lam, weights)
            variance = max(np.einsum("s,st,t->", factors, evidence.covariance, factors), 0)
            reviews = evidence.review_weights[self.rows]
            best, worst = _rank_bounds(
                scores, np.sqrt(variance / (reviews + evidence.prior_weight))
            )
            table["best_rank"], table["worst_rank"] = (
                np.minimum(best, ranks),
                np.maximum(worst, ranks),
            )
            table["has_enough_reviews"] = reviews >= _FEWEST_REVIEWS
        return pd.DataFrame(table | {"praise": praise, "complaints": complaints})

    def contributions(self, lam: float = 0.5, weights: Weights | None = None) -> np.ndarray:
        """What each topic adds to each place's score, of shape (places, topics)."""
        return self._superiority * self._factors(lam, weights)

    def _factors(self, lam: float, weights: Weights | None) -> np.ndarray:
        return self._cares(weights) * np.where(self.evidence.is_complaint, -lam, 1 - lam)

    def _cares(self, weights: Weights | None) -> np.ndarray:
        """The weights, scaled so that each side's topics together count as much as without them.

        What is on no topic might be on any, so it is not scaled.
        """
        evidence = self.evidence
        cares = np.array(
            [(weights or {}).get(topic, 1.0) for topic in evidence.topic_ids.tolist()], float
        )
        is_topic = ~np.isin(evidence.topic_ids, list(OTHER.values()))
        for scaled in (is_topic & ~evidence.is_complaint, is_topic & evidence.is_complaint):
            if total := (cares * evidence.prevalence)[scaled].sum():
                cares[scaled] *= evidence.prevalence[scaled].sum() / total
        return cares


def _rank_bounds(scores: np.ndarray, errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ranks that each place would have at either end of its score's 90% interval.

    Rivals are uncertain too, so each counts as a spread of scores.
    """
    spreads = scores + _LIKELY_ERRORS[:, None] * errors
    everyone = np.sort(spreads, axis=None)

    def rank_at(own: np.ndarray) -> np.ndarray:
        above = len(everyone) - np.searchsorted(everyone, own, side="right")
        return 1 + (above - (spreads > own).sum(axis=0)) / len(spreads)

    best = np.floor(rank_at(scores + _Z_OF_90_PERCENT * errors) + _SLACK)
    worst = np.ceil(rank_at(scores - _Z_OF_90_PERCENT * errors) - _SLACK)
    return best.astype(int), worst.astype(int)
