"""How quickly the app opens, turns pages and filters, and how long its UI thread ever stalls.

    python -m benchmarks.app [WORKSPACE]

Without a workspace, all the corpora in ../shared are imported into a temporary one first. The
second round runs during a crawl of the demo sites, on a copy of the workspace.
"""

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

CORPORA = Path(__file__).resolve().parents[2] / "shared" / "corpora"
ROUNDS, SECONDS_TO_LOOK = 3, 4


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

        loop, heart, last = (
            QEventLoop(),
            QTimer(timerType=Qt.TimerType.PreciseTimer),
            time.perf_counter(),
        )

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
        self.wait(name, lambda: self.desk.page.presented > shown)
        self.wait(name, lambda: True)
        self.times[name].append(time.perf_counter() - started)
        loaders = self.desk.page.findChildren(Loader)
        if not self.desk.state.jobs:
            self.wait(name, lambda: all(loader.idle for loader in loaders))

    def tour(self) -> None:
        desk, state = self.desk, self.desk.state
        self.time("hotels", partial(state.go, "hotel"))
        self.time("filter the hotels", partial(desk.filters.language.setCurrentIndex, 1))
        largest = max(desk.page.table.rows, key=lambda place: place["dated"])
        self.time("clear the filter", desk.filters.clear.click)
        self.time("restaurants", partial(state.go, "restaurant"))
        self.time("largest place", partial(state.go, "place", largest["place_id"]))
        self.time("filter the place", partial(desk.filters.traveller.setCurrentIndex, 1))
        self.time("clear the filter", desk.filters.clear.click)
        for page in (
            "compare",
            "areas",
            "ranking",
            "topics",
            "reviews",
            "collect",
            "sql",
            "models",
        ):
            self.time(page, partial(state.go, page))

    def report(self, title: str) -> None:
        print(f"\n{title:24}{'first ms':>10}{'median ms':>11}{'longest stall ms':>18}")
        for name, times in self.times.items():
            figures = (times[0], statistics.median(times), self.stalls[name])
            print(f"{name:24}" + "{:10.0f}{:11.0f}{:18.0f}".format(*(1000 * x for x in figures)))
        every = [each for times in self.times.values() for each in times]
        longest = max(self.stalls[name] for name in self.times)
        print(f"{'all':34}{1000 * statistics.median(every):11.0f}{1000 * longest:18.0f}")
        self.times.clear()
        self.stalls.clear()


def measure(folder: Path, launched: float) -> None:
    watch = Stopwatch(folder)
    watch.wait("start", lambda: watch.desk.page and watch.desk.page.presented)
    state = watch.desk.state
    print(f"A usable window on {state.contents.reviews:,} reviews: {time.time() - launched:.2f} s")
    looked = time.perf_counter() + SECONDS_TO_LOOK
    watch.wait("look", lambda: time.perf_counter() > looked)
    print(f"Longest stall while the first page is looked at: {1000 * watch.stalls['look']:.0f} ms")
    for _ in range(ROUNDS):
        watch.tour()
    watch.report("At rest")
    crawl = state.collect("Demo", "crawl", None, {})
    while crawl.active:
        watch.tour()
    watch.report("During a crawl")
    print(crawl.message)
    watch.window.close()


def main() -> None:
    if sys.argv[1:2] == ["--launched"]:
        measure(Path(sys.argv[3]), float(sys.argv[2]))
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "workspace"
        command = [sys.executable, "-m", "cli", "--workspace", str(folder)]
        if sys.argv[1:]:
            shutil.copytree(sys.argv[1], folder)
            subprocess.run([*command, "analyse"], check=True, capture_output=True)
        else:
            subprocess.run([*command, "import", str(CORPORA)], check=True)
        # An installed program starts from compiled modules.
        environ.pop("PYTHONDONTWRITEBYTECODE", None)
        subprocess.run([sys.executable, "-c", "import gui.window, etl.rankings"], check=True)
        again = [
            sys.executable,
            "-m",
            "benchmarks.app",
            "--launched",
            str(time.time()),
            str(folder),
        ]
        subprocess.run(again, check=True, env=environ | {"XDG_CONFIG_HOME": scratch})


if __name__ == "__main__":
    main()
