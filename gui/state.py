"""What the pages share: the workspace, the filters, the running jobs, and the way to each other."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from db.workspace import Workspace
from gui.preferences import preferences
from gui.queries.places import Contents
from gui.queries.scope import Row, Scope, Selection
from gui.work.answering import Reading, forget
from gui.work.job import Job
from gui.work.loader import Loader
from gui.work.reader import READER, Answer
from gui.work.watcher import Watcher


class State(QObject):
    outdated = Signal()
    """The user changed something that bears on every page."""
    navigated = Signal(str, object)
    job_started = Signal(Job)
    told = Signal(str, str, object)
    """Good news, with the name of a next step and the function that takes it."""
    failed = Signal(str)
    workspace_chosen = Signal(Path)
    demo_chosen = Signal()

    def __init__(self, parent: QObject, folder: Path | None) -> None:
        super().__init__(parent)
        # A read that gives up soon can say why it waits, and be replaced by a newer one.
        self.workspace = Workspace(folder, patience=2)
        self.scope = Scope()
        self.place_id: str | None = None
        """The place that the user looked at last."""
        self.contents = Contents()
        self.jobs: list[Job] = []
        self.listed_jobs: list[Job] = []
        self._group = self.workspace.folder.as_uri().replace("/", "|")
        self.watcher = Watcher(self, self.workspace)
        self.watcher.started.connect(self._track)

    def filter(self, scope: Scope) -> None:
        if scope != self.scope:
            self.scope = scope
            self.outdated.emit()

    def go(self, page: str, target: Any = None) -> None:
        self.navigated.emit(page, target)

    def show_reviews(self, selection: Selection) -> None:
        self.go("reviews", selection)

    def open_place(self, place: Row, column: str, *, filtered: bool = True) -> None:
        """Follow a click in a table of places."""
        if column == "reviews":
            scope = self.scope if filtered else Scope()
            self.show_reviews(Selection(scope.at(place["name"], place["place_id"])))
        else:
            self.go("place", place["place_id"])

    def tell(self, news: str) -> None:
        self.told.emit(news, "", None)

    def ask(self, reading: Reading) -> Answer:
        return READER.ask(self.workspace.folder, self.workspace.patience, reading)

    def run(self, work: Callable[[], Any]) -> None:
        """Do a short task, such as a small write, off the UI thread."""
        loader = Loader(self)
        loader.failed.connect(self.failed)
        loader.load(work, lambda _: self.watcher.hurry())
        loader.working.connect(loader.deleteLater)

    def start(
        self,
        title: str,
        task: str,
        *arguments: Any,
        grace: float = 2,
        quiet: bool = False,
        listed: bool = False,
    ) -> Job:
        """Start a function of `gui.work.tasks` on this workspace, in a process of its own.

        A `quiet` job's failure is left to its caller. A `listed` one shows on the Collect page.
        """
        target = f"gui.work.tasks:{task}"
        job = Job(self, title, target, self.workspace.folder, *arguments, grace=grace)
        if listed:
            self.listed_jobs.append(job)
        self._track(job, quiet or listed)
        return job

    def collect(self, title: str, task: str, *arguments: Any) -> Job:
        """Start a crawl or an import, and turn to where its progress shows."""
        job = self.start(title, task, *arguments, grace=20, listed=True)
        self.go("collect")
        return job

    def change(self, title: str, function: str, *arguments: Any, **options: Any) -> Job:
        """Call `function` ("module:name") on the workspace, in a process that may wait its turn."""
        return self.start(title, "change", function, arguments, options)

    def remember(self, name: str, value: Any) -> None:
        """Keep something for this workspace, on this computer."""
        preferences().setValue(f"{self._group}/{name}", json.dumps(value))

    def recall(self, name: str, default: Any = None) -> Any:
        kept = preferences().value(f"{self._group}/{name}")
        return json.loads(kept) if isinstance(kept, str) else default

    def close(self) -> None:
        preferences().sync()
        for timer in self.findChildren(QTimer):
            timer.stop()
        for job in self.jobs:
            job.cancel()
        self.ask(forget)

    def _track(self, job: Job, quiet: bool = False) -> None:
        self.jobs = [*(each for each in self.jobs if each.active), job]
        if not quiet:
            job.failed.connect(self.failed)
        job.ended.connect(self.watcher.hurry)
        self.job_started.emit(job)
