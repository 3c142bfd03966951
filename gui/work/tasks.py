"""What jobs do. Each function runs in a process of its own and imports what it needs there."""

import math
import pkgutil
import time
from contextlib import suppress
from datetime import date
from decimal import Decimal
from itertools import groupby
from pathlib import Path
from typing import Any

from db.errors import GuestlensError
from db.workspace import Workspace
from gui.queries.scope import Scope
from gui.work.child import Reporter
from gui.work.previews import Preview, preview_file

WAITING = "Waiting for another program to close the warehouse"
UP_TO_DATE = "Up to date"
_SECONDS_TO_LINGER, _SECONDS_BETWEEN_LOADS = 4, 2


def _workspace(folder: Path, progress: Reporter) -> Workspace:
    """The user can cancel a job, so it never gives up on a busy warehouse by itself."""
    return Workspace(folder, patience=math.inf, on_wait=lambda _: progress(WAITING))


def catch_up(folder: Path, progress: Reporter) -> None:
    """Load and analyse until nothing new has come for a while, so a crawl needs one process."""
    from etl.pipeline import is_behind, refresh

    workspace = _workspace(folder, progress)
    while is_behind(workspace):
        progress("Reading new reviews")
        refresh(workspace, progress)
        progress(UP_TO_DATE)
        deadline = time.monotonic() + _SECONDS_TO_LINGER
        while time.monotonic() < deadline and not workspace.inbox.waiting():
            progress.obey()
            time.sleep(0.2)


def load_districts(folder: Path, path: Path, progress: Reporter) -> None:
    from gui.queries.districts import read_geojson, store_districts

    progress(f"Reading {path.name}")
    store_districts(_workspace(folder, progress), read_geojson(path))


def list_files(_folder: Path, paths: list[Path], progress: Reporter) -> list[Path]:
    from etl.importing import files_in

    progress("Looking for files")
    return files_in(paths)


def preview(folder: Path, path: Path, options: dict[str, Any], progress: Reporter) -> Preview:
    progress("Reading the file")
    return preview_file(_workspace(folder, progress), path, options)


def import_paths(folder: Path, files: dict[Path, dict[str, Any]], progress: Reporter) -> str:
    """Import each file with its options."""
    from etl.importing import Options, import_files

    # Corrected columns are remembered, so files of the same shape can follow those that have them.
    ordered = sorted(files, key=lambda path: not files[path].get("columns"))
    workspace, failures, summaries = _workspace(folder, progress), [], []
    for options, paths in groupby(ordered, files.__getitem__):
        try:
            for file in import_files(workspace, list(paths), Options(**options), progress):
                summaries.append(file.summary())
        except GuestlensError as error:
            failures += str(error).splitlines()
    if failures:
        raise GuestlensError(_briefly(failures + summaries))
    return _briefly(summaries)


def _briefly(lines: list[str], most: int = 5) -> str:
    more = [f"And {len(lines) - most:,} more."] if len(lines) > most else []
    return "\n".join(lines[:most] + more)


def change(
    folder: Path,
    function: str,
    arguments: tuple[Any, ...],
    options: dict[str, Any],
    progress: Reporter,
) -> Any:
    """Call `function` ("module:name") with the workspace, `arguments` and `options`."""
    progress("Working")
    return pkgutil.resolve_name(function)(_workspace(folder, progress), *arguments, **options)


def export_table(
    _folder: Path, table: dict[str, list[Any]], path: Path, progress: Reporter
) -> None:
    import pyarrow as pa

    from etl.exporting import write_table

    write_table(pa.table(table), path, progress)


def export_query(folder: Path, sql: str, path: Path, progress: Reporter) -> None:
    from db.queries import run_query
    from etl.exporting import write_table

    write_table(run_query(_workspace(folder, progress), sql), path, progress)


def export_reviews(folder: Path, path: Path, progress: Reporter) -> None:
    from etl.exporting import review_table, write_table

    write_table(review_table(_workspace(folder, progress)), path, progress)


