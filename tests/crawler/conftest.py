import threading
from collections import defaultdict
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from crawler.demo import invented_observations
from crawler.demo.server import DemoSites
from crawler.launch import start_crawl
from crawler.options import DEMO_OPTIONS
from db.batches import from_observations
from etl.loading import load_inbox


@pytest.fixture(scope="session")
def some():
    """The oldest reviews of a source's first invented places."""
    by_place = defaultdict(list)
    for seen in invented_observations():
        by_place[seen.place.place_id].append(seen)

    def some(source, places=1, reviews=35):
        own = [rows for rows in by_place.values() if rows[0].place.source == source]
        return [
            replace(seen, place=replace(seen.place, place_review_count=len(rows[:reviews])))
            for rows in own[:places]
            for seen in rows[:reviews]
        ]

    return some


@pytest.fixture
def serve():
    """Start the demo sites on some observations."""
    started = []

    def serve(observations, faults=None):
        started.append(DemoSites(from_observations(observations), faults))
        return started[-1]

    yield serve
    for sites in started:
        sites.close()


@pytest.fixture
def crawl(workspace):
    """Crawl without a delay, load what arrived, and return the outcome."""

    def crawl(urls, **options):
        outcome = start_crawl(workspace, urls, replace(DEMO_OPTIONS, **options)).outcome()
        load_inbox(workspace)
        return outcome

    return crawl


@pytest.fixture
def stored_ids(query):
    return lambda: sorted(key for (key,) in query("select source_review_id from reviews"))


@pytest.fixture
def website():
    """Start a loopback server of `pages`: a path's text, or its (status, headers, text)."""
    servers = []

    def website(pages):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                server.requests.append(self.path)
                server.agents.add(self.headers["User-Agent"])
                page = pages.get(self.path, (404, {}, ""))
                page = page() if callable(page) else page
                status, headers, text = (200, {}, page) if isinstance(page, str) else page
                body = text.encode() if isinstance(text, str) else text
                self.send_response(status)
                for name, value in ({"Content-Type": "text/html; charset=utf-8"} | headers).items():
                    self.send_header(name, value)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *arguments):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.requests, server.agents = [], set()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        servers.append(server)
        return server

    yield website
    for server in servers:
        server.shutdown()
        server.server_close()
