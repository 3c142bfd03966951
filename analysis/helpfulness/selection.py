"""A handful of reviews that together cover a place's main praises and complaints.

This is greedy weighted set cover. A point is worth more the more guests raise it, and much less
each time that a chosen review has made it.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

_MAIN_POINTS_PER_SIDE = 6
# A point is main if it has this share of the reviews that its side's commonest point has.
_LEAST_SHARE_OF_COMMONEST = 0.1
_WORTH_WHEN_REPEATED = 0.15
_OVERLAP_OF_A_REPEAT = 0.6


class Point(NamedTuple):
    aspect: str
    is_praise: bool


@dataclass(frozen=True)
class Candidate:
    review_id: str
    helpfulness: float
    points: Mapping[Point, float]
    """How firmly the review makes each of its points, from 0 to 1."""
    terms: frozenset[str]


def main_points(raised: Mapping[Point, float]) -> dict[Point, float]:
    """The worth of each main point, from how many reviews raise it and how firmly.

    Square roots keep a well-liked place's complaints from being drowned by its praise.
    """
    worth = {}
    for side in (True, False):
        ranked = sorted((-n, point) for point, n in raised.items() if point.is_praise == side)
        for _, point in ranked[:_MAIN_POINTS_PER_SIDE]:
            if raised[point] >= _LEAST_SHARE_OF_COMMONEST * raised[ranked[0][1]]:
                worth[point] = raised[point] ** 0.5
    return worth


def choose(
    candidates: Iterable[Candidate], worth: Mapping[Point, float], count: int
) -> list[Candidate]:
    """Up to `count` reviews, in the order chosen. None has mostly the words of another."""
    chosen: list[Candidate] = []
    made: Counter[Point] = Counter()

    def gain(candidate: Candidate) -> tuple[bool, float, str]:
        points = {point: firm for point, firm in candidate.points.items() if point in worth}
        value = sum(worth[p] * firm * _WORTH_WHEN_REPEATED ** made[p] for p, firm in points.items())
        is_new = any(not made[point] for point in points)
        return is_new, value * candidate.helpfulness, candidate.review_id

    left = list(candidates)
    while left and len(chosen) < count:
        best = max(left, key=gain)
        chosen.append(best)
        made.update(best.points.keys())
        left = [other for other in left if other is not best and not _repeats(other, best)]
    return chosen


def _repeats(one: Candidate, other: Candidate) -> bool:
    shared = len(one.terms & other.terms)
    return shared >= _OVERLAP_OF_A_REPEAT * (len(one.terms) + len(other.terms) - shared)
