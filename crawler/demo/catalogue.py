"""What the demo sites show: a review table, arranged by site, city and place."""

import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from db.batches import PLACE_SCHEMA, REVIEW_SCHEMA
from db.records import Place, Review

SITES = ("booking", "tripadvisor")


@dataclass
class Entry:
    """A place with its reviews, newest first. `number` and `slug` make its address."""

    place: Place
    reviews: list[Review]
    number: int

    @property
    def slug(self) -> str:
        return slug(self.place.place_name)

    @property
    def city(self) -> str:
        return self.place.city or "Elsewhere"

    @property
    def geo(self) -> int:
        return _number(self.city)


def slug(name: str | None) -> str:
    plain = unicodedata.normalize("NFKD", name or "").encode("ascii", "ignore").decode()
    return "_".join(re.findall("[A-Za-z0-9]+", plain))[:60] or "Place"


def catalogue(table: pa.Table) -> dict[str, list[Entry]]:
    """The places of each site, from rows in the batch format."""
    grouped: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for row in table.to_pylist(maps_as_pydicts="lossy"):
        if row["record"] != "rejected":
            name = f"{(row['place_name'] or '').strip()}/{(row['city'] or '').strip()}".lower()
            grouped[f"{row['source']}/{row['place_id'] or name}"].append(row)
    sites: dict[str, list[Entry]] = {site: [] for site in SITES}
    taken: set[int] = set()
    for key, rows in grouped.items():
        place = _place(rows)
        number = _number(key)
        if re.fullmatch("[0-9]{1,15}", place.place_id or ""):
            number = int(place.place_id or 0)
        while number in taken:
            number += 1
        taken.add(number)
        reviews = [
            Review(**{name: row[name] for name in REVIEW_SCHEMA.names})
            for row in rows
            if row["record"] == "review"
        ]
        halves = any(
            review.liked or review.disliked or review.rating_scale == 10 for review in reviews
        )
        site = place.source if place.source in SITES else SITES[0 if halves else 1]
        fitted = [_fitted(review, site, f"{number}x{at}") for at, review in enumerate(reviews)]
        sites[site].append(Entry(place, _newest_first(fitted), number))
    return sites


def _number(name: str) -> int:
    return zlib.crc32(name.encode()) % 90_000_000 + 10_000_000


def _place(rows: list[dict[str, Any]]) -> Place:
    """Where rows disagree, the choice is the one that an import makes."""
    facts = {
        name: next((row[name] for row in reversed(rows) if row[name] is not None), None)
        for name in PLACE_SCHEMA.names
    }
    kinds = Counter(row["place_kind"] for row in rows if row["place_kind"])
    return replace(Place(**facts), place_kind=kinds.most_common(1)[0][0] if kinds else "hotel")


def _fitted(review: Review, site: str, spare_id: str) -> Review:
    """The review as the site can show it: with an id, in the site's boxes and on its scale."""
    scale = 10 if site == "booking" else 5
    if review.review_id is None:
        review = replace(review, review_id=spare_id)
    if review.rating is not None and review.rating_scale not in (None, scale):
        share = (review.rating - 1) / ((review.rating_scale or scale) - 1)
        review = replace(review, rating=round(1 + share * (scale - 1), 1))
    if site == "booking" and review.text:
        return replace(review, liked="\n".join(filter(None, (review.text, review.liked))))
    if site != "booking" and (review.liked or review.disliked):
        parts = (review.text, review.liked, review.disliked)
        return replace(review, text="\n".join(filter(None, parts)))
    return review


def _newest_first(reviews: list[Review]) -> list[Review]:
    """Undated reviews have no place in that order, and are spread evenly through it."""
    dated = [review for review in reviews if review.review_date]
    dated.sort(key=lambda review: (review.review_date, review.review_id), reverse=True)
    undated = [review for review in reviews if not review.review_date]
    spread = [
        (at / len(part), review) for part in (dated, undated) for at, review in enumerate(part)
    ]
    return [review for _, review in sorted(spread, key=lambda pair: pair[0])]
