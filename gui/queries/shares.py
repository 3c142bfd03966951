"""The share of opinions that are positive, which is how the app states every sentiment."""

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


def difference(share: Share, other: Share) -> Change | None:
    """How many points `share` lies above `other`, by Newcombe's interval for a difference."""
    if share.value is None or other.value is None:
        return None
    lower, higher = sorted((share, other), key=lambda each: each.positive / each.count)
    gap = abs(share.value - other.value)
    doubt = math.hypot(
        higher.positive / higher.count - higher.interval[0],
        lower.interval[1] - lower.positive / lower.count,
    )
    return Change(100 * (share.value - other.value), " pts", gap > doubt)


def tally(condition: str = "true") -> str:
    """SQL for the two counts of a `Share`, as one list."""
    counts = (
        f"count(*) filter (polarity = '{polarity}' and {condition})"
        for polarity in ("positive", "negative")
    )
    return f"[{', '.join(counts)}]"
