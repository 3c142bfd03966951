"""Booking.com: hotel pages, search results, and the answers of its GraphQL endpoint."""

import html
import json
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import Any

from crawler.pages import schema_org
from crawler.pages.cards import shown_place, site_cards
from crawler.pages.document import Document, first_text, select
from crawler.pages.page import Link, Page, completed
from crawler.pages.values import (
    as_count,
    as_date,
    as_number,
    as_scores,
    as_text,
    dig,
    keyed,
    listed,
    loaded,
    objects,
)
from db.records import Place, Review

SOURCE = "booking"
HOTEL_PATH = re.compile(r"/hotel/(\w\w)/([^./?#]+)(?:\.[\w-]+)?\.html")
LISTING_PATH = re.compile(r"/(?:searchresults|(?:city|region|district|landmark)/\w\w/)[^?#]*\.html")
MARKS = re.compile(
    r"data-capla-store-data|b_hotel_id|b_action|data-testid=.(?:review-positive-text|featuredreview)"
    r"|review_list_new_item_block|review_item_review_score|sr_property_block"
)
ANY_PLACE = Place(source=SOURCE, place_kind="hotel")
_SCALE = 10
_CARD_KEYS = ("reviewUrl", "reviewScore", "reviewedDate", "textDetails")
_TEXT_KEYS = ("title", "positiveText", "negativeText")


def parse_html(document: Document) -> Page:
    action = _variable(document, "b_action")
    if action == "error404" or select(document.root, "/html/body[@id='b2error404Page']"):
        return Page("not_found", SOURCE, document.canonical)
    store = _apollo_store(document)
    on_hotel = action == "hotel" or HOTEL_PATH.search(document.url)
    if not on_hotel and (
        action == "searchresults"
        or LISTING_PATH.search(document.url)
        or re.search("property-card|sr_property_block", document.text)
    ):
        return _search_page(document, store)
    typed = defaultdict(list)
    for item in objects(store):
        typed[str(item.get("__typename"))].append(item)
    featured = [_featured(item, store) for item in typed["FeaturedReview"]]
    reviews, doubt = site_cards(document, SOURCE, featured)
    place = _hotel(document, typed)
    if place.place_name:
        return Page("place", SOURCE, document.canonical, place, reviews, doubt=doubt)
    if not reviews:
        doubt = doubt or "it shows neither a hotel nor reviews"
    known = place if place.place_id else None
    return Page("reviews", SOURCE, document.canonical, known, reviews, doubt=doubt)


def parse_answer(data: Any, url: str) -> Page | None:
    """A review list or search results, whole or as the bare list. None for anything else."""
    root = dig(data, "data", "reviewListFrontend")
    if root is not None or dig(data, 0, "__typename") == "ReviewCard":
        return _review_list(listed(dig(root, "reviewCard")) if root is not None else data, root)
    search = dig(data, "data", "searchQueries", "search")
    if search is not None or dig(data, 0, "basicPropertyData"):
        results = listed(dig(search, "results")) if search is not None else data
        links = [link for result in results if (link := _result(result, url))]
        total = as_count(dig(search, "pagination", "nbResultsTotal"))
        return Page("search", SOURCE, links=links, total=total)
    return None


def hotel_link(url: str | None, place: Place | None = None) -> Link | None:
    found = HOTEL_PATH.search(url or "")
    return Link(f"{found[1]}/{found[2]}", found.string[: found.end()], place) if found else None


def _review_list(cards: list[Any], root: Any) -> Page:
    cards = [card for card in cards if isinstance(card, dict)]
    page = Page("reviews", SOURCE, reviews=[_card(card) for card in cards])
    page.total = as_count(dig(root, "reviewsCount"))
    texts = [card["textDetails"] for card in cards if isinstance(card.get("textDetails"), dict)]
    if root is not None and (not isinstance(root, dict) or "reviewCard" not in root):
        page.doubt = "the answer holds no review list"
    for items, keys in ((cards, _CARD_KEYS), (texts, _TEXT_KEYS)):
        for key in keys:
            if items and not any(key in item for item in items):
                page.doubt = f"no review has a field named {key}"
    return page


def _card(card: dict[str, Any]) -> Review:
    text, stay, guest = (card.get(f"{part}Details") for part in ("text", "booking", "guest"))
    rating = as_number(card.get("reviewScore"))
    reply = as_text(dig(card, "partnerReply", "reply"))
    return Review(
        review_id=as_text(card.get("reviewUrl")),
        review_date=as_date(card.get("reviewedDate")),
        language=_language(dig(text, "lang")),
        title=as_text(dig(text, "title")),
        liked=as_text(dig(text, "positiveText")),
        disliked=as_text(dig(text, "negativeText")),
        rating=rating,
        rating_scale=None if rating is None else _SCALE,
        trip_type=as_text(dig(stay, "customerType")),
        room_type=as_text(dig(stay, "roomType", "name")),
        nights=as_count(dig(stay, "numNights")),
        stay_date=as_date(dig(stay, "checkinDate")),
        helpful_votes=as_count(card.get("helpfulVotesCount")),
        author_review_count=as_count(dig(guest, "userReviewCount")),
        author_country=as_text(dig(guest, "countryName")),
        reply=reply and html.unescape(reply),
    )


def _featured(item: dict[str, Any], store: dict[str, Any]) -> Review:
    room = store.get(str(dig(item, "roomType", "__ref")), item.get("roomType"))
    purpose = as_text(item.get("purposeType"))
    return Review(
        review_id=as_text(item.get("reviewUrl")),
        review_date=as_date(item.get("completed")),
        language=_language(item.get("language")),
        title=as_text(item.get("title")) or None,
        liked=as_text(item.get("positiveText")) or None,
        disliked=as_text(item.get("negativeText")) or None,
        rating=as_number(item.get("averageScore")),
        rating_scale=_SCALE,
        trip_type=as_text(item.get("customerType")),
        room_type=as_text(dig(room, "name")),
        tags=[purpose] if purpose else None,
        is_cut=False,
    )


