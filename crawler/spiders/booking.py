"""Booking.com. Its lists come from requests that only its own scripts can compose.

So a browser opens the list, and the spider repeats the page's request for each further part.
"""

import json
import time
from collections.abc import AsyncIterator
from typing import Any

from scrapy import Request

from crawler.pages.booking import LISTING_PATH, hotel_link
from crawler.pages.page import Link, Page
from crawler.pages.values import as_count, loaded, objects
from crawler.policy import PageFailed, SiteStopped
from crawler.reading import Fetched, PlaceReading
from crawler.rendering import Errand
from crawler.spiders.reviews import ReviewSpider

_REVIEWS_A_PAGE = 10


def _paging(query: Any, key: str) -> dict[str, Any] | None:
    return next((item for item in objects(query) if key in item), None)


def _asks_for(operation: bytes, key: str, request: Request) -> bool:
    return operation in request.body and _paging(loaded(request.body.decode()), key) is not None


def _with(request: Request, key: str, **values: object) -> Request:
    """The page's request, with other values beside `key`."""
    query = json.loads(request.body)
    paging = _paging(query, key) or {}
    paging.update(values)
    if "languages" in (paging.get("filters") or {}):
        paging["filters"]["languages"] = []
    return request.replace(body=json.dumps(query))


_OPEN_THE_REVIEWS = Errand(
    """() => ['fr-read-all-reviews', 'review-score-read-all', 'read-all-actionable']
        .map(name => document.querySelector(`[data-testid=${name}]`)).find(Boolean)?.click()""",
    lambda request: _asks_for(b"ReviewList", "skip", request),
)
_SCROLL_FOR_MORE = Errand(
    "() => window.scrollTo(0, window.scrollY ? 0 : document.body.scrollHeight)",
    lambda request: _asks_for(b"FullSearch", "offset", request),
)


class BookingSpider(ReviewSpider):
    name = "booking"

    async def links(self, url: str) -> AsyncIterator[Link]:
        if link := hotel_link(url):
            yield link
            return
        if not LISTING_PATH.search(url):
            raise PageFailed("it is neither a hotel's page nor a search")
        first = await self.reader.read(Request(url))
        page = self.reader.vet(first)
        # A search with few results is padded with places nearby.
        page.links = page.links[: page.total]
        latest, request = page, None

        async def results(offset: int) -> Page:
            nonlocal latest, request
            if latest.next_url:
                latest = self.reader.vet(await self.reader.read(Request(latest.next_url)))
                return latest
            request = request or await self.renderer.run(first.response, _SCROLL_FOR_MORE)
            if not isinstance(request, Request):
                return Page("search")
            asked = _with(request, "offset", offset=offset)
            return self.reader.vet(await self.reader.read(asked, (url, offset)))

        async for link in self.paged_links(url, page, results):
            yield link

    async def collect(self, link: Link, reading: PlaceReading) -> None:
        hotel = await self.reader.read(Request(link.url))
        place = reading.open(hotel)
        if place.place_review_count == 0:
            reading.trail.finished_at = time.time()
            self.outbox.note(reading.trail)
            return
        request = await self.renderer.run(hotel.response, _OPEN_THE_REVIEWS)
        if not isinstance(request, Request):
            hotel.page.doubt, hotel.page.reviews = "the list of reviews does not open", []
            self.reader.vet(hotel, place)
            return
        step = as_count((_paging(json.loads(request.body), "skip") or {}).get("limit"))

        async def reviews(offset: int) -> Fetched:
            asked = _with(request, "skip", skip=offset, sorter="NEWEST_FIRST")
            fetched = await self.reader.read(asked, (link.key, offset))
            page = fetched.page
            if len(page.reviews) == (step or _REVIEWS_A_PAGE):
                # The list can go on past its stated length.
                page.next_url = request.url
            if not (offset or page.reviews) and page.total != 0:
                page.doubt = page.doubt or "the list of reviews is empty"
            return fetched

        first = await reviews(0)
        if first.page.total == 0 and (place.place_review_count or hotel.page.reviews):
            raise SiteStopped(
                f"{reading.site} gave an empty list for {place.place_name}, which has reviews. "
                "That is its way of refusing, so the crawl of it stopped. What was collected is "
                "kept. Try again another day, or import pages saved from your own browser."
            )
        await reading.walk(first, step or _REVIEWS_A_PAGE, reviews)
