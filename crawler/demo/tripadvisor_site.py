"""A site with the structure of Tripadvisor: plain pages with their data embedded."""

import json
import re
from html import escape
from typing import Any

from crawler.demo.catalogue import Entry, slug
from crawler.demo.site import Reply, Site, place_head
from crawler.pages.tripadvisor import HOTEL_QUESTIONS, LISTING_PATH, PLACE_PATH, at_offset
from db.records import Review

_PLACES_A_PAGE = 30
_SECTIONS = {"hotel": "Hotel", "restaurant": "Restaurant"}
_PLACE_TYPES = {"hotel": "ACCOMMODATION", "restaurant": "EATERY"}
_SCHEMA_TYPES = {"hotel": "LodgingBusiness", "restaurant": "FoodEstablishment"}
_LISTING_PATHS = {
    "Hotel": "/Hotels-g{}-{}-Hotels.html",
    "Restaurant": "/Restaurants-g{}-{}.html",
    "Attraction": "/Attractions-g{}-Activities-{}.html",
}
_PERCENT_ENCODED = {ord(mark): f"%{ord(mark):02X}" for mark in ' "#%&<>?\\{}\x7f'}


class TripadvisorSite(Site):
    disallowed = ("/data", "/Profile", "/RestaurantSearch", "/HotelHighlight", "/Search")
    challenge = Reply(
        '<html><head><title>demo</title></head><body><p id="cmsg">Please enable JS</p>'
        "<script>var dd={'rt':'c'}</script></body></html>",
        403,
        headers={"x-datadome": "protected"},
    )

    def listings(self) -> dict[str, str]:
        return {
            _listing_path(entry): f"{_section(entry)}s in {entry.city}"
            for entry in self.entries.values()
        }

    def page(self, path: str, body: bytes) -> Reply | None:
        if found := LISTING_PATH.match(path):
            return self._listing(at_offset(path, 0), int(found[1] or 0))
        found = PLACE_PATH.match(path)
        if not found or not (entry := self.entries.get(int(found[2]))):
            return None
        offset = int(found[3] or 0)
        if at_offset(path, 0) != place_path(entry):
            return Reply("", 301, headers={"Location": at_offset(place_path(entry), offset)})
        return self._place_page(entry, offset)

    def _listing(self, path: str, offset: int) -> Reply | None:
        entries = [entry for entry in self.entries.values() if _listing_path(entry) == path]
        if not entries:
            return None
        mark = "restaurantCard" if _section(entries[0]) == "Restaurant" else "hotel-card-title"
        cards = "".join(
            f'<div data-automation="{mark}"><a href="{place_path(entry)}">'
            f"{rank}. {escape(entry.place.place_name or '')}</a></div>"
            for rank, entry in enumerate(entries[offset : offset + _PLACES_A_PAGE], offset + 1)
        )
        return self.html(
            f"{_section(entries[0])}s in {entries[0].city}",
            f'<div data-automation="resultsTotal">{len(entries):,} results</div>{cards}'
            + _next_link(path, offset + _PLACES_A_PAGE, len(entries)),
        )

    def _place_page(self, entry: Entry, offset: int) -> Reply:
        place, step = entry.place, 15 if _section(entry) == "Restaurant" else 10
        reviews, stated = self.shown(entry)
        shown = reviews[offset : offset + step]
        review_list = {"totalCount": stated, "reviews": list(map(_review, shown))}
        cards = "".join(_card(entry, review) for review in shown)
        if self.has_new_layout:
            review_list, cards = {"count": stated, "opinions": review_list["reviews"]}, ""
        scores = place.place_scores or {}
        location = {
            "locationId": place.place_id,
            "name": place.place_name,
            "placeType": _PLACE_TYPES.get(place.place_kind or "", (place.place_kind or "").upper()),
            "latitude": place.latitude,
            "longitude": place.longitude,
            "reviewSummary": {"rating": place.place_rating, "count": place.place_review_count},
        }
        hotel = {
            "providerStarRating": place.stars,
            "reviewSubratingAvgs": [
                {"questionId": question, "avgRating": scores[name]}
                for question, name in HOTEL_QUESTIONS.items()
                if name in scores and place.place_kind == "hotel"
            ],
        }
        restaurant = {
            "cuisines": {"items": [{"tag": {"localizedName": n}} for n in place.cuisines or []]},
            "sub_ratings": scores,
        }
        data = _data_script(
            {"locations": [location | {"detail": {"hotel": hotel}}]},
            {"RestaurantPresentation_searchRestaurantsById": {"restaurants": [restaurant]}},
            {"locations": [{"reviewListPage": review_list}]},
        )
        schema_type = _SCHEMA_TYPES.get(place.place_kind or "", "LocalBusiness")
        return self.html(
            place.place_name or "",
            cards + _next_link(place_path(entry), offset + step, stated) + data,
            head=place_head(place, schema_type, place.city),
        )


