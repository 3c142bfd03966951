"""Tripadvisor: listings, the pages of hotels, restaurants and attractions, and review lists."""

import re
from dataclasses import replace
from typing import Any

from crawler.pages import schema_org
from crawler.pages.cards import shown_place, site_cards
from crawler.pages.document import Document, first_text, select
from crawler.pages.page import Link, Page, completed
from crawler.pages.tripadvisor_data import embedded_results, is_review_list, read_list
from crawler.pages.values import (
    as_count,
    as_number,
    as_scores,
    as_text,
    dig,
    keyed,
    listed,
    objects,
)
from db.records import Place

SOURCE = "tripadvisor"
PLACE_PATH = re.compile(
    r"/(Hotel|Restaurant|Attraction)_Review-g\d+-d(\d+)(?:-Reviews)?(?:-or(\d+))?"
)
LISTING_PATH = re.compile(r"/(?:Hotels|Restaurants|Attractions)-g\d+(?:-Activities)?(?:-oa(\d+))?")
MARKS = re.compile(r"urqlSsrData|__WEB_CONTEXT__|/ShowUserReviews-g|HR_CC_CARD|reviewSelector")
_KINDS = {"ACCOMMODATION": "hotel", "EATERY": "restaurant"}
HOTEL_QUESTIONS = {
    11: "rooms",
    12: "value",
    13: "service",
    14: "cleanliness",
    47: "location",
    190: "sleep_quality",
}
_NEXT = "//a[@data-smoke-attr='pagination-next-arrow' or contains(@class, 'nav next')]/@href"
_LISTED = (
    "//*[@data-automation='restaurantCard' or @data-automation='hotel-card-title'"
    " or contains(@data-test, '_list_item') or @data-automation='cardWrapper']"
)


def parse_html(document: Document) -> Page:
    results = embedded_results(document)
    if LISTING_PATH.search(document.url):
        return _listing(document, results)
    review_list = _review_list(results)
    embedded, doubt = read_list(review_list)
    reviews, card_doubt = site_cards(document, SOURCE, embedded)
    location = _location(results)
    place = _place(document, results, location)
    page = Page("place", SOURCE, document.canonical, place, reviews, doubt=doubt or card_doubt)
    page.total = as_count(dig(review_list, "totalCount"))
    page.next_url = document.link(first_text(document.root, _NEXT))
    page.languages = keyed(dig(location, "reviewAggregations", "languageCounts"))
    if not place.place_name:
        page.kind, page.place = (
            "reviews",
            _linked_place(document) or (place if place.place_id else None),
        )
    if not reviews and (place.place_review_count if page.total is None else page.total) != 0:
        page.doubt = page.doubt or "it should hold reviews and shows none"
    return page


def parse_answer(data: Any) -> Page | None:
    """A GraphQL answer with a review list. None for anything else."""
    answers = [answer["data"] for answer in listed(data) if dig(answer, "data")]
    review_list = _review_list(answers)
    if review_list is None:
        return None
    reviews, doubt = read_list(review_list)
    location = dig(review_list, "reviews", 0, "location")
    place = _located(location) if location else None
    total = as_count(dig(review_list, "totalCount"))
    return Page("reviews", SOURCE, place=place, reviews=reviews, total=total, doubt=doubt)


def place_link(url: str | None, place: Place | None = None) -> Link | None:
    """The link to the first review page of the place at `url`."""
    found = PLACE_PATH.search(url or "")
    return Link(found[2], at_offset(found.string, 0), place) if found else None


def at_offset(url: str, offset: int) -> str:
    """The address of the page that starts at `offset`, in a place's reviews or in a listing."""
    if found := PLACE_PATH.search(url):
        rest = re.split("[?#]", url[found.end() :])[0]
        return f"{url[: found.end(2)]}-Reviews{f'-or{offset}' if offset else ''}{rest}"
    found = LISTING_PATH.search(url)
    assert found, url
    start = url[: found.start(1) - len("-oa")] if found[1] else url[: found.end()]
    return f"{start}{f'-oa{offset}' if offset else ''}{url[found.end() :]}"


def _review_list(results: list[Any]) -> Any:
    usual = (dig(result, "locations", 0, "reviewListPage") for result in results)
    return next(filter(None, usual), None) or next(filter(is_review_list, objects(results)), None)


def _location(results: list[Any]) -> dict[str, Any]:
    """The facts about the page's place, which are spread over many answers."""
    merged: dict[str, Any] = {}
    for result in results:
        fragment = dig(result, "locations", 0)
        if isinstance(fragment, dict):
            hotel = keyed(merged.get("hotel")) | keyed(dig(fragment, "detail", "hotel"))
            merged |= {key: value for key, value in fragment.items() if merged.get(key) is None}
            merged["hotel"] = hotel
    return merged


