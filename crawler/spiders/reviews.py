"""What every spider does: find places, have their reviews read, and say what went wrong."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from scrapy import Request, Spider
from scrapy.exceptions import CloseSpider, IgnoreRequest
from scrapy.http import Response

from crawler import addresses
from crawler.changes import KeptPages
from crawler.journal import Journal, digest
from crawler.options import DEMO_OPTIONS, CrawlOptions
from crawler.outbox import Outbox
from crawler.pages.page import Link, Page
from crawler.pages.profiles import load_profiles
from crawler.policy import PageFailed, SiteStopped, pause
from crawler.reading import PlaceReading, Reader
from crawler.rendering import Renderer
from crawler.status import Status
from db.errors import GuestlensError
from db.inbox import new_id
from db.workspace import Workspace, default_folder

if TYPE_CHECKING:
    from crawler.demo.server import DemoSites

_SECONDS_BETWEEN_BATCHES = 1.5
_SECONDS_BETWEEN_LOOKS_AT_THE_QUEUE = 0.05
_PLACES_AT_ONCE_WITHOUT_DELAY = 4
_PASSES_OVER_A_LISTING = 4
_MOST_MESSAGES = 100
_REFUSALS = {"robots.txt": "robots.txt forbids it", "DOWNLOAD_MAXSIZE": "it is too large"}


class ReviewSpider(Spider):
    """Takes `urls`, `workspace`, and the fields of `CrawlOptions`, as `-a name=value`.

    With no `urls` it crawls its demo site. A subclass says how its site lists places and reviews.
    Spiders that run side by side share `status`, and `queue`: all their addresses, in order.
    """

    def __init__(
        self,
        urls: str | Iterable[str] = (),
        workspace: str | None = None,
        status: Status | None = None,
        run_id: str | None = None,
        queue: list[str] | None = None,
        **arguments: str,
    ) -> None:
        super().__init__()
        self.status, self.run_id = status or Status(), run_id or new_id()
        self._targets = [urls] if isinstance(urls, str) else list(urls)
        self._queue = [] if queue is None else queue
        self._folder = workspace or os.environ.get("GUESTLENS_WORKSPACE")
        # Scrapyd adds arguments of its own, which start with an underscore.
        self._arguments = {name: text for name, text in arguments.items() if name[0] != "_"}
        self._stopped_sites: set[str] = set()
        self._chosen: set[tuple[str, str]] = set()
        self._demo: DemoSites | None = None
        self._work: asyncio.Task[None] | None = None

    def links(self, url: str) -> AsyncIterator[Link]:
        """The places at a start address."""
        raise NotImplementedError

    async def collect(self, link: Link, reading: PlaceReading) -> None:
        """Read the reviews of one place."""
        raise NotImplementedError

    async def start(self) -> AsyncIterator[Any]:
        try:
            urls = self._prepare()
            self._work = asyncio.create_task(self._crawl(urls))
            exports = self.settings.getdict("FEEDS") or self.settings.getdict("ITEM_PIPELINES")
            while True:
                finished, _ = await asyncio.wait([self._work], timeout=_SECONDS_BETWEEN_BATCHES)
                for rows in self.outbox.flush():
                    for row in rows.to_pylist(maps_as_pydicts="lossy") if exports else ():
                        yield row
                if finished:
                    self._work.result()
                    break
        except GuestlensError as error:
            self.report(str(error))
        except Exception:
            self.report("The crawl failed on a fault in Guestlens. Its log has the details.")
            raise
        finally:
            self._leave_queue(self._targets)
            if self._work and self._work.cancel():
                self.status.stopped = self.renderer.interrupted = True
        if self.status.problems:
            raise CloseSpider("incomplete", error=True)

    async def closed(self, reason: str) -> None:
        if self._work:
            self._work.cancel()
            try:
                self.outbox.flush()
            except GuestlensError as error:
                self.report(str(error))
            await self.renderer.close()
        if self._demo:
            self._demo.close()
        self.logger.info("Collected %s.", self.status.summary())

    async def fetch(self, request: Request) -> Response:
        request.meta["download_timeout"] = self.options.timeout
        try:
            return await self.crawler.engine.download_async(request)
        except IgnoreRequest as refusal:
            causes = (cause for words, cause in _REFUSALS.items() if words in str(refusal))
            raise PageFailed(next(causes, str(refusal))) from refusal

    def is_stopped(self, url: str) -> bool:
        return self.status.stopped or addresses.site_of(url) in self._stopped_sites

    def stop_site(self, url: str, message: str) -> None:
        if message and not self.is_stopped(url):
            self.report(message)
        self._stopped_sites.add(addresses.site_of(url))

    def report(self, message: str, *, is_problem: bool = True) -> None:
        (self.logger.error if is_problem else self.logger.info)(message)
        said = self.status.problems if is_problem else self.status.messages
        if message not in said and len(said) <= _MOST_MESSAGES:
            said.append(message if len(said) < _MOST_MESSAGES else "The crawl's log has more.")

    async def paged_links(
        self, url: str, first: Page, fetch: Callable[[int], Awaitable[Page]]
    ) -> AsyncIterator[Link]:
        """The places of a listing. It is read again while its order shifts and some are missing."""
        found: set[str] = set()
        total, page = first.total, first
        for _ in range(_PASSES_OVER_A_LISTING):
            offset, passed, shifted = 0, set[str](), False
            while fresh := [link for link in page.links if link.key not in passed]:
                shifted |= len(fresh) < len(page.links)
                passed.update(link.key for link in fresh)
                for link in fresh:
                    if link.key not in found:
                        found.add(link.key)
                        yield link
                offset = self.next_offset(offset, page)
                if not page.next_url and offset >= (total or 0):
                    break
                page = await fetch(offset)
            if len(found) >= (total or 0) or not shifted:
                break
            page = await fetch(0)
        if total and len(found) < total:
            self.report(
                f"{url} states {total:,} places and showed {len(found):,}. "
                "Collect the rest from narrower listings, such as one for each district."
            )
        elif not found:
            self.report(f"{url} lists no places. Check the address or the destination's name.")

    def next_offset(self, offset: int, page: Page) -> int:
        return offset + len(page.links)

    def _prepare(self) -> list[str]:
        self.options = CrawlOptions.from_arguments(self._arguments)
        if not self._targets and self.name != "site":
            from crawler.demo.server import DemoSites

            self.logger.info("No urls were given, so the demo site of invented places is crawled.")
            self._demo = DemoSites()
            self._targets = self._demo.start_urls(self.name)
            self._folder = self._folder or str(default_folder("demo"))
            self.options = CrawlOptions.from_arguments(
                DEMO_OPTIONS.as_arguments() | self._arguments
            )
        urls = addresses.start_urls(self._targets, self.options.booking_address)
        if not urls:
            raise GuestlensError("There is nothing to crawl. Give an address with -a urls=URL.")
        workspace = Workspace(self._folder, patience=10)
        workspace.create_folders()
        self.logger.info("Reviews go to the inbox of %s.", workspace.folder)
        self.sites = addresses.reachable_sites(urls)
        self.journal = Journal(workspace)
        self.outbox = Outbox(self.journal, self.run_id)
        self.renderer = Renderer(self.fetch, self.settings["USER_AGENT"])
        kept = KeptPages(self.journal.folder / "kept")
        self.reader = Reader(self, kept, load_profiles(workspace.profiles))
        return urls

    async def _crawl(self, urls: list[str]) -> None:
        # A crawl that is repeated at another pace is still the same crawl.
        asked = replace(self.options, delay=0, timeout=1, booking_address="")
        crawl = digest(self.name, sorted(map(addresses.without_local_port, urls)), asked)
        self.began = self.journal.begin(crawl)
        paced = any(pause(url, self.options.delay) for url in urls)
        turns = asyncio.Semaphore(1 if paced else _PLACES_AT_ONCE_WITHOUT_DELAY)
        async with asyncio.TaskGroup() as tasks:

            async def follow(url: str) -> None:
                async for link in self.links(url):
                    if self._choose(link):
                        await turns.acquire()
                        task = tasks.create_task(self.guarded(link.url, self.visit(link)))
                        task.add_done_callback(lambda _: turns.release())
                    if self.is_stopped(url) or self._has_enough_places():
                        return

            for url in urls:
                # A limit goes to the first places, whichever site is quicker to list its own.
                while self.options.max_places and url in self._queue[1:]:
                    await asyncio.sleep(_SECONDS_BETWEEN_LOOKS_AT_THE_QUEUE)
                if not self._has_enough_places():
                    await self.guarded(url, follow(url))
                self._leave_queue([url])
        if not self._stopped_sites:
            self.journal.end(crawl)

    def _leave_queue(self, urls: list[str]) -> None:
        self._queue[:] = [url for url in self._queue if url not in urls]

    def _has_enough_places(self) -> bool:
        return self.status.places >= (self.options.max_places or float("inf"))

    def _choose(self, link: Link) -> bool:
        key = (addresses.site_of(link.url), link.key)
        if key in self._chosen or self._has_enough_places():
            return False
        self._chosen.add(key)
        self.status.places += 1
        return True

    async def visit(self, link: Link) -> None:
        place = (addresses.without_local_port(link.url).split("/")[2], link.key)
        trail = self.journal.trail(place, link.home or link.url, self.options.selection)
        resumed_past = (trail.finished_at or 0) > self.began
        if not resumed_past and (trail.has_gap or not self.options.gaps_only):
            trail.finished_at = None
            self.outbox.note(trail)
            await self.collect(link, PlaceReading(self.reader, trail, link))
        for url in trail.elsewhere:
            await self.guarded(url, self.visit(Link(link.key, url, home=link.url)))

    async def guarded(self, url: str, work: Coroutine[Any, Any, None]) -> None:
        """One page's failure ends only the work on that place or listing."""
        try:
            await work
        except SiteStopped as stop:
            self.stop_site(url, str(stop))
        except PageFailed as failure:
            self.report(f"{url} was not read in full: {failure}.")
        except Exception:
            self.logger.exception("Failed on %s", url)
            self.report(f"{url} was not read in full, for a reason that the crawl's log gives.")
