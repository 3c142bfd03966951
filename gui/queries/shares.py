"""Positive shares and mean ratings, which know their uncertainty and when they rest on too few."""

import math
from dataclasses import dataclass

ENOUGH = 5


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
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, as the marts give it."""
        n, z = self.count, 1.96
        middle = (self.positive + z * z / 2) / (n + z * z)
        half = z * math.sqrt(self.positive * self.negative / max(n, 1) + z * z / 4) / (n + z * z)
        return middle - half, middle + half


@dataclass(frozen=True)
class Mean:
    """Ratings on a scale of 1 to 5, from their count, their sum and the sum of their squares."""

    count: int = 0
    total: float = 0
    squares: float = 0

    def __add__(self, other: "Mean") -> "Mean":
        return Mean(
            self.count + other.count, self.total + other.total, self.squares + other.squares
        )

    @property
    def value(self) -> float | None:
        return self.total / self.count if self.count >= ENOUGH else None

    @property
    def interval(self) -> tuple[float, float]:
        """About 95%, with a star of spread added: a few equal ratings prove little."""
        mean = self.total / self.count
        spread = (max(0, self.squares - self.count * mean * mean) + 1) / max(1, self.count - 1)
        half = 1.96 * math.sqrt(spread / self.count)
        return max(1, mean - half), min(5, mean + half)


RATINGS = "[count(rating_of_5), sum(rating_of_5), sum(rating_of_5 * rating_of_5)]"
"""SQL for the three figures of a `Mean`, as one list."""


def mean_of(figures: list[float] | None) -> Mean:
    return Mean(int(figures[0]), *figures[1:]) if figures and figures[0] else Mean()


@dataclass(frozen=True)
class Change:
    """A difference, as shown. It is `clear` when it is more than the figures' uncertainty."""

    amount: float
    unit: str
    clear: bool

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
    return Change(scale * amount, unit, abs(amount) > doubt)


def tally(condition: str = "true") -> str:
    """SQL for the two counts of a `Share`, as one list."""
    counts = (
        f"count(*) filter (polarity = '{polarity}' and {condition})"
        for polarity in ("positive", "negative")
    )
    return f"[{', '.join(counts)}]"
