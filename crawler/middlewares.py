"""Scrapy's side of the crawl policy. Every request passes here, the browser's too."""

import asyncio
import time
from collections import defaultdict
from dataclasses import dataclass
from typing import Self, cast
from urllib.parse import urlsplit

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadCancelledError,
    DownloadConnectionRefusedError,
)
from scrapy.http import Response
from scrapy.robotstxt import RobotParser
from scrapy.utils.misc import load_object

from crawler import policy
from crawler.addresses import site_of
from crawler.pages.blocks import LONGEST_CHALLENGE, block_reason
from crawler.policy import PageFailed, SiteStopped
from crawler.spiders.reviews import ReviewSpider

_KEPT = "What was collected is kept."


class _Middleware:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def spider(self) -> ReviewSpider:
        return cast(ReviewSpider, self.crawler.spider)


class SiteGuard(_Middleware):
    """Links and redirects lead only to the sites that the crawl started from."""

    def process_request(self, request: Request) -> None:
        if site_of(request.url) not in self.spider.sites:
            self.crawler.stats.inc_value("dropped/offsite")
            raise PageFailed(f"it leads to another site, {site_of(request.url)}")


@dataclass
class _Pace:
    next_turn: float = 0
    crawl_delay: float = 0
    failed_in_a_row: int = 0


class Politeness(_Middleware):
    """Spaces requests out, backs off after a failure, and stops a site that refuses."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.paces: dict[str, _Pace] = defaultdict(_Pace)
        self.passing_errors = tuple(map(load_object, crawler.settings.getlist("RETRY_EXCEPTIONS")))
        self.passing_statuses = set(crawler.settings.getlist("RETRY_HTTP_CODES"))
        crawler.signals.connect(self.note_crawl_delay, signals.robots_parsed)

    def note_crawl_delay(self, robotparser: RobotParser, request: Request) -> None:
        pace = self.paces[site_of(request.url)]
        asked = robotparser.crawl_delay(self.crawler.settings["USER_AGENT"]) or 0
        pace.crawl_delay = max(pace.crawl_delay, asked)
        pace.next_turn = max(pace.next_turn, time.monotonic() + asked)

    async def process_request(self, request: Request) -> None:
        pace = self.paces[site_of(request.url)]
        while not self.spider.is_stopped(request.url):
            waiting = pace.next_turn - time.monotonic()
            if waiting <= 0:
                self._rest(request, self._pause(request))
                return
            await asyncio.sleep(min(waiting, 0.2))
        raise SiteStopped

    def process_response(self, request: Request, response: Response) -> Request | Response:
        site, headers = site_of(request.url), response.headers
        self._rest(request, self._pause(request, request.meta.get("download_latency", 0)))
        is_script = request.meta.get("is_script")
        # A server without a robots.txt, or without some script, may well say 403 about it.
        optional = is_script or request.meta.get("is_robotstxt_request")
        status = 200 if optional and response.status in (401, 403) else response.status
        start = "" if is_script else response.body[:LONGEST_CHALLENGE].decode("latin-1")
        if reason := block_reason(start, status, "x-amzn-waf-action" in headers):
            raise self._stop(
                request,
                f"{site} {reason}",
                "Try again another day, or import pages saved from your own browser.",
            )
        if response.status in self.passing_statuses:
            asked = policy.retry_after((headers.get("Retry-After") or b"").decode("latin-1"))
            if asked > policy.LONGEST_WAIT:
                cause = f"{site} asks for a pause of {asked / 60:,.0f} minutes"
                raise self._stop(request, cause, "Repeat the crawl after that.")
            return self._retry(request, f"HTTP {response.status}", asked)
        self.paces[site].failed_in_a_row = 0
        return response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        if isinstance(exception, DownloadCancelledError):
            raise PageFailed("it is too large") from exception
        if "certificate" in str(exception).lower() or "VerificationError" in str(exception):
            cause = f"The certificate of {urlsplit(request.url).hostname} cannot be trusted"
            raise self._stop(request, cause, "Check the address and your network.")
        if isinstance(exception, CannotResolveHostError | DownloadConnectionRefusedError):
            first = request.meta.get("is_robotstxt_request")
            attempts = policy.ATTEMPTS_TO_CONNECT if first else policy.ATTEMPTS
            return self._retry(request, "no connection", attempts=attempts)
        if isinstance(exception, self.passing_errors):
            timed_out = "Timeout" in type(exception).__name__
            return self._retry(request, "no answer in time" if timed_out else "a broken answer")
        return None

    def _pause(self, request: Request, latency: float = 0) -> float:
        crawl_delay = self.paces[site_of(request.url)].crawl_delay
        return policy.pause(request.url, self.spider.options.delay, crawl_delay, latency)

    def _rest(self, request: Request, seconds: float) -> None:
        pace = self.paces[site_of(request.url)]
        pace.next_turn = max(pace.next_turn, time.monotonic() + seconds)

    def _retry(
        self, request: Request, reason: str, asked: float = 0, attempts: int = policy.ATTEMPTS
    ) -> Request:
        site, attempt = site_of(request.url), request.meta.get("attempt", 1)
        self.crawler.stats.inc_value(f"{'retried' if attempt < attempts else 'dropped'}/{reason}")
        if attempt < attempts:
            self._rest(request, max(asked, policy.back_off(attempt, self._pause(request))))
            return request.replace(meta=request.meta | {"attempt": attempt + 1})
        if reason == "HTTP 429":
            cause = f"{site} keeps asking for fewer requests"
            raise self._stop(request, cause, "Try again later, with a longer delay.")
        self.paces[site].failed_in_a_row += 1
        # Rules that cannot be read must be taken to forbid everything.
        unruled = request.meta.get("is_robotstxt_request")
        if unruled or self.paces[site].failed_in_a_row >= policy.FAILED_PAGES_IN_A_ROW:
            cause = f"{site} cannot be reached ({reason})"
            raise self._stop(request, cause, "Check the address and your network, and try again.")
        raise PageFailed(f"{attempts} attempts brought {reason}")

    def _stop(self, request: Request, cause: str, advice: str) -> SiteStopped:
        self.spider.stop_site(request.url, f"{cause}, so the crawl of it stopped. {_KEPT} {advice}")
        return SiteStopped()
