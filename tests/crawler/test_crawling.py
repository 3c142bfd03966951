"""Whole crawls of the demo sites, each in a process of its own."""

import time
from dataclasses import replace
from datetime import date

import psutil

from crawler.demo.faults import Faults
from crawler.demo.tripadvisor_site import place_path
from crawler.launch import reparse_kept, start_crawl
from crawler.options import DEMO_OPTIONS
from etl.loading import load_inbox
from etl.removal import delete_place


def ids(observations):
    return sorted(seen.review.review_id for seen in observations)


def wait_until(condition, crawl):
    while not condition():
        assert crawl.running(), crawl.outcome()
        time.sleep(0.01)


def test_nothing_is_lost_to_failures_shifts_and_kills(some, serve, workspace, crawl, stored_ids):
    reviews = some("booking", 3, 60) + some("tripadvisor", 3, 100)
    sites = serve(reviews, replace(Faults.from_switches(["failing=0.1"]), shift=0.2, stall=0))
    options = replace(DEMO_OPTIONS, delay=0.05)
    killed = start_crawl(workspace, sites.start_urls("tripadvisor"), options)
    wait_until(workspace.inbox.waiting, killed)
    killed.process.kill()
    assert "ended early" in killed.outcome().problems[0]

    resumed = start_crawl(workspace, sites.start_urls(), DEMO_OPTIONS)
    wait_until(lambda: "/static/site.js" in sites.sites["booking"].requests, resumed)
    [driver] = psutil.Process(resumed.process.pid).children()
    driver.children()[0].kill()
    assert resumed.outcome().problems == []
    assert "Restarting the browser" in resumed.log.read_text(encoding="utf-8")
    load_inbox(workspace)
    assert stored_ids() == ids(reviews)


def test_a_repeat_fetches_what_is_new_or_was_deleted(some, serve, crawl, workspace, stored_ids):
    def both(count):
        return some("booking", 1, count) + some("tripadvisor", 1, count)

    assert crawl(serve(both(180)).start_urls()).reviews == 360
    sites = serve(both(182))
    outcome = crawl(sites.start_urls())
    assert (outcome.reviews, outcome.problems) == (4, [])
    # A listing and one page of reviews each, and the hotel's own page.
    assert outcome.pages == 5
    assert stored_ids() == ids(both(182))
    delete_place(workspace, "tripadvisor:99000201")
    assert crawl(sites.start_urls("tripadvisor")).reviews == 182


def test_a_block_stops_only_its_site_and_the_crawl_resumes(some, serve, crawl, query, stored_ids):
    blocked, other = some("tripadvisor", 1, 100), some("tripadvisor", 2, 20)[20:]
    sites = serve(blocked, Faults(block_after=8))
    outcome = crawl(sites.start_urls() + serve(other).start_urls())
    [problem] = outcome.problems
    assert "answered with a check for robots, so the crawl of it stopped" in problem
    requests = sites.sites["tripadvisor"].requests
    assert len(requests) == 9
    coverage = "select stated, collected, missing from place_coverage order by stated"
    assert query(coverage) == [(20, 20, 0), (100, 60, 40)]

    sites.faults.block_after = float("inf")
    requests.clear()
    outcome = crawl([], gaps_only=True)
    assert (outcome.places, outcome.pages, outcome.problems) == (1, 6, [])
    assert stored_ids() == ids(blocked + other)


def test_bookings_refusals_are_blocks(some, serve, crawl, query):
    refusing = serve(some("booking", 2), Faults(refuse_list=1))
    challenging = serve(some("booking", 1), Faults(block_after=2))
    outcome = crawl(refusing.start_urls() + challenging.start_urls(), delay=0.01)
    refusal, challenge = outcome.problems
    assert "refused to give its review list" in refusal
    assert "check for robots" in challenge
    assert sum("graphql" in path for path in refusing.sites["booking"].requests) == 1
    assert len(challenging.sites["booking"].requests) == 3
    # The featured reviews are all favourable, and would pass for the guests' opinion.
    assert query("select stated, collected from place_coverage") == [(35, 0)]


