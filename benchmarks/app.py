"""How quickly the app opens, turns pages and filters, and how long its UI thread ever stalls.

    python -m benchmarks.app [WORKSPACE] [--json] [--no-crawl]

It works on a copy of the workspace. Without one, all the corpora in ../shared are imported first.
The second round runs during a crawl of the demo sites and its analysis.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from os import environ
from pathlib import Path
from typing import Any

CORPORA = Path(__file__).resolve().parents[2] / "shared" / "corpora"
SECONDS_TO_LOOK = 4
SEARCHES = ("breakfast", '"très propre"', "rude staff")
PAGES = ("compare", "areas", "ranking", "topics", "collect", "sql", "models", "reviews")


class Stopwatch:
    """Times what a user would do in a window. A heartbeat on its UI thread notices stalls."""

    def __init__(self, folder: Path) -> None:
        from gui.launch import open_window

        self.window = open_window(folder)
        self.desk = self.window.desk
        self.times: dict[str, list[float]] = defaultdict(list)
        self.stalls: dict[str, float] = defaultdict(float)

    def wait(self, name: str, condition: Callable[[], object]) -> None:
        from PySide6.QtCore import QEventLoop, Qt, QTimer

        loop, heart = QEventLoop(), QTimer(timerType=Qt.TimerType.PreciseTimer)
        last = time.perf_counter()

        def beat() -> None:
            nonlocal last
            self.stalls[name] = max(self.stalls[name], time.perf_counter() - last)
            last = time.perf_counter()
            if condition():
                loop.quit()

        heart.timeout.connect(beat)
        heart.start(4)
        loop.exec()

    def time(self, name: str, action: Callable[[], object]) -> None:
        """From the action until the page's figures are painted. Parts further down may follow."""
        from gui.work.loader import Loader

        for page in self.desk.pages.values():
            page.stale = True
        started = time.perf_counter()
        action()
        self.stalls[name] = max(self.stalls[name], time.perf_counter() - started)
        shown = self.desk.page.presented
        self.wait(name, lambda: self.shows(shown))
        self.wait(name, lambda: True)
        self.times[name].append(time.perf_counter() - started)
        loaders = self.desk.page.findChildren(Loader)
        if not any(job.active for job in self.desk.state.jobs):
            self.wait(name, lambda: all(loader.idle for loader in loaders))

    def tour(self, search: str) -> None:
        desk, state = self.desk, self.desk.state
        places = []
        for listing in ("hotel", "restaurant", "other"):
            if desk.sidebar.buttons[listing].isVisible():
                self.time(f"list: {listing}", partial(state.go, listing))
                places += desk.page.table.rows
                self._filter("filter the list", desk.filters.language)
        largest = max(places, key=lambda place: place["dated"])
        self.time("largest place", partial(state.go, "place", largest["place_id"]))
        self._filter("filter the place", desk.filters.traveller)
        self.time("switch the theme", desk.theme_button.click)
        for page in PAGES:
            self.time(page, partial(state.go, page))
        self.time("search all reviews", partial(self._search, search))
        self.time("clear the search", partial(self._search, ""))

    def figures(self) -> dict[str, Any]:
        """Those of the tours since the last call, in milliseconds."""
        every = [each for times in self.times.values() for each in times]
        steps = {
            name: {
                "first_ms": round(1000 * times[0]),
                "median_ms": round(1000 * statistics.median(times)),
                "longest_stall_ms": round(1000 * self.stalls[name]),
            }
            for name, times in self.times.items()
        }
        found = {
            "median_ms": round(1000 * statistics.median(every)),
            "slowest_step_ms": max(step["median_ms"] for step in steps.values()),
            "longest_stall_ms": round(1000 * max(self.stalls.values())),
            "steps": steps,
        }
        self.times.clear()
        self.stalls.clear()
        return found

    def shows(self, presented: int) -> bool:
        """Whether the page in front has been filled more often than this, and is being painted."""
        page = self.desk.page
        return bool(
            page and page.presented > presented and page.isVisible() and page.updatesEnabled()
        )

    def _filter(self, name: str, choice: Any) -> None:
        if choice.isVisible():
            self.time(name, partial(choice.setCurrentIndex, 1))
            self.time("clear the filter", self.desk.filters.clear.click)

    def _search(self, words: str) -> None:
        self.desk.page.search.setText(words)
        self.desk.page.search.returnPressed.emit()


def measure(folder: Path, launched: float, *, crawl: bool) -> dict[str, Any]:
    watch = Stopwatch(folder)
    watch.wait("start", lambda: watch.shows(0))
    state = watch.desk.state
    found: dict[str, Any] = {
        "reviews": state.contents.reviews,
        "usable_window_s": round(time.time() - launched, 2),
    }
    watch.stalls.clear()
    looked = time.perf_counter() + SECONDS_TO_LOOK
    watch.wait("look", lambda: time.perf_counter() > looked)
    for search in SEARCHES:
        watch.tour(search)
    found["at_rest"] = watch.figures()
    if crawl:
        job, tours = state.collect("Demo", "crawl", None, {}), 0
        while job.active:
            watch.tour(SEARCHES[tours % len(SEARCHES)])
            tours += 1
        if job.status != "done":
            raise SystemExit(job.message)
        found["during_a_crawl"] = watch.figures()
    watch.window.close()
    return found


def print_table(found: dict[str, Any]) -> None:
    print(f"A usable window on {found['reviews']:,} reviews: {found['usable_window_s']:.2f} s")
    for key in ("at_rest", "during_a_crawl"):
        if figures := found.get(key):
            title = key.replace("_", " ").capitalize()
            print(f"\n{title:24}{'first ms':>10}{'median ms':>11}{'longest stall ms':>18}")
            for name, step in figures["steps"].items():
                print(f"{name:24}" + "{:10}{:11}{:18}".format(*step.values()))
            print(f"{'all':34}{figures['median_ms']:11}{figures['longest_stall_ms']:18}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("workspace", nargs="?", type=Path)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--no-crawl", action="store_true", help="measure only at rest")
    parser.add_argument("--launched", type=float, help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.launched:
        found = measure(asked.workspace, asked.launched, crawl=not asked.no_crawl)
        print(json.dumps(found)) if asked.json else print_table(found)
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "workspace"
        command = [sys.executable, "-m", "cli", "--workspace", str(folder)]
        if asked.workspace:
            shutil.copytree(asked.workspace, folder)
        preparation = ["analyse"] if asked.workspace else ["import", str(CORPORA)]
        subprocess.run([*command, *preparation], check=True, stdout=subprocess.DEVNULL)
        # An installed program starts from compiled modules.
        environ.pop("PYTHONDONTWRITEBYTECODE", None)
        subprocess.run([sys.executable, "-c", "import gui.window, etl.rankings"], check=True)
        switches = ["--json"] * asked.json + ["--no-crawl"] * asked.no_crawl
        again = [sys.executable, "-m", "benchmarks.app", str(folder), *switches]
        subprocess.run(
            [*again, "--launched", str(time.time())],
            check=True,
            env=environ | {"XDG_CONFIG_HOME": scratch},
        )


if __name__ == "__main__":
    main()
