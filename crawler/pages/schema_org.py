"""schema.org markup of a place and its reviews: JSON-LD, microdata and RDFa."""

import html
from typing import Any

from crawler.pages.document import Document, Element, select, text_of
from crawler.pages.page import completed, united
from crawler.pages.values import as_count, as_date, as_number, as_text, dig, listed, objects
from db.records import Place, Review

_KINDS = {
    "hotel": "Hotel LodgingBusiness BedAndBreakfast Hostel Motel Resort Campground VacationRental",
    "restaurant": "Restaurant FoodEstablishment CafeOrCoffeeShop BarOrPub FastFoodRestaurant",
    "attraction": "TouristAttraction Museum",
    None: "LocalBusiness Place",
}
_KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names.split()}
_USUAL_SCALE = 5


def type_of(item: Any) -> str:
    names = [str(name).rpartition("/")[2].rpartition(":")[2] for name in listed(dig(item, "@type"))]
    return max(names, key=lambda name: (bool(_KIND_OF.get(name)), name in _KIND_OF), default="")


def stated_place(document: Document) -> Place:
    """What the page's JSON-LD says about its place."""
    found = (item for item in objects(document.linked_data) if type_of(item) in _KIND_OF)
    return place_from(next(found, None))


def marked_up(document: Document) -> tuple[Place, list[Review]]:
    """The place that the page's reviews are about, and those reviews."""
    place, reviews = Place(), list[Review]()
    scopes = select(document.root, "(//*[@itemscope or @typeof][not(@itemprop or @property)])")
    for data in (document.linked_data, [_item(scope) for scope in scopes]):
        items = list(objects(data))
        own = next((item for item in items if _reviews_in(item)), None)
        found = _reviews_in(own) or [item for item in items if type_of(item) == "Review"]
        named = [own, dig(found, 0, "itemReviewed"), *(i for i in items if type_of(i) in _KIND_OF)]
        place = completed(place, place_from(next((i for i in named if dig(i, "name")), None)))
        about = [
            item for item in found if _name(item.get("itemReviewed")) in (None, place.place_name)
        ]
        read = [review for review in map(_review, about) if review.text or review.rating]
        reviews = united(reviews, read)
    return place, reviews


def place_from(item: Any) -> Place:
    address = dig(item, "address")
    cuisines = [name for name in map(_name, listed(dig(item, "servesCuisine"))) if name]
    counts = (dig(item, "aggregateRating", name) for name in ("reviewCount", "ratingCount"))
    return Place(
        place_kind=_KIND_OF.get(type_of(item)),
        place_name=_name(item),
        address=_name(dig(address, "streetAddress") if isinstance(address, dict) else address),
        city=_name(dig(address, "addressLocality")),
        postal_code=_name(dig(address, "postalCode")),
        region=_name(dig(address, "addressRegion")),
        country=_name(dig(address, "addressCountry")),
        latitude=as_number(dig(item, "geo", "latitude")),
        longitude=as_number(dig(item, "geo", "longitude")),
        stars=as_number(dig(item, "starRating", "ratingValue")),
        place_rating=as_number(dig(item, "aggregateRating", "ratingValue")) or None,
        place_review_count=next((as_count(count) for count in counts if count is not None), None),
        # Hotels follow the band with a sentence in brackets.
        price_band=(_name(dig(item, "priceRange")) or "").partition(" (")[0] or None,
        cuisines=cuisines or None,
    )


def _reviews_in(item: Any) -> list[dict[str, Any]]:
    given = listed(dig(item, "review") or dig(item, "reviews"))
    return [review for review in given if isinstance(review, dict) and len(review) > 1]


def _review(item: dict[str, Any]) -> Review:
    rating = as_number(dig(item, "reviewRating", "ratingValue"))
    best = as_count(dig(item, "reviewRating", "bestRating"))
    usual = next((scale for scale in (_USUAL_SCALE, 10) if (rating or 0) <= scale), 100)
    return Review(
        review_id=as_text(item.get("@id") or item.get("identifier")),
        review_date=as_date(item.get("datePublished") or item.get("dateCreated")),
        language=_name(item.get("inLanguage")),
        title=_name(item.get("name") or item.get("headline")),
        text=_name(item.get("reviewBody") or item.get("description") or item.get("text")),
        liked=_notes(item.get("positiveNotes")),
        disliked=_notes(item.get("negativeNotes")),
        rating=rating,
        rating_scale=None if rating is None else best or usual,
        reply=_name(dig(listed(item.get("comment")), 0, "text")),
    )


def _name(value: Any) -> str | None:
    text = as_text(dig(value, "name") if isinstance(value, dict) else value)
    return html.unescape(text) if text else None


def _notes(value: Any) -> str | None:
    notes = listed(dig(value, "itemListElement") or value)
    return "\n".join(filter(None, map(_name, notes))) or None


def _item(scope: Element) -> dict[str, Any]:
    """A microdata or RDFa item in the shape of JSON-LD."""
    item: dict[str, Any] = {"@type": scope.get("itemtype") or scope.get("typeof")}
    waiting = list(reversed(scope))
    while waiting:
        element = waiting.pop()
        if not isinstance(element.tag, str):
            continue
        nested = "itemscope" in element.attrib or "typeof" in element.attrib
        for name in (element.get("itemprop") or element.get("property") or "").split():
            stated = element.get("content") or element.get("datetime")
            value = _item(element) if nested else stated or text_of(element)
            if name in ("review", "reviews", "servesCuisine"):
                item.setdefault(name, []).append(value)
            else:
                item.setdefault(name, value)
        if not nested:
            waiting.extend(reversed(element))
    return item
