"""Tripadvisor. Every page comes whole over plain HTTP, so no browser is needed."""

from collections.abc import AsyncIterator

from scrapy import Request

from crawler.addresses import other_languages
from crawler.pages.page import Link, Page
from crawler.pages.tripadvisor import LISTING_PATH, PLACE_PATH, at_offset, place_link
from crawler.policy import PageFailed
from crawler.reading import Fetched, PlaceReading
from crawler.spiders.reviews import ReviewSpider

_PLACES_A_PAGE = 30


class TripadvisorSpider(ReviewSpider):
    name = "tripadvisor"

    async def links(self, url: str) -> AsyncIterator[Link]:
        if link := place_link(url):
            yield link
            return
        if not LISTING_PATH.search(url):
            raise PageFailed("it is neither a place's page nor a listing of places")

        # Addresses are built, because a listing's own links may lead where robots.txt forbids.
        async def listing(offset: int) -> Page:
            return self.reader.vet(await self.reader.read(Request(at_offset(url, offset))))

        async for link in self.paged_links(url, await listing(0), listing):
            yield link

    def next_offset(self, offset: int, page: Page) -> int:
        return offset + _PLACES_A_PAGE

    async def collect(self, link: Link, reading: PlaceReading) -> None:
        first = await self.reader.read(Request(link.url))
        place, page = reading.open(first), first.page
        own = place_link(first.response.url) or link

        async def reviews(offset: int) -> Fetched:
            return await self.reader.read(Request(at_offset(own.url, offset)))

        following = PLACE_PATH.search(page.next_url or "")
        step = int(following[3]) if following and following[3] else len(page.reviews)
        elsewhere = other_languages(own.url, page.languages, self.options.languages)
        reading.trail.elsewhere = [] if link.home else elsewhere
        await reading.walk(first, max(step, 1), reviews)
        stated, listed = place.place_review_count or 0, page.total
        if (
            listed is not None
            and stated > listed
            and not (elsewhere or link.home or self.options.languages)
        ):
            self.report(
                f"{place.place_name}: {stated:,} reviews are stated, and this domain lists "
                f"{listed:,}. Collect the others from the site's domain for their language.",
                is_problem=False,
            )
