"""What one response says."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from typing import Literal, TypeVar

from db.records import Observation, Place, Review

Kind = Literal["place", "reviews", "search", "blocked", "not_found", "unknown"]
Record = TypeVar("Record", Place, Review)


@dataclass(frozen=True)
class Link:
    """A place on a listing. `key` is what its address calls it.

    A link to the same place in another language has the first one's address as its `home`.
    """

    key: str
    url: str
    place: Place | None = None
    home: str | None = None


@dataclass
class Page:
    """`total` is the stated length of the list that the page is part of, of reviews or places.

    `doubt` says why the page seems to have a layout that the parsers do not know.
    """

    kind: Kind
    source: str | None = None
    url: str | None = None
    place: Place | None = None
    reviews: list[Review] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    total: int | None = None
    next_url: str | None = None
    languages: dict[str, int] = field(default_factory=dict)
    doubt: str | None = None


def observations(place: Place, reviews: Iterable[Review]) -> list[Observation]:
    return [Observation(place, review) for review in reviews] or [Observation(place)]


def completed(record: Record, other: Record) -> Record:
    """`record`, with what it does not say taken from `other`."""
    lacking = [item.name for item in fields(record) if getattr(record, item.name) is None]
    return replace(record, **{name: getattr(other, name) for name in lacking})


def united(first: list[Review], second: list[Review]) -> list[Review]:
    """The reviews of `first`, then those of `second` that are not another form of one of them."""
    reviews = list(first)
    unmatched = dict(enumerate(first))
    for review in second:
        twin = next((at for at, known in unmatched.items() if _same(known, review)), None)
        if twin is None:
            reviews.append(review)
        else:
            reviews[twin] = completed(unmatched.pop(twin), review)
    return reviews


def _same(one: Review, other: Review) -> bool:
    if one.review_id and other.review_id:
        return one.review_id == other.review_id
    # A card shows the day in the reader's time zone, and the data gives it in UTC.
    if one.review_date and other.review_date and abs(one.review_date - other.review_date).days > 1:
        return False
    if None not in (one.rating, other.rating) and one.rating != other.rating:
        return False
    pairs = [
        (_letters(getattr(one, name)), _letters(getattr(other, name)))
        for name in ("text", "liked", "disliked")
    ]
    if shared := [(left, right) for left, right in pairs if left and right]:
        cut = one.is_cut or other.is_cut
        return all(
            left == right or (cut and (left.startswith(right) or right.startswith(left)))
            for left, right in shared
        )
    return not any(left or right for left, right in pairs)


def _letters(text: str | None) -> str:
    return "".join((text or "").split()).rstrip(".…")
