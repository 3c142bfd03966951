"""The ways in which the demo sites can misbehave, to try a crawl against."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from random import Random
from typing import Any

from db.errors import GuestlensError
from db.records import Review

FAILURES = ("too_many", "server_error", "reset", "cut", "stall")


@dataclass
class Faults:
    """The first seven are shares of the responses, and those ending in `_after` count requests."""

    too_many: float = 0
    server_error: float = 0
    reset: float = 0
    cut: float = 0
    stall: float = 0
    shift: float = 0
    flip: float = 0
    retry_after: float = 0
    crawl_delay: float = 0
    overstate: float = 0
    refuse_list: float = 0
    block_after: float = float("inf")
    new_layout_after: float = float("inf")
    no_titles_after: float = float("inf")

    @classmethod
    def from_switches(cls, switches: Iterable[str]) -> "Faults":
        """Reads `name=value`. `failing=0.1` spreads a tenth over the five kinds of failure."""
        names = [field.name for field in fields(cls)]
        values: dict[str, Any] = {}
        for switch in switches:
            name, _, value = switch.replace("-", "_").partition("=")
            if (
                name not in ("failing", *names)
                or not (value or "1").replace(".", "", 1).isdecimal()
            ):
                raise GuestlensError(
                    f"{switch} is not a fault. Give NAME=NUMBER, where NAME is failing, "
                    f"{', '.join(names)}."
                )
            chosen = FAILURES if name == "failing" else [name]
            values |= dict.fromkeys(chosen, float(value or 1) / len(chosen))
        return cls(**values)

    def failure(self, chance: Random) -> str | None:
        draw = chance.random()
        for name in FAILURES:
            draw -= getattr(self, name)
            if draw < 0:
                return name
        return None

    def shown(self, reviews: list[Review], requests: int, chance: Random) -> list[Review]:
        """A place's list as it stands for one request."""
        if requests > self.no_titles_after:
            reviews = [replace(review, title=None) for review in reviews]
        if len(reviews) > 10 and chance.random() < self.shift:
            reviews = list(reviews)
            moved = reviews.pop(chance.randrange(len(reviews)))
            if chance.random() < 0.5:
                reviews.insert(0, moved)
        if chance.random() < self.flip:
            reviews = [
                review for review in reviews if review.text or review.liked or review.disliked
            ]
        return reviews