def test_a_stopped_crawl_keeps_what_it_has(some, serve, workspace, crawl, stored_ids):
    reviews = some("tripadvisor", 3, 100)
    sites = serve(reviews)
    running = start_crawl(workspace, sites.start_urls(), replace(DEMO_OPTIONS, delay=0.1))
    wait_until(lambda: running.progress().reviews > 100, running)
    running.stop()
    outcome = running.outcome()
    assert (outcome.stopped, outcome.problems, running.process.returncode) == (True, [], 0)
    load_inbox(workspace)
    assert len(stored_ids()) == outcome.reviews < 300

    sites.sites["tripadvisor"].requests.clear()
    crawl(sites.start_urls())
    assert not [path for path in sites.sites["tripadvisor"].requests if "d99000201" in path]
    assert stored_ids() == ids(reviews)


def test_a_new_layout_is_reported_and_its_page_kept(some, serve, crawl, workspace, stored_ids):
    reviews = some("tripadvisor", 2, 30)
    renamed = serve(reviews[:30], Faults(new_layout_after=3))
    untitled = serve(reviews[30:], Faults(no_titles_after=4))
    outcome = crawl(renamed.start_urls() + untitled.start_urls())
    said = " ".join(outcome.problems)
    assert "may have changed its layout: on some pages it should hold reviews" in said
    assert "every review's title is suddenly empty" in said
    assert len(stored_ids()) == 10 + 30
    assert reparse_kept(workspace) == (0, 2)

    # As if the parser had caught up with the site.
    for path in (workspace.folder / "crawls/kept").iterdir():
        text = path.read_text(encoding="utf-8")
        text = text.replace("opinions", "reviews").replace("%22count%5C", "%22totalCount%5C")
        path.write_text(text, encoding="utf-8")
    assert reparse_kept(workspace) == (1, 1)
    load_inbox(workspace)
    assert len(stored_ids()) == 20 + 30


def test_the_command_takes_a_file_of_addresses_and_limits(some, serve, guestlens, query, tmp_path):
    reviews = some("tripadvisor", 3, 120)
    sites = serve(reviews)
    address = sites.address("tripadvisor")
    first, second, third = (
        address + place_path(e) for e in sites.sites["tripadvisor"].entries.values()
    )
    # A wrong name redirects, and an address of a later page stands for the whole place.
    second = second.replace("-Reviews-", "-Reviews-or20-Old_Name_") + "#REVIEWS"
    gone = f"{address}/Hotel_Review-g1-d1-Reviews-Gone.html"
    lines = ["# mine", gone, first, "", second, first, third]
    (tmp_path / "places.txt").write_text("\r\n".join(lines), encoding="utf-8-sig")
    limits = ["--since", "2024-06-01", "--language", "it,el", "--max-places", 3, "--delay", 0]
    done = guestlens("collect", "places.txt", *limits, check=False)
    assert done.returncode == 1
    assert f"{gone} was not read in full: the site has no such page." in done.stderr
    wanted = [
        seen
        for seen in reviews[:240]
        if seen.review.language != "en" and seen.review.review_date >= date(2024, 6, 1)
    ]
    assert f"Collected {len(wanted)} new reviews" in done.stdout
    analysed = query("select source_review_id from reviews join review_sentiment using (review_id)")
    assert sorted(key for (key,) in analysed) == ids(wanted)


def test_a_destination_and_the_lack_of_a_browser(some, serve, crawl, monkeypatch, tmp_path):
    monkeypatch.setenv("GUESTLENS_BROWSER", str(tmp_path / "none"))
    sites = serve(some("booking", 3))
    outcome = crawl(["chania"], booking_address=sites.address("booking"))
    [problem] = outcome.problems
    assert "-m playwright install" in problem
    assert [path for path in sites.sites["booking"].requests if "/hotel/" in path] == [
        "/hotel/xx/amber-lighthouse-suites-9900103.html"
    ]
    assert outcome.summary() == "0 new reviews, 1 place, 2 pages"


def test_a_limit_of_places_goes_to_the_first_addresses(some, serve, crawl, stored_ids):
    """Booking's list is the slower to start, and here goes on past a length that ends a page."""
    first = some("booking", 1, 23)
    slow, quick = serve(first, Faults(overstate=-3, crawl_delay=0.1)), serve(some("tripadvisor"))
    crawl(slow.start_urls() + quick.start_urls(), max_places=1)
    assert stored_ids() == ids(first)
