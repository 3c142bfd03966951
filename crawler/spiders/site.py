"""Any other site, by its profile or its schema.org markup. Its pages are linked one to the next."""

from collections.abc import AsyncIterator
from itertools import pairwise

from scrapy import Request

from crawler.pages.page import Link, Page
from crawler.pages.parsing import parse_page
from crawler.pages.profiles import profile_for
from crawler.reading import Fetched, PlaceReading
from crawler.rendering import Errand
from crawler.spiders.reviews import ReviewSpider

# The page's markup, once it has stayed the same for two looks.
_SETTLED_MARKUP = Errand(
    """() => {
        const markup = document.documentElement.outerHTML;
        window.looks = markup === window.lastMarkup ? window.looks + 1 : 0;
        window.lastMarkup = markup;
        return window.looks >= 2 && markup;
    }"""
)


class SiteSpider(ReviewSpider):
    name = "site"

    async def links(self, url: str) -> AsyncIterator[Link]:
        profile = profile_for(url, self.reader.profiles)
        if (
            not (profile and profile.listing)
            or (page := (await self._read(url)).page).kind != "search"
        ):
            yield Link(url.split("/", 3)[-1], url)
            return

        async def following(offset: int) -> Page:
            nonlocal page
            page = self.reader.vet(await self._read(page.next_url or url))
            return page

        async for link in self.paged_links(url, page, following):
            yield Link(link.url.split("/", 3)[-1], link.url)

    async def collect(self, link: Link, reading: PlaceReading) -> None:
        first = await self._read(link.url)
        stated = reading.open(first).place_review_count
        step, urls = max(len(first.page.reviews), 1), reading.trail.page_urls
        urls[:1] = [link.url]

        def noted(fetched: Fetched, number: int) -> Fetched:
            page = fetched.page
            page.total = stated
            if page.next_url in urls[: number + 1]:
                page.next_url = None
            if urls[number + 1 : number + 2] != [page.next_url]:
                urls[number + 1 :] = [page.next_url] if page.next_url else []
            return fetched

        async def reviews(offset: int) -> Fetched:
            while True:
                number = min(offset // step, len(urls) - 1)
                fetched = noted(await self._read(urls[number]), number)
                if number == offset // step:
                    return fetched
                if number + 1 == len(urls):
                    fetched.page = Page("reviews", total=stated)
                    return fetched

        days = [review.review_date for review in first.page.reviews if review.review_date]
        ordered = len(set(days)) > 1 and all(new >= old for new, old in pairwise(days))
        await reading.walk(noted(first, 0), step, reviews, ordered=ordered)

    async def _read(self, url: str) -> Fetched:
        fetched = await self.reader.read(Request(url))
        profile = profile_for(url, self.reader.profiles)
        if profile and profile.browser:
            markup = await self.renderer.run(fetched.response, _SETTLED_MARKUP)
            if isinstance(markup, str):
                fetched.text = markup
                fetched.page = parse_page(markup, fetched.response.url, self.reader.profiles)
        return fetched
