"""Reading one place's list of reviews: all of it, and nothing twice.

The list is newest first, and may move between two requests. The walk skips what the trail has
seen, then compares its count with the stated one, and reads the list again while they differ and
the list will not hold still.
"""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from crawler.journal import Trail, review_key
from crawler.options import CrawlOptions
from crawler.pages.page import Page
from crawler.policy import PageFailed
from db.records import Review

_MOST_PASSES = 8
_SECOND_LOOKS_AT_A_SHRUNKEN_LIST = 2


@dataclass
class Walk:
    """`fetch` gives the page at an offset, a multiple of `step`. `first` is the page at 0.

    `keep` takes each page's wanted reviews, and how many of them are new, before they are noted
    in the trail. A list that is not `ordered` by date is always read whole.
    """

    trail: Trail
    options: CrawlOptions
    first: Page
    step: int
    fetch: Callable[[int], Awaitable[Page]]
    keep: Callable[[list[Review], int], None]
    ordered: bool = True

    async def run(self) -> None:
        trail = self.trail
        trail.finished_at = None
        if self.options.gaps_only:
            trail.slack = min(trail.slack, 0)
        self._known, self._given = set(trail.seen()), set[str]()
        self._longest, self._total, self._steady = 0, trail.stated or 0, True
        # How far the list was seen to go on past its stated length.
        self._reached = 0
        page = await self._page(0, self.first)
        for number in range(_MOST_PASSES):
            trail.stretches.insert(0, {})
            self._steady, self._skipped, before = True, False, len(self._known)
            whole = await self._pass(page, is_first=not number)
            if whole:
                trail.stretches, trail.ends = [trail.seen()], True
            if self._is_complete(before) if whole else self._steady:
                if whole and trail.stated is not None:
                    trail.slack = trail.stated - len(self._known)
                trail.finished_at, trail.rereading = time.time(), False
                return
            trail.rereading = trail.ends
            page = await self._page(0)
        raise PageFailed("its list of reviews kept changing")

    def _is_complete(self, known_before: int) -> bool:
        """Whether a pass that reached the end of the list leaves nothing to look for."""
        if self._skipped:
            return not self._missing()
        if known_before < len(self._known) < self._reached:
            return False
        if self._steady:
            self.trail.stated = self.trail.stated and self._total
            return True
        length = max(self._longest, self._reached)
        return self._adds_up() or known_before == len(self._known) >= length

    def _adds_up(self) -> bool:
        """The count proves nothing in a list that is longer than it states."""
        return not (self._missing() or self._reached)

    def _missing(self) -> bool:
        return len(self._known) < max(self._longest - self.trail.slack, self._reached)

    async def _pass(self, page: Page, is_first: bool) -> bool:
        """Read on from the top. True at the end of the list, and False at one of the limits."""
        stretch, offset, landing = self.trail.stretches[0], 0, False
        top = list(map(review_key, page.reviews))
        while True:
            keys = list(map(review_key, page.reviews))
            if offset and keys == top:
                if page.total is None or offset < page.total:
                    raise PageFailed("the site shows its first reviews on every page")
                return True
            touches = any(key in stretch for key in keys)
            if landing and offset and not touches:
                # Reviews were removed from the stretch that was skipped, so it is shorter now.
                offset -= self.step
                page = await self._page(offset)
                continue
            self._steady &= landing or not touches
            self._note(page.reviews, stretch)
            if keys and page.total is not None and offset + len(keys) > page.total:
                self._reached = max(self._reached, offset + len(keys))
            may_skip = is_first and self.ordered and not self.options.again
            skipped = self._rejoin(keys[-1]) if keys and may_skip else None
            if skipped is not None and len(self.trail.stretches) == 1 and self.trail.ends:
                return True
            if self._at_limit(page, stretch):
                return False
            if not keys or not (page.next_url or offset + self.step < self._longest):
                return True
            if self.trail.rereading and self._adds_up():
                self._skipped = True
                return True
            last_seen = min(offset + len(keys) + (skipped or 0), self._total or 2**31) - 1
            offset = max(offset + self.step, last_seen - last_seen % self.step)
            landing = bool(skipped)
            page = await self._page(offset)

    async def _page(self, offset: int, fetched: Page | None = None) -> Page:
        page = fetched or await self.fetch(offset)
        # Booking.com sometimes answers from its list of reviews with text, which is shorter.
        for _ in range(_SECOND_LOOKS_AT_A_SHRUNKEN_LIST):
            if page.total is not None and page.total < self._total:
                page = await self.fetch(offset)
        if page.total is not None:
            self._steady &= page.total == self._total
            self._total, self._longest = page.total, max(page.total, self._longest)
            self.trail.stated = self._longest
        return page

    def _note(self, reviews: list[Review], stretch: dict[str, bool]) -> None:
        most = self.options.max_reviews
        room = most - sum(stretch.values()) if most else len(reviews)
        noted, wanted = {}, {}
        for review in reviews:
            key = review_key(review)
            if key not in stretch and room > 0:
                noted[key] = self.options.wants(review)
                room -= noted[key]
                if noted[key] and key not in self._given:
                    wanted[key] = review
        self.keep(list(wanted.values()), len(wanted.keys() - self._known))
        self._given.update(wanted)
        self._known.update(noted)
        stretch.update(noted)

    def _rejoin(self, key: str) -> int | None:
        """Take over the earlier stretch that holds `key`, and return how many reviews follow it."""
        stretches = self.trail.stretches
        for at, earlier in enumerate(stretches[:-1] if self.trail.rereading else stretches):
            if at and key in earlier:
                for passed in stretches[1 : at + 1]:
                    stretches[0].update(passed)
                del stretches[1 : at + 1]
                self._skipped = True
                return len(earlier) - 1 - list(earlier).index(key)
        return None

    def _at_limit(self, page: Page, stretch: dict[str, bool]) -> bool:
        since, most = self.options.since, self.options.max_reviews
        days = [review.review_date for review in page.reviews if review.review_date]
        too_old = self.ordered and since and days and days[-1] < since
        return bool(too_old or (most and sum(stretch.values()) >= most))
