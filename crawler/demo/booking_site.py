"""A site with the structure of Booking.com, whose review list opens only in a browser."""

import calendar
import json
import re
import secrets
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from crawler.demo.catalogue import Entry
from crawler.demo.site import Reply, Site, place_head, script
from crawler.pages.values import dig, loaded
from db.records import Review

_RESULTS_A_BATCH = 25
_MOST_RESULTS = 1000
_REVIEWS_A_PAGE = 10
_APOLLO = 'type="application/json" data-capla-store-data="apollo"'
_REFUSAL = {"__typename": "ReviewsFrontendError", "statusCode": 400, "message": "Not supported"}
_SCORE_NAMES = {"facilities": "services", "cleanliness": "clean"}


class BookingSite(Site):
    disallowed = ("/fragment.html", "/hotelfeaturedreviews/", "/book.html")
    challenge = Reply(
        '<html><head><title></title><script src="/__challenge_demo/challenge.js"></script></head>'
        '<body><div id="challenge-container"></div></body></html>',
        202,
        headers={"x-amzn-waf-action": "challenge"},
    )
    token = secrets.token_hex(8)

    def listings(self) -> dict[str, str]:
        cities: dict[str, int] = {}
        for entry in self.entries.values():
            cities[entry.city] = cities.get(entry.city, 0) + 1
        listed = {f"/searchresults.html?{urlencode({'ss': city})}": city for city in cities}
        # A search stops at a thousand results, so the hotels of a larger city are given one by one.
        crowded = [entry for entry in self.entries.values() if cities[entry.city] > _MOST_RESULTS]
        listed = {path: city for path, city in listed.items() if cities[city] <= _MOST_RESULTS}
        return listed | {hotel_path(entry): entry.slug for entry in crowded}

    def page(self, path: str, body: bytes) -> Reply | None:
        address = urlsplit(path)
        if address.path == "/static/site.js":
            code = Path(__file__).with_name("booking_site.js").read_text(encoding="utf-8")
            return Reply(code, content_type="text/javascript")
        if address.path == "/dml/graphql":
            return self._answer(loaded(body.decode()))
        if address.path.startswith("/searchresults"):
            return self._search_page(parse_qs(address.query).get("ss", [""])[0])
        found = re.fullmatch(r"/hotel/xx/[\w-]*-(\d+)(\.[\w-]+)?\.html", address.path)
        entry = self.entries.get(int(found[1])) if found else None
        return self._hotel_page(entry) if entry else None

    def _scripts(self, action: str, **variables: object) -> str:
        settings = {"b_action": action, "b_csrf_token": self.token} | variables
        return script(settings, 'type="application/json" id="env"') + (
            f"<script>var env = {{b_action: '{action}'}};</script>"
            '<script src="/static/site.js"></script>'
        )

    def _search(self, city: str, offset: int) -> tuple[list[Entry], dict[str, Any]]:
        hotels = [entry for entry in self.entries.values() if entry.city.lower() == city.lower()]
        shown = hotels[:_MOST_RESULTS][offset : offset + _RESULTS_A_BATCH]
        return shown, {
            "pagination": {"nbResultsTotal": len(hotels), "nbResultsPerPage": _RESULTS_A_BATCH},
            "results": [
                {
                    "displayName": {"text": entry.place.place_name},
                    "basicPropertyData": _basic(entry),
                }
                for entry in shown
            ],
        }

    def _search_page(self, city: str) -> Reply:
        shown, search = self._search(city, 0)
        cards = "".join(
            '<div data-testid="property-card"><a data-testid="title-link" '
            f'href="{hotel_path(entry)}?from=searchresults">'
            f'<div data-testid="title">{escape(entry.place.place_name or "")}</div></a></div>'
            for entry in shown
        )
        store = {"ROOT_QUERY": {"searchQueries": {'search({"input":{}})': search}}}
        return self.html(
            f"{city}: {search['pagination']['nbResultsTotal']} properties found",
            f'<div id="results" style="min-height:150vh">{cards}</div>{script(store, _APOLLO)}'
            + self._scripts("searchresults", city=city),
        )

    def _hotel_page(self, entry: Entry) -> Reply:
        place = entry.place
        featured = [
            review for review in entry.reviews if review.liked and (review.rating or 0) >= 8
        ]
        store = {
            f"BasicPropertyData:{entry.number}": _basic(entry),
            "StarRating:{}": {"__typename": "StarRating", "value": place.stars, "symbol": "STARS"},
            "PropertyReview:{}": {
                "__typename": "PropertyReview",
                "totalScore": {
                    "score": place.place_rating or 0,
                    "reviewsCount": place.place_review_count,
                },
            },
            "ROOT_QUERY": {
                "ratingScores": [
                    {
                        "__typename": "RatingScore",
                        "name": f"hotel_{_SCORE_NAMES.get(name, name)}",
                        "value": score,
                    }
                    for name, score in (place.place_scores or {}).items()
                ]
            },
        } | {f"FeaturedReview:{at}": _featured(review) for at, review in enumerate(featured[:10])}
        quotes = "".join(
            '<div data-testid="featuredreview"><div data-testid="featuredreview-text">'
            f"“{escape(review.liked or '')}”</div></div>"
            for review in featured[:10]
        )
        opener = '<button data-testid="fr-read-all-reviews">Read all reviews</button>'
        return self.html(
            place.place_name or "",
            f"{quotes}{opener if entry.reviews else '<div data-testid=no-reviews-banner></div>'}"
            f'<div id="panel" data-hotel-id="{escape(place.place_id or "")}"></div>'
            + script(store, _APOLLO)
            + self._scripts("hotel", hotel=entry.number, ufi=-entry.geo),
            "b2hotelPage",
            place_head(place, "Hotel", place.address),
        )

    def _answer(self, query: Any) -> Reply:
        given = dig(query, "variables", "input") or {}
        data: dict[str, Any]
        if dig(query, "operationName") == "FullSearch":
            offset = dig(given, "pagination", "offset")
            _, search = self._search(dig(given, "location", "searchString"), offset)
            data = {"searchQueries": {"search": search}}
        elif self.faults.refuse_list or dig(query, "extensions", "token") != self.token:
            data = {"reviewListFrontend": _REFUSAL}
        else:
            reviews, stated = self.shown(self.entries[given["hotelId"]])
            if given["sorter"] != "NEWEST_FIRST":
                reviews = sorted(reviews, key=lambda review: -len(review.liked or ""))
            cards = reviews[given["skip"] : given["skip"] + min(given["limit"], _REVIEWS_A_PAGE)]
            data = {
                "reviewListFrontend": {
                    "__typename": "ReviewListFrontendResult",
                    "reviewsCount": stated,
                    "items" if self.has_new_layout else "reviewCard": list(map(_card, cards)),
                }
            }
        return Reply(json.dumps({"data": data}), content_type="application/json")


