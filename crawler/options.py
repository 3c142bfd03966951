"""What a crawl is asked for."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any

from db.errors import GuestlensError
from db.records import Review


@dataclass(frozen=True)
class CrawlOptions:
    """`max_reviews` counts a place's newest reviews. `delay` and `timeout` are in seconds.

    `gaps_only` keeps to places that an earlier crawl left incomplete, and `again` reads every
    page, for votes and replies that came later. Destinations are searched at `booking_address`.
    """

    since: date | None = None
    until: date | None = None
    languages: tuple[str, ...] = ()
    max_places: int | None = None
    max_reviews: int | None = None
    delay: float = 2
    timeout: float = 60
    gaps_only: bool = False
    again: bool = False
    booking_address: str = "https://www.booking.com"

    def __post_init__(self) -> None:
        codes = sorted({code.lower() for code in re.findall(r"[^,\s]+", ",".join(self.languages))})
        object.__setattr__(self, "languages", tuple(codes))
        if unknown := [code for code in codes if not re.fullmatch("[a-z]{2}", code)]:
            raise GuestlensError(
                f"{unknown[0]} is no language code. Give codes such as en, it, el."
            )
        if self.since and self.until and self.since > self.until:
            raise GuestlensError("The first date is after the last one. Swap them.")
        if any(most is not None and most < 1 for most in (self.max_places, self.max_reviews)):
            raise GuestlensError("A limit of places or reviews must be 1 or more. Raise it.")
        if not (0 <= self.delay <= 3600 and self.timeout > 0):
            raise GuestlensError("The delay or the time-out is out of range. Give it in seconds.")

    @property
    def selection(self) -> str:
        """Identifies which reviews are wanted."""
        return f"{self.since or ''}/{self.until or ''}/{','.join(self.languages)}"

    def wants(self, review: Review) -> bool:
        """A review without a date or language is kept, as nothing shows it to be unwanted."""
        day, language = review.review_date, review.original_language or review.language
        if day and not (self.since or day) <= day <= (self.until or day):
            return False
        return not (language and self.languages) or language[:2].lower() in self.languages

    def as_arguments(self) -> dict[str, str]:
        """The options as a spider's arguments."""
        given = asdict(self) | {"languages": ",".join(self.languages)}
        return {name: str(value) for name, value in given.items() if value is not None}

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, str]) -> "CrawlOptions":
        values = {}
        for name, text in arguments.items():
            try:
                values[name] = _READERS[name](text)
            except (KeyError, ValueError) as error:
                raise GuestlensError(
                    f"{name}={text} is not understood. The options are {', '.join(_READERS)}; "
                    "write dates as 2026-01-31."
                ) from error
        return cls(**values)


def _switch(text: str) -> bool:
    return text.lower() not in ("", "0", "false", "no", "off")


_READERS: dict[str, Callable[[str], Any]] = {
    "since": date.fromisoformat,
    "until": date.fromisoformat,
    "languages": lambda text: (text,),
    "max_places": int,
    "max_reviews": int,
    "delay": float,
    "timeout": float,
    "gaps_only": _switch,
    "again": _switch,
    "booking_address": str,
}

DEMO_OPTIONS = CrawlOptions(delay=0, timeout=10)
