"""The process that `launch` starts: a job on standard input, its status on standard output."""

import asyncio
import json
import os
import sys
from pathlib import Path
from typing import Any

import pyarrow as pa
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from crawler.demo.faults import Faults
from crawler.pages.parsing import source_of
from crawler.pages.profiles import load_profiles, profile_for
from crawler.status import Status

_SECONDS_BETWEEN_REPORTS = 0.25


class _WithoutPandas:
    """Arrow imports pandas, if it can, only to check for its types: a third of start-up."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def main() -> None:
    sys.meta_path.insert(0, _WithoutPandas())
    header, _, table = sys.stdin.buffer.read().partition(b"\n")
    job = json.loads(header)
    urls = job["urls"]
    if job["faults"] is not None:
        from crawler.demo.server import DemoSites

        rows = pa.ipc.open_stream(table).read_all() if table else None
        urls = DemoSites(rows, Faults(**job["faults"])).start_urls()
    settings = Settings()
    settings.setmodule("crawler.settings")
    process = AsyncCrawlerProcess(settings)
    status, queue = Status(), list(dict.fromkeys(urls))
    for name, own in _by_spider(urls, job["arguments"]["workspace"]).items():
        process.crawl(name, urls=own, status=status, queue=queue, **job["arguments"])
    watcher = asyncio.get_event_loop().create_task(_watch(process, status, Path(job["stop_file"])))
    process.start()
    watcher.cancel()
    _report(status, finished=True)


def _by_spider(urls: list[str], workspace: str) -> dict[str, list[str]]:
    profiles = load_profiles(Path(workspace, "profiles"))
    grouped: dict[str, list[str]] = {}
    for url in urls:
        built_in = None if profile_for(url, profiles) else source_of(url)
        grouped.setdefault(built_in or "site", []).append(url)
    return grouped


async def _watch(process: AsyncCrawlerProcess, status: Status, stop_file: Path) -> None:
    """Report until told to stop, or until whoever started the crawl is gone."""
    while _report(status) and not stop_file.exists():
        await asyncio.sleep(_SECONDS_BETWEEN_REPORTS)
    status.stopped = True
    await process.stop(mode="fast")


def _report(status: Status, **more: Any) -> bool:
    try:
        os.write(sys.stdout.fileno(), json.dumps(vars(status) | more).encode() + b"\n")
    except OSError:
        return False
    return True


if __name__ == "__main__":
    main()
