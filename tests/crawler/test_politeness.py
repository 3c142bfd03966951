"""The crawl policy: as plain functions, and on the wire."""

import gzip
import json
import socket
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import pairwise

import pytest
from scrapy.settings import Settings

from crawler import addresses, policy
from crawler.options import CrawlOptions
from crawler.pages.blocks import block_reason
from crawler.pages.tripadvisor import at_offset
from db.errors import GuestlensError

PLACE = "https://www.tripadvisor.com/Hotel_Review-g1-d2-Reviews-Inn-Town.html"


def marked_up(name, following=None):
    review = {"@type": "Review", "reviewBody": f"Fine, on page {following}", "name": "Good"}
    hotel = {"@type": "Hotel", "name": name, "review": [review]}
    link = f'<a rel="next" href="{following}">Next</a>' if following else ""
    return f'<html><script type="application/ld+json">{json.dumps(hotel)}</script>{link}</html>'


def test_sites_that_are_asked_and_sites_that_are_not(website, crawl, query):
    moments = []

    def timed(*replies):
        waiting = iter(replies)
        return lambda: moments.append(time.monotonic()) or next(waiting)

    elsewhere = website({"/inn": marked_up("Elsewhere")})
    slow = website(
        {
            "/robots.txt": timed("User-agent: Guestlens\nCrawl-delay: 0.3\nDisallow: /private"),
            "/inn": timed((429, {"Retry-After": "1"}, ""), marked_up("Slow Inn", "/inn2")),
            "/inn2": timed(marked_up("Slow Inn", "/private")),
        }
    )
    leaving = website(
        {
            "/redirect": (302, {"Location": f"{elsewhere.url}/inn"}, ""),
            "/link": marked_up("Linked Inn", f"{elsewhere.url}/inn"),
            "/huge": "x" * (33 * 1024 * 1024),
            "/packed": (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(10**7)) * 500),
        }
    )
    unruled = website({"/robots.txt": (503, {}, ""), "/inn": marked_up("Unruled")})
    resting = website({"/inn": (429, {"Retry-After": "7200"}, "")})
    forbidding = website({"/robots.txt": (403, {}, ""), "/inn": (403, {}, "")})
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        outcome = crawl(
            [f"{site.url}/inn" for site in (slow, unruled, resting, forbidding)]
            + [f"{leaving.url}/{path}" for path in ("redirect", "link", "huge", "packed")]
            + [f"http://127.0.0.1:{closed.getsockname()[1]}/inn"]
        )

    assert slow.requests == ["/robots.txt", "/inn", "/inn", "/inn2"]
    gaps = [later - earlier for earlier, later in pairwise(moments)]
    assert all(gap >= least for gap, least in zip(gaps, (0.3, 1, 0.3), strict=True))
    assert [agent.partition("/")[0] for agent in slow.agents] == ["Guestlens"]
    assert elsewhere.requests == []
    assert set(unruled.requests) == {"/robots.txt"}
    assert resting.requests == forbidding.requests == ["/robots.txt", "/inn"]
    said = "\n".join(outcome.problems)
    for words in (
        "robots.txt forbids it",
        "cannot be reached (HTTP 503)",
        "cannot be reached (no connection)",
        "asks for a pause of 120 minutes",
        "refused access (HTTP 403)",
    ):
        assert words in said
    assert said.count("it is too large") == 2
    assert said.count("it leads to another site") == 2
    assert query("select count(*) from reviews") == [(3,)]


def test_unsafe_defaults_are_changed():
    settings = Settings()
    settings.setmodule("crawler.settings")
    handlers = settings.getwithbase("DOWNLOAD_HANDLERS")
    assert {scheme for scheme, handler in handlers.items() if handler} == {"http", "https"}
    assert settings["DOWNLOAD_VERIFY_CERTIFICATES"]
    assert not settings["TELNETCONSOLE_ENABLED"]
    assert not settings["REMOTE_CONTROL_ENABLED"]


def test_only_loopback_can_be_hurried():
    assert policy.pause("http://127.0.0.1:8000/", delay=0, latency=3) == 0
    assert policy.pause(PLACE, delay=0) == 1
    assert policy.pause(PLACE, delay=CrawlOptions().delay, latency=5) == 5
    assert policy.pause(PLACE, delay=2, crawl_delay=10) == 10
    assert [policy.back_off(attempt, 2) for attempt in (1, 2, 3, 9)] == [4, 8, 16, 60]


def test_retry_after_may_be_a_date():
    assert policy.retry_after("1 Jan 2024 00:00 +99999999999999999999") == 0
    soon = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert 3000 < policy.retry_after(soon) <= 3600
    assert [policy.retry_after(header) for header in ("12", "", "soon", "-4")] == [12, 0, 0, 0]


def test_a_challenge_needs_no_body():
    assert block_reason("", 202)
    assert block_reason("", 405, flagged=True)
    assert not block_reason("", 200)


def test_what_users_give_becomes_addresses():
    given = ["St. Ives", "Χανιά", "www.booking.com/hotel/it/a.html", f"{PLACE},{PLACE}"]
    assert addresses.start_urls(given, "http://here") == [
        "http://here/searchresults.html?ss=St.+Ives",
        "http://here/searchresults.html?ss=%CE%A7%CE%B1%CE%BD%CE%B9%CE%AC",
        "https://www.booking.com/hotel/it/a.html",
        PLACE,
    ]


@pytest.mark.parametrize(
    "given", ["mistyped.txt", "ftp://host/a", "http://", "http://a:b/", "../x"]
)
def test_what_is_no_address_is_refused(given):
    with pytest.raises(GuestlensError, match="not a web address"):
        addresses.start_urls([given], "http://here")


@pytest.mark.parametrize(
    "arguments",
    [
        {"since": "31/01/2026"},
        {"since": "2026-02-01", "until": "2026-01-01"},
        {"languages": "english"},
        {"max_reviews": "0"},
        {"delay": "-1"},
        {"sinse": "2026-01-01"},
    ],
)
def test_bad_options_are_refused(arguments):
    with pytest.raises(GuestlensError):
        CrawlOptions.from_arguments(arguments)


def test_a_site_is_its_own_domains_only():
    assert addresses.site_of("https://fr.tripadvisor.ch/a") == addresses.site_of(PLACE)
    assert addresses.site_of("https://tripadvisor.com.example.org/") != addresses.site_of(PLACE)
    assert addresses.site_of("https://notbooking.com/") != addresses.site_of("https://booking.com/")


def test_other_languages_are_on_other_domains():
    counts = {"en": 40, "it": 3, "el": 2, "xx": 1}
    italian, greek = (PLACE.replace(".com", end) for end in (".it", ".com.gr"))
    assert addresses.other_languages(PLACE, counts, ()) == [italian, greek]
    assert addresses.other_languages(PLACE, counts, ("el",)) == [greek]
    assert addresses.other_languages("http://127.0.0.1:1/Hotel_Review", counts, ()) == []


def test_pages_are_addressed_by_offset():
    later = PLACE.replace("-Reviews-", "-Reviews-or20-")
    assert (at_offset(PLACE, 20), at_offset(f"{later}?m=1#REVIEWS", 0)) == (later, PLACE)
    assert at_offset("/Hotels-g1-oa30-Town-Hotels.html", 60) == "/Hotels-g1-oa60-Town-Hotels.html"