def _language(code: object) -> str | None:
    # "xu" is the site's code for American English.
    return "en" if code == "xu" else as_text(code)


def _variable(document: Document, name: str) -> str | None:
    found = re.search(rf"{name}\s*[:=]\s*['\"]?(\w+)", document.text)
    return found[1] if found else None


def _apollo_store(document: Document) -> dict[str, Any]:
    store: dict[str, Any] = {}
    for script in document.scripts:
        if script.get("data-capla-store-data") == "apollo":
            block = loaded(script.text)
            entries = block if isinstance(block, dict) else _whole_entries(script.text or "")
            for key, entry in entries.items():
                store[key] = store.get(key, {}) | entry if isinstance(entry, dict) else {}
    return store


def _whole_entries(cut_block: str) -> dict[str, Any]:
    entries = {}
    for found in re.finditer(r'"(\w+:\d+)":\s*(?=\{)', cut_block):
        with suppress(ValueError):
            entries[found[1]] = json.JSONDecoder(strict=False).raw_decode(cut_block, found.end())[0]
    return entries


def _hotel(document: Document, typed: dict[str, list[Any]]) -> Place:
    own_id = _variable(document, "b_hotel_id")
    hotels = [item for item in typed["BasicPropertyData"] if item.get("name")]
    basic = next((item for item in hotels if own_id in (None, as_text(item.get("id")))), None)
    summary = next(
        (item["totalScore"] for item in typed["PropertyReview"] if "totalScore" in item), None
    )
    embedded = replace(
        _basic_place(basic),
        place_url=document.canonical,
        stars=_star_class(dig(typed["StarRating"], 0)),
        place_rating=as_number(dig(summary, "score")) or None,
        place_review_count=as_count(dig(summary, "reviewsCount")),
        place_scores=as_scores(
            (str(item.get("name")).removeprefix("hotel_"), item.get("value"))
            for item in typed["RatingScore"]
        ),
    )
    stated = schema_org.stated_place(document)
    # In this JSON-LD the locality is the street, and the price range is a sentence.
    city = re.search(rf"{re.escape(stated.postal_code or '^')} ([^,]+),", stated.address or "")
    stated = replace(stated, city=city[1] if city else None, price_band=None)
    place = completed(embedded, stated)
    if basic and typed["StarRating"] and typed["RatingScore"]:
        return place
    icons = select(document.root, "(//*[@data-testid='rating-stars'])[1]/*")
    stars = None if typed["StarRating"] else float(len(icons)) or None
    place = completed(place, Place(place_id=own_id, stars=stars))
    return completed(place, shown_place(document.root, "booking_hotel"))


def _basic_place(basic: Any) -> Place:
    where = dig(basic, "location")
    return replace(
        ANY_PLACE,
        place_id=as_text(dig(basic, "id")),
        place_name=as_text(dig(basic, "name")),
        city=as_text(dig(where, "city")),
        address=as_text(dig(where, "formattedAddress") or dig(where, "address")),
        latitude=as_number(dig(where, "latitude")),
        longitude=as_number(dig(where, "longitude")),
    )


def _star_class(rating: Any) -> float | None:
    return as_number(dig(rating, "value")) if dig(rating, "symbol") == "STARS" else None


def _result(result: Any, url: str) -> Link | None:
    basic = dig(result, "basicPropertyData")
    scores = keyed(dig(basic, "reviews") or dig(basic, "reviewScore"))
    place = replace(
        _basic_place(basic),
        place_name=as_text(dig(result, "displayName", "text")),
        stars=_star_class(dig(basic, "starRating")),
        place_rating=as_number(dig(scores, "totalScore") or dig(scores, "score")) or None,
        place_review_count=as_count(scores.get("reviewsCount", scores.get("reviewCount"))),
    )
    site = re.match(r"(https?://[^/]+)?", url)
    country, name = dig(basic, "location", "countryCode"), dig(basic, "pageName")
    return hotel_link(f"{site and site[0]}/hotel/{country}/{name}.html", place) if name else None


def _search_page(document: Document, store: dict[str, Any]) -> Page:
    queries = keyed(dig(store, "ROOT_QUERY", "searchQueries"))
    search = next((queries[key] for key in queries if key.startswith("search(")), None)
    links = [_result(result, document.url) for result in listed(dig(search, "results"))]
    cards = select(document.root, "//*[@data-testid='property-card' or @data-hotelid]")
    for card in cards:
        href = first_text(card, ".//a[contains(@href, '/hotel/')]/@href")
        if link := hotel_link(document.own_link(href)):
            # Without the hotel's number, its page's name is what a table would know it by.
            named = replace(ANY_PLACE, place_id=link.key, place_url=link.url)
            links.append(replace(link, place=completed(shown_place(card, "booking_result"), named)))
    if not cards and search is None:
        # A city's landing page has links but no cards.
        links += [
            hotel_link(document.own_link(href)) for href in select(document.root, "//a/@href")
        ]
    distinct: dict[str, Link] = {}
    for link in filter(None, links):
        distinct.setdefault(link.key, link)
    total = as_count(dig(search, "pagination", "nbResultsTotal"))
    page = Page("search", SOURCE, document.canonical, links=list(distinct.values()), total=total)
    page.next_url = document.link(first_text(document.root, "a.paging-next::attr(href)"))
    if not distinct and total != 0:
        page.doubt = "it lists no hotels"
    return page
