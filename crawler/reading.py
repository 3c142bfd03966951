"""Between a spider and the parsers: a page is either understood, or reported and kept."""

from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.http import Response

from crawler import changes
from crawler.addresses import site_of, without_local_port
from crawler.journal import Trail, digest
from crawler.pages.document import decoded
from crawler.pages.page import Page
from crawler.pages.parsing import parse_page
from crawler.pages.profiles import Profile
from crawler.policy import PageFailed, SiteStopped
from crawler.walk import Walk
from db.records import Observation, Place, Review

if TYPE_CHECKING:
    from crawler.spiders.reviews import ReviewSpider

_DOUBTFUL_PAGES_BEFORE_STOPPING = 20
_LOOKS_AT_A_DOUBTFUL_PAGE = 3


@dataclass
class Fetched:
    name: str
    response: Response
    text: str
    page: Page


def text_of(response: Response) -> str:
    return decoded(response.body, (response.headers.get("Content-Type") or b"").decode("latin-1"))


class Reader:
    def __init__(
        self, spider: "ReviewSpider", kept: changes.KeptPages, profiles: list[Profile]
    ) -> None:
        self.spider, self.kept, self.profiles = spider, kept, profiles
        self.tallies: dict[str, dict[str, int]] = defaultdict(dict)
        self._doubts: Counter[str] = Counter()

    async def read(self, request: Request, name: object = None) -> Fetched:
        """Fetch and parse. `name` identifies the page where its address does not."""
        for _ in range(_LOOKS_AT_A_DOUBTFUL_PAGE):
            response = await self.spider.fetch(request.copy())
            self.spider.status.pages += 1
            text = text_of(response)
            page = parse_page(text, response.url, self.profiles)
            if response.status in (404, 410) or page.kind == "not_found":
                raise PageFailed("the site has no such page")
            if response.status != 200:
                raise PageFailed(f"the site answered HTTP {response.status}")
            # A body can be cut short on its way without any sign of that in the headers.
            is_whole = text.rstrip().endswith(("}", "]")) or "</html>" in text[-2000:].lower()
            if is_whole or (page.doubt is None and page.source not in ("booking", "tripadvisor")):
                break
        return Fetched(digest(name or without_local_port(request.url)), response, text, page)

    def vet(self, fetched: Fetched, place: Place | None = None, empty: str | None = None) -> Page:
        """Report and keep a page that is in doubt. One that gave nothing is a failure."""
        page, url = fetched.page, fetched.response.url
        doubt = page.doubt or (empty and f"every review's {empty} is suddenly empty")
        if not doubt:
            self.kept.discard(fetched.name)
            return page
        site = site_of(url)
        self.kept.keep(fetched.name, url, fetched.text, place, empty)
        self.spider.report(
            f"{site} may have changed its layout: on some pages {doubt}. They are kept in "
            f"{self.kept.folder}. After an update of Guestlens or of the site's profile, "
            "run: guestlens collect --reparse"
        )
        self._doubts[site] += 1
        if self._doubts[site] >= _DOUBTFUL_PAGES_BEFORE_STOPPING:
            raise SiteStopped(f"The crawl of {site} stopped, as too many pages could not be read.")
        if not (page.reviews or page.links):
            raise PageFailed(doubt)
        return page


class PlaceReading:
    """The reading of one place's reviews."""

    def __init__(self, reader: Reader, trail: Trail) -> None:
        self.reader, self.trail = reader, trail
        self.spider, self.site = reader.spider, site_of(trail.url)

    def open(self, fetched: Fetched) -> Place:
        """Take the place's facts from its page."""
        page = fetched.page
        if page.place is None or not (page.place.place_name or page.reviews):
            page.doubt, page.reviews = page.doubt or "no place is named", []
            self.reader.vet(fetched)
        assert page.place
        self.place, self.trail.source = page.place, page.source
        self.spider.outbox.add(self.site, [Observation(self.place)])
        return self.place

    async def walk(
        self,
        first: Fetched,
        step: int,
        fetch: Callable[[int], Awaitable[Fetched]],
        *,
        ordered: bool = True,
    ) -> None:
        async def page_at(offset: int) -> Page:
            return self._vetted(await fetch(offset), offset)

        trail, options = self.trail, self.spider.options
        try:
            await Walk(
                trail, options, self._vetted(first, 0), step, page_at, self.keep, ordered
            ).run()
        finally:
            self.spider.outbox.note(trail)
        if trail.slack > 0 and trail.stated:
            self.spider.report(
                f"{self.place.place_name}: the site states {trail.stated:,} reviews and showed "
                f"{trail.stated - trail.slack:,}. To look again, run: guestlens collect --gaps",
                is_problem=False,
            )

    def keep(self, reviews: list[Review], new: int) -> None:
        self.spider.outbox.add(self.site, [Observation(self.place, review) for review in reviews])
        self.spider.outbox.note(self.trail)
        self.spider.status.reviews += new

    def _vetted(self, fetched: Fetched, offset: int) -> Page:
        page = fetched.page
        if not page.reviews and offset and page.total is not None and offset >= page.total:
            return Page("reviews", total=page.total)
        tallies = (self.trail.filled, self.reader.tallies[self.site])
        empty = changes.gone_empty(page.reviews, tallies[0], changes.OF_A_PLACE)
        empty = empty or changes.gone_empty(page.reviews, tallies[1], changes.OF_A_SITE)
        for tally in () if empty or page.doubt else tallies:
            changes.add_to(tally, page.reviews)
        return self.reader.vet(fetched, self.place, empty)
