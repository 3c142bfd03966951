"""Noticing that a site changed its layout, and keeping the pages that could not be read."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from crawler.journal import write_whole
from crawler.pages.page import observations
from crawler.pages.parsing import parse_page
from crawler.pages.profiles import Profile
from crawler.pages.values import loaded
from db.records import Observation, Place, Review

# Within a place these are steady. Between places, only the first three are.
OF_A_PLACE = ("title", "text", "rating", "date", "votes", "language")
OF_A_SITE = OF_A_PLACE[:3]
_ENOUGH_REVIEWS = 5
_USUALLY = 0.95


def _filled(review: Review) -> dict[str, bool]:
    return {
        "title": bool(review.title),
        "text": bool(review.text or review.liked or review.disliked),
        "rating": review.rating is not None,
        "date": review.review_date is not None,
        "votes": review.helpful_votes is not None,
        "language": review.language is not None,
    }


def gone_empty(reviews: list[Review], tally: dict[str, int], names: Sequence[str]) -> str | None:
    """The field that `tally` has nearly always found filled, and that these reviews all lack."""
    earlier = tally.get("reviews", 0)
    if min(len(reviews), earlier) < _ENOUGH_REVIEWS:
        return None
    filled = list(map(_filled, reviews))
    usual = (name for name in names if tally.get(name, 0) >= _USUALLY * earlier)
    return next((name for name in usual if not any(row[name] for row in filled)), None)


def add_to(tally: dict[str, int], reviews: list[Review]) -> None:
    for review in reviews:
        for name, filled in (_filled(review) | {"reviews": True}).items():
            tally[name] = tally.get(name, 0) + filled


@dataclass(frozen=True)
class KeptPages:
    """Pages that wait for a parser that can read them. They hold reviewers' names until then."""

    folder: Path

    def keep(self, name: str, url: str, text: str, place: Place | None, empty: str | None) -> None:
        kept = {"url": url, "place": place and asdict(place), "empty": empty, "text": text}
        write_whole(self.folder / f"{name}.json", json.dumps(kept))

    def discard(self, name: str) -> None:
        (self.folder / f"{name}.json").unlink(missing_ok=True)

    def readable(self, profiles: list[Profile]) -> Iterator[tuple[str, str, list[Observation]]]:
        """The name, address and observations of each kept page that can now be read."""
        for path in sorted(self.folder.glob("*.json")):
            kept = loaded(path.read_text(encoding="utf-8"))
            if not isinstance(kept, dict):
                continue
            page = parse_page(kept["text"], kept["url"], profiles)
            place = page.place or (kept["place"] and Place(**kept["place"]))
            whole = not kept["empty"] or any(_filled(r)[kept["empty"]] for r in page.reviews)
            if page.doubt is None and whole:
                # The reviews on a Booking.com hotel's own page are a favourable few.
                featured = (page.source, page.kind) == ("booking", "place")
                reviews = [] if featured else page.reviews
                yield path.stem, kept["url"], observations(place, reviews) if place else []
