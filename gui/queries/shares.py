"""Positive shares and mean ratings, which know their uncertainty and when they rest on too few."""

import math
from dataclasses import dataclass

from gui.wording import TOO_FEW, percent

ENOUGH = 5
_ENOUGH_FOR_A_PERCENTAGE = 10


@dataclass(frozen=True)
class Share:
    positive: int = 0
    negative: int = 0

    def __add__(self, other: "Share") -> "Share":
        return Share(self.positive + other.positive, self.negative + other.negative)

    @property
    def count(self) -> int:
        return self.positive + self.negative

    @property
    def value(self) -> float | None:
        """None where there are too few to say."""
        return self.positive / self.count if self.count >= ENOUGH else None

    @property
    def rough(self) -> bool:
        return self.count < _ENOUGH_FOR_A_PERCENTAGE

    def __str__(self) -> str:
        """A percentage would make a handful of opinions look surer than they are."""
        if self.value is not None and self.rough:
            return f"{self.positive} of {self.count}"
        return percent(self.value)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, as the marts give it."""
        n, z = self.count, 1.96
        middle = (self.positive + z * z / 2) / (n + z * z)
        half = z * math.sqrt(self.positive * self.negative / max(n, 1) + z * z / 4) / (n + z * z)
        return middle - half, middle + half


@dataclass(frozen=True)
class Mean:
    """From the count, sum and sum of squares of ratings out of 5. It is given out of `best`."""

    count: int = 0
    total: float = 0
    squares: float = 0
    best: int = 5

    def __add__(self, other: "Mean") -> "Mean":
        return Mean(
            self.count + other.count, self.total + other.total, self.squares + other.squares
        )

    @property
    def value(self) -> float | None:
        return self._scaled(self.total / self.count) if self.count >= ENOUGH else None

    def __str__(self) -> str:
        return TOO_FEW if self.value is None else f"{self.value:.1f}"

    @property
    def interval(self) -> tuple[float, float]:
        """About 95%, with a star of spread added: a few equal ratings prove little."""
        mean = self.total / self.count
        spread = (max(0, self.squares - self.count * mean * mean) + 1) / max(1, self.count - 1)
        half = 1.96 * math.sqrt(spread / self.count)
        return self._scaled(max(1, mean - half)), self._scaled(min(5, mean + half))

    def _scaled(self, rating: float) -> float:
        return 1 + (rating - 1) * (self.best - 1) / 4


RATINGS = "[count(rating_of_5), sum(rating_of_5), sum(rating_of_5 * rating_of_5)]"
"""SQL for the three figures of a `Mean`, as one list."""


def mean_of(figures: list[float] | None, best: int = 5) -> Mean:
    count, total, squares = figures if figures and figures[0] else (0, 0, 0)
    return Mean(int(count), total, squares, best)


@dataclass(frozen=True)
class Change:
    """A difference, as shown. It is `clear` when it is more than the figures' uncertainty."""

    amount: float
    unit: str
    clear: bool
    between: str = ""

    def __str__(self) -> str:
        digits = 1 if self.unit == "" else 0
        if not round(self.amount, digits):
            return "no change"
        figure = f"{abs(self.amount):.{digits}f}"
        unit = self.unit.removesuffix("s") if figure == "1" else self.unit
        return f"{'▲' if self.amount > 0 else '▼'} {figure}{unit}"


def difference(one: Share | Mean, other: Share | Mean) -> Change | None:
    """How far `one` lies above `other`, judged by Newcombe's interval for a difference."""
    if one.value is None or other.value is None:
        return None
    amount = one.value - other.value
    near, far = (0, 1) if amount > 0 else (1, 0)
    doubt = math.hypot(one.value - one.interval[near], other.value - other.interval[far])
    scale, unit = (100, " pts") if isinstance(one, Share) else (1, "")
    return Change(scale * amount, unit, abs(amount) > doubt, f"{one} against {other}")


def tally(condition: str = "true") -> str:
    """SQL for the two counts of a `Share`, as one list."""
    counts = (
        f"count(*) filter (polarity = '{polarity}' and {condition})"
        for polarity in ("positive", "negative")
    )
    return f"[{', '.join(counts)}]"
