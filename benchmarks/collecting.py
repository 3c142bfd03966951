"""Crawls of the demo sites on real reviews: faults, repeats, memory and speed.

python -m benchmarks.collecting [faults] [repeat] [memory] [speed] [parsing]

With no argument, the three short ones run. `faults` and `memory` take some minutes each.
"""

import functools
import json
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import median

import psutil
import pyarrow as pa
import pyarrow.compute as pc
from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright

from benchmarks.round_trip import CORPORA, differences, stored
from crawler.browser import find_browser
from crawler.demo.faults import Faults
from crawler.demo.server import DemoSites
from crawler.launch import Crawl, start_crawl
from crawler.options import DEMO_OPTIONS
from crawler.pages.document import decoded
from crawler.pages.parsing import parse_page
from etl.importing import read_reviews
from etl.loading import load_inbox
from etl.warehouse import open_workspace

_CARD_TEXTS = """() => [...document.querySelectorAll('[data-automation=reviewCard]')].map(
    card => [...card.children].map(part => part.textContent))"""


def places_of(corpus: str, reviews: int, at_least: int = 1) -> pa.Table:
    """The first `reviews` reviews of the corpus's places that have `at_least` so many."""
    table = read_reviews(CORPORA / f"{corpus}.parquet").sort_by("place_name")
    counts = table.group_by("place_name").aggregate([([], "count_all")])
    large = counts.filter(pc.field("count_all") >= at_least)["place_name"]
    return table.filter(pc.field("place_name").isin(large))[:reviews]


def _descendants(crawl: Crawl) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return psutil.Process(crawl.process.pid).children(recursive=True)
    return []


def faults(folder: Path) -> None:
    table = pa.concat_tables(
        [places_of("booking_france", 10_000), places_of("tripadvisor_restaurants_dc", 10_000)]
    )
    workspace, chance = open_workspace(folder / "crawled"), Random(1)
    kills = {"crawler": 0, "browser": 0}
    with DemoSites(table, Faults.from_switches(["failing=0.1", "shift=0.1"])) as sites:
        while True:
            crawl = start_crawl(workspace, sites.start_urls(), replace(DEMO_OPTIONS, timeout=2))
            victim = None
            while victim != "crawler":
                moment = crawl.progress().pages + chance.randint(1, 200)
                while crawl.running() and crawl.progress().pages < moment:
                    time.sleep(chance.uniform(0, 0.2))
                if not crawl.running():
                    break
                victim = chance.choice(list(kills))
                # Playwright's driver comes first, and the browser second.
                doomed = [crawl.process] if victim == "crawler" else _descendants(crawl)[:2]
                if doomed:
                    with suppress(psutil.Error):
                        chance.choice(doomed).kill()
                        kills[victim] += 1
            outcome = crawl.outcome()
            if victim != "crawler":
                break
        requests = sum(len(site.requests) for site in sites.sites.values())
    load_inbox(workspace)
    with workspace.read() as connection:
        [(rows, distinct)] = connection.execute(
            "select count(*), count(distinct source_review_id) from reviews"
        ).fetchall()
    wrong = differences(stored(folder / "imported", table), workspace)
    print(
        f"faults: {len(table) - distinct} of {len(table):,} missing, {rows - distinct} twice, "
        f"differences: {wrong or 0}; {requests:,} requests; kills: {kills}; {outcome.problems}"
    )


def repeat(folder: Path) -> None:
    for corpus in ("booking_france", "tripadvisor_restaurants_dc"):
        table = places_of(corpus, 6_000, at_least=500)
        table = table.filter(pc.field("place_name") != table["place_name"][-1])
        workspace, counts = open_workspace(folder / corpus), []
        with DemoSites(table) as sites:
            site = sites.sites[table["source"][0].as_py()]
            whole = {number: entry.reviews for number, entry in site.entries.items()}
            for share in (0.01, 0):
                for number, reviews in whole.items():
                    site.entries[number].reviews = reviews[round(share * len(reviews)) :]
                site.requests.clear()
                outcome = start_crawl(workspace, sites.start_urls(), DEMO_OPTIONS).outcome()
                counts.append(len(site.requests))
        load_inbox(workspace)
        wrong = differences(stored(folder / f"{corpus}-imported", table), workspace)
        print(
            f"repeat, {corpus}: {counts[1]} of {counts[0]} requests ({counts[1] / counts[0]:.1%}) "
            f"for {outcome.summary()}; differences: {wrong or 0}"
        )


