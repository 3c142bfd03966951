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
from crawler.pages.page import Link, Page
from crawler.pages.parsing import parse_page
from crawler.pages.profiles import Profile
from crawler.policy import PageFailed, SiteStopped
from crawler.walk import Walk
from db.records import Observation, Place, Review

if TYPE_CHECKING:
    from crawler.spiders.reviews import ReviewSpider

_UNREADABLE_PAGES_BEFORE_STOPPING = 10
_MOST_PAGES_KEPT = 200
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
        self._doubtful, self._unreadable = Counter[str](), Counter[str]()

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
        self._doubtful[site] += 1
        if self._doubtful[site] > _MOST_PAGES_KEPT:
            advice = "Only the first are kept, so after an update collect the rest with --again."
        else:
            self.kept.keep(fetched.name, url, fetched.text, place, empty)
            advice = (
                f"They are kept in {self.kept.folder}. After an update of Guestlens or of the "
                "site's profile, run: guestlens collect --reparse"
            )
        self.spider.report(f"{site} may have changed its layout: on some pages {doubt}. {advice}")
        if page.reviews or page.links:
            return page
        self._unreadable[site] += 1
        if self._unreadable[site] >= _UNREADABLE_PAGES_BEFORE_STOPPING:
            raise SiteStopped(f"The crawl of {site} stopped, as too many pages could not be read.")
        raise PageFailed(doubt)


class PlaceReading:
    """The reading of one place's reviews."""

    def __init__(self, reader: Reader, trail: Trail, link: Link) -> None:
        self.reader, self.trail, self.link = reader, trail, link
        self.spider, self.site = reader.spider, site_of(trail.url)

    def open(self, fetched: Fetched) -> Place:
        """Take the place's facts from its page."""
        page = fetched.page
        if page.place is None or not (page.place.place_name or page.reviews):
            page.doubt, page.reviews = page.doubt or "no place is named", []
            self.reader.vet(fetched)
        assert page.place
        self.place, self.name, self.trail.source = page.place, page.place.place_name, page.source
        if self.link.home:
            # Another language has other names for the city and the cuisines.
            self.place = Place(source=page.source, place_id=page.place.place_id)
        self.spider.outbox.add(self.site, [Observation(self.place)])
        return page.place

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
                f"{self.name}: the site states {trail.stated:,} reviews and showed "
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