def _located(location: Any) -> Place:
    kind = as_text(dig(location, "placeType"))
    return Place(
        source=SOURCE,
        place_id=as_text(dig(location, "locationId")),
        place_kind=kind and _KINDS.get(kind, kind.lower()),
        place_name=as_text(dig(location, "name")),
        latitude=as_number(dig(location, "latitude")),
        longitude=as_number(dig(location, "longitude")),
        place_rating=as_number(dig(location, "reviewSummary", "rating")) or None,
        place_review_count=as_count(dig(location, "reviewSummary", "count")),
        stars=as_number(dig(location, "hotel", "providerStarRating")) or None,
        place_scores=as_scores(
            (
                HOTEL_QUESTIONS.get(as_count(dig(average, "questionId")) or 0),
                dig(average, "avgRating"),
            )
            for average in listed(dig(location, "hotel", "reviewSubratingAvgs"))
        ),
    )


def _place(document: Document, results: list[Any], location: dict[str, Any]) -> Place:
    place = replace(_located(location), place_url=document.canonical)
    for result in results:
        if eatery := dig(result, "RestaurantPresentation_searchRestaurantsById", "restaurants", 0):
            place = completed(place, _restaurant(eatery))
    place = completed(place, schema_org.stated_place(document))
    for item in objects(dig(results, max(len(results) - 1, 0), "redux")):
        if "address_obj" in item or "ratingQuestions" in item:
            place = completed(place, _older_restaurant(item))
    if found := PLACE_PATH.search(document.url):
        place_id = place.place_id if "locationId" in location else found[2]
        place = replace(place, place_id=place_id, place_kind=place.place_kind or found[1].lower())
    if not location and (place.place_id or "reviewSelector" in document.text):
        place = completed(place, shown_place(document.root, "tripadvisor_place"))
    return place


def _restaurant(restaurant: Any) -> Place:
    items = listed(dig(restaurant, "cuisines", "items"))
    cuisines = [name for item in items if (name := as_text(dig(item, "tag", "localizedName")))]
    return Place(
        cuisines=cuisines or None,
        place_scores=as_scores(keyed(dig(restaurant, "sub_ratings")).items()),
    )


def _older_restaurant(item: dict[str, Any]) -> Place:
    cuisines = [
        name for entry in listed(item.get("cuisine")) if (name := as_text(dig(entry, "name")))
    ]
    return Place(
        city=as_text(dig(item, "address_obj", "city")),
        latitude=as_number(item.get("latitude")),
        longitude=as_number(item.get("longitude")),
        cuisines=cuisines or None,
        place_scores=as_scores(
            (dig(question, "name"), (as_number(dig(question, "rating")) or 0) / 10)
            for question in listed(item.get("ratingQuestions"))
        ),
    )


def _linked_place(document: Document) -> Place | None:
    """The place that the links of a bare list of reviews name."""
    found = re.search(r"/ShowUserReviews-g\d+-d(\d+)-r\d+-(\w+)", document.text)
    if not found:
        return None
    return Place(source=SOURCE, place_id=found[1], place_name=found[2].replace("_", " "))


def _listing(document: Document, results: list[Any]) -> Page:
    # The page links to many more places than it lists, so only its list and cards count.
    found: list[tuple[Any, Place]] = [
        (dig(entry, "item", "url"), schema_org.place_from(dig(entry, "item")))
        for item in document.linked_data
        if schema_org.type_of(item) == "ItemList"
        for entry in listed(item.get("itemListElement"))
    ]
    for result in results:
        restaurants = listed(dig(result, "response", "restaurants"))
        found += [(dig(entry, "detailPageRoute", "url"), _located(entry)) for entry in restaurants]
    for card in select(document.root, _LISTED):
        path = "(ancestor::a | descendant-or-self::a)[contains(@href, '_Review-')]/@href"
        found.append((first_text(card, path), shown_place(card, "tripadvisor_result")))
    links: dict[str, Link] = {}
    for href, place in found:
        # robots.txt forbids the HotelHighlight address of a hotel, and allows its own page.
        own = (as_text(href) or "").replace("/HotelHighlight-", "/Hotel_Review-")
        if link := place_link(document.own_link(own)):
            kind = link.url.rpartition("/")[2].partition("_")[0].lower()
            known = replace(place, source=SOURCE, place_id=link.key, place_kind=kind)
            links.setdefault(link.key, replace(link, place=known))
    page = Page("search", SOURCE, document.canonical, links=list(links.values()))
    page.total = as_count(first_text(document.root, "//*[@data-automation='resultsTotal']"))
    page.next_url = document.link(first_text(document.root, _NEXT))
    if not links and page.total != 0:
        page.doubt = "it lists no places"
    return page