def query(
    folder: Path, sql: str, most: int, progress: Reporter
) -> tuple[list[str], list[list], int]:
    """The names of the result's columns, the first `most` values of each, and its row count."""
    from db.queries import run_query

    def plain(value: Any) -> Any:
        if isinstance(value, Decimal):
            return float(value)
        return (
            value if value is None or isinstance(value, int | float | date) else str(value)[:2000]
        )

    progress("Running the query")
    rows = run_query(_workspace(folder, progress), sql)
    values = [[plain(value) for value in each[:most].to_pylist()] for each in rows.columns]
    return rows.column_names, values, len(rows)


def report(folder: Path, scope: Scope, path: Path, progress: Reporter) -> None:
    from gui.reports.writing import write_report

    write_report(_workspace(folder, progress), scope, path, progress)


def crawl(folder: Path, urls: list[str] | None, options: dict[str, Any], progress: Reporter) -> str:
    """Crawl `urls`, or with None the demo sites. A pause stops the crawl, which later resumes."""
    from crawler.launch import start_crawl, start_demo
    from crawler.options import CrawlOptions

    workspace, next_load = _workspace(folder, progress), 0.0
    while True:
        started = (
            start_demo(workspace)
            if urls is None
            else start_crawl(workspace, urls, CrawlOptions(**options))
        )
        try:
            while started.running() and not progress.has_orders():
                status = started.progress()
                progress.say(" ".join([f"{status.summary()}.", *status.messages[-1:]]))
                time.sleep(0.3)
                if time.monotonic() > next_load and workspace.inbox.waiting():
                    began = time.monotonic()
                    _load_if_free(folder)
                    next_load = began + max(_SECONDS_BETWEEN_LOADS, 8 * (time.monotonic() - began))
            finished = not started.running()
        finally:
            started.stop()
            outcome = started.outcome()
        if finished:
            break
        progress.obey()
    if outcome.problems:
        raise GuestlensError(_briefly([*outcome.problems, f"Collected {outcome.summary()}."]))
    return _briefly([f"Finished: {outcome.summary()}.", *outcome.messages])


def _load_if_free(folder: Path) -> None:
    """Store what has arrived, so that the charts need not wait for an analysis to end."""
    from filelock import Timeout

    from etl.loading import load_inbox

    workspace = Workspace(folder, patience=0.5)
    # Whatever is in the way, the analysis will meet it too, and tell of it.
    with suppress(Timeout, GuestlensError), workspace.load_lock.acquire(timeout=0):
        load_inbox(workspace)


def fetch_missing(folder: Path, urls: list[str], progress: Reporter) -> str:
    """Close the gaps that crawls left, and then read the lists at `urls` to their ends."""
    from crawler.journal import Journal
    from crawler.options import CrawlOptions

    outcomes = []
    if Journal(Workspace(folder)).gaps(CrawlOptions().selection):
        outcomes.append(crawl(folder, [], {"gaps_only": True}, progress))
    if urls:
        outcomes.append(crawl(folder, urls, {}, progress))
    if not outcomes:
        raise GuestlensError("No link is known for these places. Paste their links above.")
    return "\n".join(outcomes)


def refit(folder: Path, progress: Reporter) -> None:
    from etl.pipeline import refresh

    refresh(_workspace(folder, progress), progress, refit=True)


def study(folder: Path, function: str, progress: Reporter) -> str:
    """Call `function` ("module:name") with the workspace and `progress`, and return its notes."""
    outcome = pkgutil.resolve_name(function)(_workspace(folder, progress), progress)
    return _briefly(list(getattr(outcome, "notes", ())))


def edit_words(
    folder: Path,
    kind: str,
    code: str,
    aspect: str,
    added: list[str],
    removed: list[str],
    progress: Reporter,
) -> None:
    from etl.aspect_words import edit_aspect

    workspace = _workspace(folder, progress)
    progress("Waiting for the analysis to pause")
    with workspace.analysis_lock:
        for words, include in ((added, True), (removed, False)):
            if words:
                edit_aspect(workspace, kind, code, aspect, words, include=include)
