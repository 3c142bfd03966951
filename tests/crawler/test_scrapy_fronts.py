"""The spiders as Scrapy's own tools run them."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import httpx
import pytest

from etl.loading import load_inbox

CHECKOUT = Path(__file__).parents[2]


def test_scrapy_crawl_exports_items_and_fails_on_a_problem(
    some, serve, workspace, stored_ids, tmp_path
):
    reviews = some("tripadvisor")
    sites = serve(reviews)
    urls = ",".join([*sites.start_urls(), sites.address("tripadvisor") + "/Tourism"])
    arguments = ["-a", f"urls={urls}", "-a", "delay=0", "-o", tmp_path / "items.jsonl"]
    done = subprocess.run(
        [sys.executable, "-m", "scrapy", "crawl", "tripadvisor", *arguments],
        cwd=CHECKOUT,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 1
    assert "neither a place's page nor a listing" in done.stderr
    load_inbox(workspace)
    items = map(json.loads, (tmp_path / "items.jsonl").read_text(encoding="utf-8").splitlines())
    exported = sorted(item["review_id"] for item in items if item["record"] == "review")
    assert exported == stored_ids() == sorted(seen.review.review_id for seen in reviews)


@pytest.fixture
def daemon(tmp_path):
    """Start a Scrapyd daemon in a folder of its own, and return a client for it."""
    started = []

    def daemon(name):
        folder = tmp_path / name
        folder.mkdir()
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        (folder / "scrapy.cfg").write_bytes((CHECKOUT / "scrapy.cfg").read_bytes())
        (folder / "scrapyd.conf").write_text(
            f"[scrapyd]\nbind_address = 127.0.0.1\nhttp_port = {port}\npoll_interval = 0.1\n"
        )
        with (folder / "daemon.log").open("wb") as log:
            command = [sys.executable, "-m", "scrapyd"]
            environment = os.environ | {"PYTHONPATH": str(CHECKOUT)}
            started.append(
                subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
            )
        return httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False)

    yield daemon
    for process in started:
        process.terminate()
        process.wait()


def answer(client, path, is_ready):
    deadline = time.monotonic() + 300
    while time.monotonic() < deadline:
        with suppress(httpx.ConnectError):
            if is_ready(client.get(path).json()):
                return
        time.sleep(0.2)
    pytest.fail(f"Scrapyd gave no such answer at {path}")


def test_two_scrapyd_daemons_feed_one_inbox(some, serve, daemon, workspace, stored_ids, query):
    reviews = some("booking", 2) + some("tripadvisor", 2)
    sites = serve(reviews)
    clients = {spider: daemon(spider) for spider in ("booking", "tripadvisor")}
    for spider, client in clients.items():
        answer(client, "/daemonstatus.json", lambda status: status["status"] == "ok")
        job = {"project": "default", "spider": spider, "workspace": workspace.folder, "delay": 0}
        scheduled = client.post(
            "/schedule.json", data=job | {"urls": " ".join(sites.start_urls(spider))}
        )
        assert scheduled.json()["status"] == "ok", scheduled.text
    for client in clients.values():
        answer(client, "/daemonstatus.json", lambda status: status["finished"] == 1)
    load_inbox(workspace)
    assert stored_ids() == sorted(seen.review.review_id for seen in reviews)
    assert query("select count(distinct run_id) from raw.batches") == [(2,)]


def test_each_language_is_collected_from_its_own_domain(some, serve, workspace, query):
    reviews = some("tripadvisor", 1, 40)
    translated = {"text": "Translated.", "language": "xx", "is_translated": True}
    home = serve(
        [
            seen
            if seen.review.language == "en"
            else replace(seen, review=replace(seen.review, **translated))
            for seen in reviews[:20]
        ]
    )
    abroad = serve(
        [
            replace(seen, place=replace(seen.place, city="Casteddu"))
            for seen in reviews
            if seen.review.language != "en"
        ]
    )
    here = home.address("tripadvisor")
    there = abroad.address("tripadvisor").replace("127.0.0.1", "localhost")
    # Two loopback servers stand in for two of the site's domains.
    program = (
        "import scrapy.cmdline, crawler.addresses as addresses\n"
        f"addresses.other_languages = lambda url, *rest: [url.replace('{here}', '{there}')]\n"
        f"addresses.reachable_sites = lambda urls: {{'{here[7:]}', '{there[7:]}'}}\n"
        "scrapy.cmdline.execute()"
    )
    arguments = ["crawl", "tripadvisor", "-a", f"urls={home.start_urls()[0]}", "-a", "delay=0"]
    subprocess.run([sys.executable, "-c", program, *arguments], cwd=CHECKOUT, check=True)
    load_inbox(workspace)
    wanted = reviews[:20] + [seen for seen in reviews[20:] if seen.review.language != "en"]
    assert sorted(query("select text from reviews")) == sorted((s.review.text,) for s in wanted)
    assert query("select city from places") == [("Cagliari",)]
