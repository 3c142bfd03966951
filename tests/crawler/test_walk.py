"""The walk over a list of reviews, against a list held in memory."""

import asyncio
import copy
from datetime import date, timedelta
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.demo.faults import Faults
from crawler.journal import Trail
from crawler.options import CrawlOptions
from crawler.pages.page import Page
from crawler.policy import PageFailed
from crawler.walk import Walk
from db.records import Review

START = date(2020, 1, 1)


class Killed(Exception):
    pass


def review(number):
    return Review(
        review_id=str(number),
        review_date=START + timedelta(number),
        language="it" if number % 4 == 0 else "en",
        text=None if number % 3 == 0 else "Words",
    )


class ListOfReviews:
    def __init__(self, count, faults=None, seed=0):
        self.reviews = [review(number) for number in reversed(range(count))]
        self.faults, self.chance = faults or Faults(), Random(seed)
        self.trail, self.stored = Trail("name", "url", "all"), set()
        self.before_each_page = lambda: None

    def add(self, count):
        newest = int(self.reviews[0].review_id) + 1
        self.reviews[:0] = [review(number) for number in reversed(range(newest, newest + count))]

    @property
    def missing(self):
        return {review.review_id for review in self.reviews} - self.stored

    def walk(self, killed_after=None, **options):
        """Returns the number of requests."""
        requests, given = [], []

        async def fetch(offset):
            if len(requests) == killed_after:
                raise Killed
            requests.append(offset)
            self.before_each_page()
            shown = self.faults.shown(self.reviews, 0, self.chance)
            total = len(shown) + self.faults.overstate
            more = "more" if offset + 10 < len(shown) else None
            return Page("reviews", reviews=shown[offset : offset + 10], total=total, next_url=more)

        def keep(reviews, new):
            ids = {review.review_id for review in reviews}
            assert new == len(ids - self.stored)
            given.extend(ids)
            self.stored |= ids

        async def run():
            await Walk(self.trail, CrawlOptions(**options), await fetch(0), 10, fetch, keep).run()

        asyncio.run(run())
        assert len(given) == len(set(given))
        return len(requests)


@pytest.mark.parametrize(("count", "requests"), [(0, 1), (7, 1), (10, 1), (11, 2), (500, 50)])
def test_each_page_is_asked_for_once(count, requests):
    site = ListOfReviews(count)
    assert site.walk() == requests
    assert not site.missing
    assert not site.trail.has_gap


def test_a_repeat_asks_only_for_what_is_new():
    site = ListOfReviews(500)
    site.walk()
    assert site.walk() == 1
    site.add(25)
    del site.reviews[-20:]
    assert site.walk() == 3
    assert not site.missing
    assert site.walk(again=True) == 51


def test_a_repeat_does_not_take_the_shorter_list_for_the_whole():
    site = ListOfReviews(100)
    site.walk()
    site.add(6)
    flips = iter([1, 0, 0])
    site.before_each_page = lambda: setattr(site.faults, "flip", next(flips))
    site.walk()
    assert not site.missing


def test_a_review_that_appears_late_is_found_by_the_count():
    site = ListOfReviews(200)
    late = site.reviews.pop(55)
    site.walk()
    del site.reviews[-30:]
    site.walk()
    site.reviews.insert(55, late)
    assert site.walk() < 10
    assert not site.missing


@pytest.mark.parametrize("removed", [0, 25])
def test_a_killed_walk_resumes_where_it_was(removed):
    site = ListOfReviews(500)
    with pytest.raises(Killed):
        site.walk(killed_after=40)
    assert site.trail.has_gap
    del site.reviews[100 : 100 + removed]
    site.add(12)
    # The new pages, two more looks at a list that shrank, finding the place, and the rest.
    assert site.walk() <= 2 + 2 + 4 + 10
    assert not site.missing


def test_a_walk_killed_among_the_new_reviews_does_not_take_them_for_the_old():
    site = ListOfReviews(100)
    site.walk()
    site.add(60)
    del site.reviews[-60:]
    with pytest.raises(Killed):
        site.walk(killed_after=2)
    site.walk()
    assert not site.missing


def test_a_second_reading_resumes_too():
    site = ListOfReviews(500)
    late = site.reviews.pop(450)
    site.walk()
    site.reviews.insert(450, late)
    for _ in range(2):
        with pytest.raises(Killed):
            site.walk(killed_after=20)
    assert site.walk() < 15
    assert not site.missing


def test_a_review_removed_during_the_walk_hides_no_other():
    site = ListOfReviews(50)
    pages = iter(range(100))
    site.before_each_page = lambda: next(pages) == 2 and site.reviews.pop(0)
    site.walk()
    assert not site.missing


@given(st.integers(0, 2**16), st.integers(30, 300), st.lists(st.integers(1, 12), max_size=6))
def test_nothing_is_missed_under_shifts_and_kills(seed, count, kills):
    site = ListOfReviews(count, Faults(shift=0.3, flip=0.1), seed)
    for requests in kills:
        saved = copy.deepcopy(site.trail)
        try:
            site.walk(killed_after=requests)
        except Killed:
            if requests % 2:
                # Killed before its batch and trail were written.
                site.trail, site.stored = saved, set(saved.seen())
        site.add(requests % 3)
    site.walk()
    # A first page from the shorter list passes for the whole list, until the next crawl.
    site.faults = Faults(shift=0.3)
    site.walk()
    site.faults = Faults()
    assert site.walk() < count / 10 + 3
    assert not site.missing


def test_an_overstated_list_is_a_gap_that_is_not_read_again_unasked():
    site = ListOfReviews(95, Faults(overstate=8))
    assert site.walk() == 11
    assert (site.trail.stated, site.trail.slack, site.trail.has_gap) == (103, 8, True)
    assert site.walk() == 1
    site.faults = Faults()
    site.reviews += [review(-number) for number in range(1, 9)]
    site.walk(gaps_only=True)
    assert not site.missing
    assert not site.trail.has_gap


@pytest.mark.parametrize("seed", range(5))
def test_an_understated_count_hides_no_review_that_a_shift_skipped(seed):
    site = ListOfReviews(120, Faults(shift=0.2, overstate=-3), seed)
    site.walk()
    assert not site.missing


def test_limits():
    site = ListOfReviews(300)
    limits = {"since": START + timedelta(250), "until": START + timedelta(280)}
    assert site.walk(languages=("it",), **limits) == 6
    assert site.stored == {str(number) for number in range(252, 281, 4)}
    site = ListOfReviews(300)
    assert site.walk(max_reviews=25) == 3
    assert site.stored == {str(number) for number in range(275, 300)}
    assert site.walk(max_reviews=25) == 1
    assert site.walk() == 29
    assert not site.missing


def test_a_site_that_ignores_the_offset_is_a_failure():
    first = Page("reviews", reviews=[review(number) for number in range(10)], total=50)

    async def fetch(offset):
        return first

    walk = Walk(Trail("name", "url", "all"), CrawlOptions(), first, 10, fetch, lambda *kept: None)
    with pytest.raises(PageFailed, match="first reviews on every page"):
        asyncio.run(walk.run())
