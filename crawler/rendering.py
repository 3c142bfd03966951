"""Running a page's scripts in a browser.

The browser has no network of its own. The spider fetches whatever it asks for, so robots.txt,
pauses and blocks hold for it too, and a site's check for robots never gets to run.
"""

import asyncio
import logging
import sys
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from scrapy import Request
from scrapy.http import Response

from crawler.browser import NO_BROWSER, find_browser
from crawler.policy import PageFailed, SiteStopped

if TYPE_CHECKING:
    from playwright.sync_api import Page, Route

logger = logging.getLogger(__name__)

Fetch = Callable[[Request], Coroutine[Any, Any, Response]]

_PAGES_BEFORE_A_FRESH_BROWSER = 100
_ATTEMPTS = 4
_PATIENCE = 20
_SECONDS_BETWEEN_NUDGES = 0.5
_MOST_SCRIPTS = 300
_ARGUMENTS = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
_NOT_PASSED_ON = {"user-agent", "cookie", "accept-encoding", "content-length", "host"}


@dataclass(frozen=True)
class Errand:
    """`script` is a JavaScript function, run on the page until the errand is done.

    That is when it returns a text or, given `wanted`, when the page sends such a request.
    """

    script: str
    wanted: Callable[[Request], bool] | None = None


class Renderer:
    """One browser, started when first needed. Playwright lives on a thread of its own."""

    def __init__(self, fetch: Fetch, user_agent: str) -> None:
        self._fetch, self._user_agent = fetch, user_agent
        self._thread = ThreadPoolExecutor(1, "browser")
        self._running = ExitStack()
        self._tab: Page | None = None
        self._scripts: dict[str, Response] = {}
        self.pages = 0
        self.interrupted = False

    async def run(self, page: Response, errand: Errand) -> Request | str | None:
        """The wanted request, unsent, or the script's text. None if neither came."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thread, self._run, page, errand, loop)

    async def close(self) -> None:
        self.interrupted = True
        await asyncio.get_running_loop().run_in_executor(self._thread, self._quit)
        self._thread.shutdown()

    def _run(
        self, page: Response, errand: Errand, loop: asyncio.AbstractEventLoop
    ) -> Request | str | None:
        for _ in range(_ATTEMPTS):
            if self.interrupted:
                raise SiteStopped
            try:
                self._tab = self._tab or self._launch()
                result = _Visit(page, errand, self, loop).carry_out(self._tab)
            except (SiteStopped, PageFailed):
                raise
            except Exception as error:
                # A dead driver raises a bare Exception.
                failure = str(error).partition("\n")[0]
                logger.warning("Restarting the browser after: %s", failure)
                self._quit()
                continue
            self.pages += 1
            if self.pages % _PAGES_BEFORE_A_FRESH_BROWSER == 0:
                self._quit()
            return result
        if not self.pages:
            raise SiteStopped(f"The browser does not start ({failure}). Update or reinstall it.")
        raise PageFailed(f"the browser failed on it ({failure})")

    async def fetched(self, request: Request) -> Response:
        """Scripts are the same for every page, and are fetched once."""
        response = self._scripts.get(request.url) or await self._fetch(request)
        if request.meta["is_script"] and response.status == 200:
            if len(self._scripts) > _MOST_SCRIPTS:
                self._scripts.clear()
            self._scripts[request.url] = response
        return response

    def _launch(self) -> "Page":
        from playwright.sync_api import Error, sync_playwright

        program = find_browser()
        if program is None:
            raise SiteStopped(NO_BROWSER)
        if sys.platform == "win32":
            # Scrapy chose a kind of event loop that cannot start programs. Its own loop exists.
            asyncio.set_event_loop_policy(None)
        chromium = self._running.enter_context(sync_playwright()).chromium
        try:
            browser = chromium.launch(
                executable_path=program, args=_ARGUMENTS, chromium_sandbox=True
            )
        except Error:
            # Containers and the root user cannot have the sandbox.
            browser = chromium.launch(executable_path=program, args=_ARGUMENTS)
        return browser.new_context(
            user_agent=self._user_agent, service_workers="block", accept_downloads=False
        ).new_page()

    def _quit(self) -> None:
        self._tab = None
        with suppress(Exception):
            self._running.close()


class _Visit:
    def __init__(
        self, page: Response, errand: Errand, renderer: Renderer, loop: asyncio.AbstractEventLoop
    ) -> None:
        self.page, self.errand, self.renderer, self.loop = page, errand, renderer, loop
        self.deadline = time.monotonic() + _PATIENCE
        self.result: Request | str | None = None
        self.failure: Exception | None = None

    def carry_out(self, tab: "Page") -> Request | str | None:
        from playwright.sync_api import TimeoutError as TimedOut

        tab.route("**/*", self._serve)
        tab.goto(self.page.url, wait_until="commit")
        nudge = f"() => document.readyState !== 'loading' && (({self.errand.script})() || true)"
        while self.result is None and time.monotonic() < self.deadline:
            if self.renderer.interrupted or isinstance(self.failure, SiteStopped):
                break
            # Unlike evaluate, this gives up on a page that hangs.
            with suppress(TimedOut):
                said = tab.wait_for_function(nudge, timeout=2000, polling=10).json_value()
                self.result = said if isinstance(said, str) else self.result
            until = time.monotonic() + _SECONDS_BETWEEN_NUDGES
            while self.result is None and time.monotonic() < until:
                tab.wait_for_timeout(10)
        tab.goto("about:blank")
        tab.unroute_all(behavior="ignoreErrors")
        if self.result is None and (self.failure or self.renderer.interrupted):
            raise self.failure or SiteStopped()
        return self.result

    def _serve(self, route: "Route") -> None:
        from playwright.sync_api import Error

        response = self._response(route)
        # The tab may be gone by now.
        with suppress(Error):
            if response is None:
                route.abort()
                return
            passed = {
                name: value.decode("latin-1")
                for name in ("content-type", "access-control-allow-origin")
                if (value := response.headers.get(name))
            }
            route.fulfill(status=response.status, headers=passed, body=response.body)

    def _response(self, route: "Route") -> Response | None:
        asked = route.request
        if asked.resource_type == "document":
            return self.page if asked.frame.parent_frame is None else None
        unneeded = asked.resource_type not in ("script", "xhr", "fetch")
        if unneeded or self.result or "/__challenge_" in asked.url:
            return None
        request = Request(
            asked.url,
            method=asked.method,
            body=asked.post_data_buffer,
            headers={
                name: value
                for name, value in asked.headers.items()
                if name not in _NOT_PASSED_ON and not name.startswith("sec-")
            },
            meta={"is_script": asked.resource_type == "script"},
        )
        if self.errand.wanted and self.errand.wanted(request):
            self.result = request
            return None
        started = time.monotonic()
        try:
            return asyncio.run_coroutine_threadsafe(
                self.renderer.fetched(request), self.loop
            ).result()
        except SiteStopped as stop:
            self.failure = stop
        except PageFailed as failure:
            logger.debug("Not fetched for the browser: %s, as %s", request.url, failure)
        finally:
            self.deadline += time.monotonic() - started
        return None
