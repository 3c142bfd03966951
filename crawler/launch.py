"""Starting a crawl in a process of its own, for the app and the command line alike."""

from __future__ import annotations

import json
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.addresses import site_of, start_urls
from crawler.demo.faults import Faults
from crawler.journal import Journal
from crawler.options import DEMO_OPTIONS, CrawlOptions
from crawler.status import Status
from db.errors import GuestlensError
from db.inbox import new_id
from db.workspace import Workspace

if TYPE_CHECKING:
    import pyarrow as pa

_SECONDS_TO_STOP = 15
_LOGS_KEPT = 20


class Crawl:
    """A crawl under way. It stops by itself if the program that started it ends."""

    def __init__(
        self,
        workspace: Workspace,
        urls: list[str],
        options: CrawlOptions,
        faults: Faults | None = None,
        table: bytes = b"",
    ) -> None:
        self.run_id = new_id()
        self.log = _new_log(workspace, self.run_id)
        self._stop_file = self.log.with_suffix(".stop")
        self._status, self._finished = Status(), False
        arguments = {"workspace": str(workspace.folder), "run_id": self.run_id}
        job = {
            "urls": urls,
            "arguments": arguments | options.as_arguments(),
            "faults": faults and vars(faults),
            "stop_file": str(self._stop_file),
        }
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "crawler.worker"],
                cwd=Path(__file__).parents[1],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                # Ctrl-C is for the front, which then stops the crawl in good order.
                process_group=0,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        message = json.dumps(job).encode() + b"\n" + table
        self._listener = threading.Thread(target=self._converse, args=(message,), daemon=True)
        self._listener.start()

    def running(self) -> bool:
        return self._listener.is_alive()

    def progress(self) -> Status:
        return self._status

    def stop(self) -> None:
        """Ask the crawl to stop. It keeps what it has, and the same crawl later resumes."""
        if self.running():
            self._stop_file.touch()
            deadline = threading.Timer(_SECONDS_TO_STOP, self.process.kill)
            deadline.daemon = True
            deadline.start()

    def outcome(self) -> Status:
        """Wait for the end."""
        self._listener.join()
        if self._finished or self._status.stopped:
            return self._status
        ended = (
            "The crawl ended early. What was collected is kept, and the same crawl resumes there. "
            f"Its log is {self.log}."
        )
        return replace(self._status, problems=[*self._status.problems, ended])

    def _converse(self, message: bytes) -> None:
        assert self.process.stdin
        assert self.process.stdout
        with suppress(OSError), self.process.stdin as job:
            job.write(message)
        with self.process.stdout as reports:
            for line in reports:
                with suppress(ValueError):
                    report = json.loads(line)
                    self._finished = report.pop("finished", False)
                    self._status = Status(**report)
        self.process.wait()
        self._stop_file.unlink(missing_ok=True)


def start_crawl(
    workspace: Workspace, urls: Iterable[str], options: CrawlOptions | None = None
) -> Crawl:
    """Crawl addresses of places or listings, files of addresses, and Booking.com destinations.

    With `gaps_only` and no addresses, crawl every place that has a gap.
    """
    from crawler.pages.profiles import load_profiles

    options = options or CrawlOptions()
    found = start_urls(urls, options.booking_address)
    if options.gaps_only and not found:
        found = [trail.url for trail in Journal(workspace).gaps(options.selection)]
    elif not found:
        raise GuestlensError("There is nothing to collect. Give the address of a place or listing.")
    # A faulty profile is refused now, and not by the crawl.
    load_profiles(workspace.profiles)
    return Crawl(workspace, found, options)


def start_demo(
    workspace: Workspace, table: pa.Table | None = None, faults: Faults | None = None
) -> Crawl:
    """Start the demo sites, showing `table` or else the invented reviews, and crawl them."""
    sent = b""
    if table is not None:
        import pyarrow as pa

        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, table.schema) as writer:
            writer.write_table(table)
        sent = sink.getvalue().to_pybytes()
    return Crawl(workspace, [], DEMO_OPTIONS, faults or Faults(), sent)


def reparse_kept(workspace: Workspace) -> tuple[int, int]:
    """Send the kept pages that can now be read to the inbox. Returns how many, and those left."""
    from crawler.changes import KeptPages
    from crawler.pages.profiles import load_profiles
    from db.batches import from_observations

    kept, run_id, read = KeptPages(Journal(workspace).folder / "kept"), new_id(), 0
    for name, url, observations in kept.readable(load_profiles(workspace.profiles)):
        workspace.inbox.drop(from_observations(observations), origin=site_of(url), run_id=run_id)
        kept.discard(name)
        read += 1
    return read, len(list(kept.folder.glob("*.json")))


def _new_log(workspace: Workspace, run_id: str) -> Path:
    workspace.create_folders()
    folder = Journal(workspace).folder / "logs"
    folder.mkdir(parents=True, exist_ok=True)
    for old in sorted(folder.glob("*.log"))[:-_LOGS_KEPT]:
        with suppress(OSError):
            old.unlink()
    return folder / f"{run_id}.log"
