"""What the pages share: the workspace, the filters, the running jobs, and the way to each other."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from platformdirs import user_config_path
from PySide6.QtCore import QObject, QSettings, Signal

from db.workspace import Workspace
from gui.queries.places import Contents
from gui.queries.scope import Scope, Selection
from gui.work.job import Job
from gui.work.loader import Loader
from gui.work.watcher import Watcher


def preferences() -> QSettings:
    """What the app remembers between runs, apart from the workspaces themselves."""
    path = user_config_path("guestlens", appauthor=False) / "app.ini"
    return QSettings(str(path), QSettings.Format.IniFormat)


class State(QObject):
    outdated = Signal(bool)
    """What is shown must be read again. True if the user's question changed, not just the data."""
    navigated = Signal(str, object)
    job_started = Signal(Job)
    told = Signal(str)
    failed = Signal(str)
    workspace_chosen = Signal(Path)

    def __init__(self, parent: QObject, folder: Path | None) -> None:
        super().__init__(parent)
        # A read that gives up soon can say why it waits, and be replaced by a newer one.
        self.workspace = Workspace(folder, patience=2)
        self.scope = Scope()
        self.contents = Contents()
        self.jobs: list[Job] = []
        self.watcher = Watcher(self, self.workspace)
        self.watcher.started.connect(self._track)
        self.watcher.written.connect(lambda: self.outdated.emit(False))

    def filter(self, scope: Scope) -> None:
        if scope != self.scope:
            self.scope = scope
            self.outdated.emit(True)

    def go(self, page: str, target: Any = None) -> None:
        self.navigated.emit(page, target)

    def show_reviews(self, selection: Selection) -> None:
        self.go("reviews", selection)

    def run(self, work: Callable[[], Any], done: Callable[[Any], object] | None = None) -> None:
        """Do a short task, such as a small write, off the UI thread."""
        loader = Loader(self)
        loader.failed.connect(self.failed)
        loader.load(work, done or (lambda _: self.watcher.look()))
        loader.working.connect(loader.deleteLater)

    def start(self, title: str, task: str, *arguments: Any, grace: float = 2) -> Job:
        """Start a function of `gui.work.tasks` on this workspace, in a process of its own."""
        target = f"gui.work.tasks:{task}"
        job = Job(self, title, target, self.workspace.folder, *arguments, grace=grace)
        self._track(job)
        return job

    def close(self) -> None:
        self.watcher.stop()
        for job in self.jobs:
            job.cancel()

    def _track(self, job: Job) -> None:
        self.jobs = [*(each for each in self.jobs if each.active), job]
        job.failed.connect(self.failed)
        self.job_started.emit(job)
