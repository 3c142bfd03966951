"""The review record: what a parser says about a place and about one of its reviews.

None means that the source did not say. There is no field for a reviewer's name or a reservation
number, so neither can be stored.
"""

from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True, slots=True, kw_only=True)
class Place:
    """A place is known by its source and `place_id` or, lacking an id, by its name and city."""

    source: str | None = None
    place_kind: str | None = None
    place_id: str | None = None
    place_name: str | None = None
    city: str | None = None
    postal_code: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    stars: float | None = None
    place_rating: float | None = None
    address: str | None = None
    region: str | None = None
    country: str | None = None
    price_band: str | None = None
    cuisines: list[str] | None = None
    place_url: str | None = None
    place_review_count: int | None = None
    place_scores: dict[str, float] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    """A review is known, within its place, by `review_id` or, lacking one, by what it says."""

    review_id: str | None = None
    review_date: date | None = None
    language: str | None = None
    title: str | None = None
    text: str | None = None
    liked: str | None = None
    disliked: str | None = None
    rating: float | None = None
    rating_scale: int | None = None
    trip_type: str | None = None
    room_type: str | None = None
    nights: int | None = None
    helpful_votes: int | None = None
    author_review_count: int | None = None
    author_helpful_votes: int | None = None
    reply: str | None = None
    reply_date: date | None = None
    tip: str | None = None
    stay_date: date | None = None
    author_country: str | None = None
    tags: list[str] | None = None
    is_cut: bool | None = None
    is_translated: bool | None = None
    original_language: str | None = None
    sub_ratings: dict[str, float] | None = None


@dataclass(frozen=True, slots=True)
class Observation:
    """A place as seen once, with or without one of its reviews."""

    place: Place
    review: Review | None = None