def place_path(entry: Entry) -> str:
    names = f"{entry.slug}-{slug(entry.city)}"
    return f"/{_section(entry)}_Review-g{entry.geo}-d{entry.number}-Reviews-{names}.html"


def _section(entry: Entry) -> str:
    return _SECTIONS.get(entry.place.place_kind or "", "Attraction")


def _listing_path(entry: Entry) -> str:
    return _LISTING_PATHS[_section(entry)].format(entry.geo, slug(entry.city))


def _next_link(path: str, offset: int, total: int) -> str:
    link = f'<a data-smoke-attr="pagination-next-arrow" href="{at_offset(path, offset)}">Next</a>'
    return link if offset < total else ""


def _data_script(*answers: Any) -> str:
    results = {str(key): {"data": json.dumps(answer)} for key, answer in enumerate(answers)}
    state = json.dumps(json.dumps({"urqlSsrData": {"results": results}}))
    code = f"(this.$WP=this.$WP||[]).push(JSON.parse({state}));"
    return f'<script src="data:text/javascript,{code.translate(_PERCENT_ENCODED)}"></script>'


def _review(review: Review) -> dict[str, Any]:
    reply = {"text": review.reply, "publishedDate": review.reply_date and str(review.reply_date)}
    totals = {"sumAllUgc": review.author_review_count, "helpfulVote": review.author_helpful_votes}
    return {
        "id": review.review_id,
        "title": review.title,
        "text": review.text,
        "rating": review.rating,
        "publishedDate": review.review_date and str(review.review_date),
        "language": review.language,
        "originalLanguage": review.original_language,
        "translationType": "MACHINE" if review.is_translated else None,
        "helpfulVotes": review.helpful_votes,
        "roomTip": review.tip,
        "tripInfo": {
            "stayDate": review.stay_date and str(review.stay_date),
            "tripType": review.trip_type,
        },
        "additionalRatings": [
            {"rating": rating, "ratingLabel": name.replace("_", " ").title()}
            for name, rating in (review.sub_ratings or {}).items()
        ],
        "mgmtResponse": None if review.reply is None else reply,
        "userProfile": {
            "displayName": "A guest",
            "contributionCounts": totals,
            "hometown": {"location": {"additionalNames": {"long": review.author_country}}},
        },
    }


def _card(entry: Entry, review: Review) -> str:
    if not re.fullmatch(r"\w+", review.review_id or ""):
        return ""
    day = review.review_date
    written = f"Written {day.day} {day:%B %Y}" if day else ""
    link = f"/ShowUserReviews-g{entry.geo}-d{entry.number}-r{review.review_id}-{entry.slug}.html"
    return (
        '<div data-automation="reviewCard"><div><a href="/Profile/guest">A guest</a> '
        f"<button><span>{review.helpful_votes or 0}</span></button></div>"
        f'<div><svg height="0"><title>{review.rating} of 5 bubbles</title></svg></div>'
        '<div data-test-target="review-title">'
        f'<a href="{link}">{escape(review.title or "")}</a></div>'
        f"<div><span>{escape(review.trip_type or '')}</span></div>"
        f'<div data-test-target="review-body">{escape(review.text or "")}</div>'
        f"<div><div>{written}</div></div><hr></div>"
    )
