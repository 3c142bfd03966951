"""A crawl, an import, two windows and an analyst's client, all on one workspace at once."""

import subprocess
import sys
from contextlib import ExitStack

from crawler.demo.server import DemoSites
from crawler.launch import start_crawl
from crawler.options import DEMO_OPTIONS
from db.batches import from_observations
from db.records import Observation, Place, Review

# It holds the file to read and to write by turns until told to stop, and counts its writes.
ANALYST = """
import duckdb, itertools, pathlib, sys, time
warehouse, stop = sys.argv[1], pathlib.Path(sys.argv[2])
written = 0
for read_only in itertools.cycle([False, True]):
    try:
        with duckdb.connect(warehouse, read_only=read_only) as connection:
            connection.execute("select count(*) from reviews")
            if not read_only:
                connection.execute("create table if not exists mine (n int)")
                connection.execute("insert into mine values (1)")
                written += 1
            time.sleep(0.3)
    except duckdb.IOException:
        pass
    if written and stop.exists():
        sys.exit(print(written))
    time.sleep(0.3)
"""


def test_nobody_meets_a_lock_error_and_nothing_is_lost(workspace, query, start_app, tmp_path):
    inn = Place(source="tripadvisor", place_kind="hotel", place_id="7", place_name="Inn")
    reviews = [Review(review_id=f"1{n}", text="Fine", rating=4, rating_scale=5) for n in range(40)]
    (table := tmp_path / "reviews.csv").write_text("hotel,text\n" + "Luna,A fine room\n" * 9)
    users, failures = [start_app(workspace.folder) for _ in range(2)], []
    for user in users:
        user.desk.state.failed.connect(failures.append)

    with ExitStack() as running:

        def start(*arguments):
            command, pipe = [sys.executable, *arguments], subprocess.PIPE
            process = subprocess.Popen(command, stdout=pipe, stderr=pipe, encoding="utf-8")
            running.enter_context(process)
            running.callback(process.kill)
            return process

        sites = DemoSites(from_observations(Observation(inn, review) for review in reviews))
        running.enter_context(sites)
        analyst = start("-c", ANALYST, workspace.warehouse, stop := tmp_path / "stop")
        crawl = start_crawl(workspace, sites.start_urls("tripadvisor"), DEMO_OPTIONS)
        importer = start("-m", "cli", "import", table, "--no-analyse")
        users[0].wait(lambda: importer.poll() is not None and not crawl.running())
        assert "9 new" in importer.stdout.read(), importer.stderr.read()
        assert crawl.outcome().problems == []
        users[0].wait(lambda: failures or all(u.desk.state.contents.reviews == 49 for u in users))
        stop.touch()
        written = int(analyst.stdout.read())

    assert failures == []
    assert query("select count(*), (select count(*) from mine) from reviews") == [(49, written)]
