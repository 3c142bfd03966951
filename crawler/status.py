"""How a crawl is going."""

from dataclasses import dataclass, field


@dataclass
class Status:
    """`reviews` counts those that no earlier crawl had brought.

    `problems` say what could not be collected and what to do, and `messages` say the rest.
    """

    pages: int = 0
    places: int = 0
    reviews: int = 0
    stopped: bool = False
    messages: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def summary(self) -> str:
        counts = {"new review": self.reviews, "place": self.places, "page": self.pages}
        return ", ".join(f"{n:,} {name}{'' if n == 1 else 's'}" for name, n in counts.items())