def hotel_path(entry: Entry) -> str:
    return f"/hotel/xx/{_page_name(entry)}.html"


def _page_name(entry: Entry) -> str:
    return f"{entry.slug.lower().replace('_', '-')}-{entry.number}"


def _basic(entry: Entry) -> dict[str, Any]:
    place = entry.place
    return {
        "__typename": "BasicPropertyData",
        "id": place.place_id,
        "name": place.place_name,
        "pageName": _page_name(entry),
        "ufi": -entry.geo,
        "location": {
            "city": place.city,
            "countryCode": "xx",
            "formattedAddress": place.address,
            "latitude": place.latitude,
            "longitude": place.longitude,
        },
    }


def _seconds(review: Review) -> int | None:
    return calendar.timegm(review.review_date.timetuple()) + 43_200 if review.review_date else None


def _featured(review: Review) -> dict[str, Any]:
    return {
        "__typename": "FeaturedReview",
        "reviewUrl": review.review_id,
        "title": review.title or "",
        "positiveText": review.liked,
        "negativeText": review.disliked or "",
        "averageScore": review.rating,
        "completed": _seconds(review),
        "language": review.language,
        "guestName": "A guest",
    }


def _card(review: Review) -> dict[str, Any]:
    return {
        "__typename": "ReviewCard",
        "reviewUrl": review.review_id,
        "reviewScore": review.rating,
        "reviewedDate": _seconds(review),
        "helpfulVotesCount": review.helpful_votes,
        "textDetails": {
            "title": review.title,
            "positiveText": review.liked,
            "negativeText": review.disliked,
            "lang": review.language,
        },
        "partnerReply": None if review.reply is None else {"reply": escape(review.reply)},
        "guestDetails": {
            "username": "A guest",
            "countryName": review.author_country,
            "userReviewCount": review.author_review_count,
        },
        "bookingDetails": {
            "customerType": review.trip_type,
            "numNights": review.nights,
            "checkinDate": review.stay_date and review.stay_date.isoformat(),
            "roomType": {"name": review.room_type},
        },
    }