def memory(folder: Path) -> None:
    table = read_reviews(CORPORA / "booking_europe.parquet")
    samples: dict[int, list[float]] = {}
    with DemoSites(table) as sites:
        options = replace(DEMO_OPTIONS, max_places=1000, max_reviews=10)
        crawl = start_crawl(open_workspace(folder), sites.start_urls(), options)
        while crawl.running():
            with suppress(psutil.Error):
                family = [psutil.Process(crawl.process.pid), *_descendants(crawl)]
                used = sum(process.memory_full_info().uss for process in family) / 2**20
                samples.setdefault((crawl.progress().places - 1) // 100, []).append(used)
            time.sleep(1)
    print(
        f"memory over {crawl.outcome().places:,} browser pages, MB in each hundred (median):",
        *(round(median(used)) for hundred, used in samples.items() if hundred >= 0),
        crawl.outcome().problems,
    )


def speed(folder: Path) -> None:
    with DemoSites(places_of("tripadvisor_hotels", 5_000)) as sites:
        site, urls = sites.sites["tripadvisor"], sites.start_urls()
        # A first crawl fills a cache of the pages, so that neither side waits for the server.
        site.page = functools.cache(site.page)
        start_crawl(open_workspace(folder / "warm"), urls, DEMO_OPTIONS).outcome()
        paths = [path for path in site.requests if "_Review-" in path]
        workspace, started = open_workspace(folder / "timed"), time.perf_counter()
        outcome = start_crawl(workspace, urls, DEMO_OPTIONS).outcome()
        ours, started, cards = time.perf_counter() - started, time.perf_counter(), 0
        with sync_playwright() as driver:
            tab = driver.chromium.launch(executable_path=find_browser()).new_page()
            for path in paths:
                tab.goto(sites.address("tripadvisor") + path)
                cards += len(tab.evaluate(_CARD_TEXTS))
        theirs = time.perf_counter() - started
    print(
        f"speed: {len(paths):,} pages; the spider {ours:.1f} s for {outcome.reviews:,} reviews, "
        f"a browser {theirs:.1f} s for {cards:,}: {theirs / ours:.1f} times"
    )


def parsing(folder: Path) -> None:
    pages = CORPORA.with_name("pages")
    expected = json.loads((pages / "expected.json").read_text(encoding="utf-8"))
    times = {}
    for name, values in expected.items():
        if name.endswith(".html") and values["kind"] != "blocked":
            text = decoded((pages / name).read_bytes())
            # BeautifulSoup only builds its tree here, with its fastest parser, and picks nothing.
            times[name] = (_least(parse_page, text), _least(BeautifulSoup, text, "lxml"))
    ours, theirs = map(sum, zip(*times.values(), strict=True))
    ratios = sorted((round(soup / own, 1), name) for name, (own, soup) in times.items())
    print(
        f"parsing: {len(times)} real pages in {ours * 1000:.0f} ms, BeautifulSoup "
        f"{theirs * 1000:.0f} ms: {theirs / ours:.1f} times; the least {ratios[:3]}"
    )


def _least(work: Callable[..., object], *arguments: object) -> float:
    def once() -> float:
        started = time.process_time()
        work(*arguments)
        return time.process_time() - started

    return min(once() for _ in range(5))


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (faults, repeat, memory, speed, parsing)}
    for chosen in sys.argv[1:] or ("parsing", "repeat", "speed"):
        with tempfile.TemporaryDirectory() as temporary:
            measures[chosen](Path(temporary))
