"""Noticing that the workspace changed, whichever program changed it, and catching up."""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from db.workspace import Workspace
from etl.pipeline import is_behind
from gui.wording import count_of
from gui.work.job import Job
from gui.work.loader import Loader
from gui.work.tasks import WAITING

_MILLISECONDS_BETWEEN_LOOKS = 500


class Watcher(QObject):
    """Looks at the warehouse's stamp and the inbox, neither of which opens the warehouse."""

    written = Signal()
    started = Signal(Job)
    lost = Signal(str)
    held_up = Signal(str)
    """Why batches wait, or an empty text once they no longer do."""

    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self.job: Job | None = None
        self._workspace = workspace
        self._stamp, self._quiet_until = 0, 0.0
        self._checked: tuple[int, int] | None = None
        self._set_aside = self._damaged()
        self._check = Loader(self)
        self._timer = QTimer(self, interval=_MILLISECONDS_BETWEEN_LOOKS)
        self._timer.timeout.connect(self.look)

    def start(self, stamp: int) -> None:
        """Look out for changes since the warehouse had this stamp."""
        self._stamp = stamp
        self._timer.start()

    def keep_quiet(self, seconds: float) -> None:
        """Put off telling of the next change."""
        self._quiet_until = time.monotonic() + seconds

    def hurry(self) -> None:
        """Tell at once of a change that the user made."""
        self.keep_quiet(0)
        self.look()

    def retry(self) -> None:
        """Go on with an analysis that failed or was stopped."""
        self.job, self._checked = None, None
        self.look()

    def look(self) -> None:
        if not self._timer.isActive():
            return
        stamp, waiting = self._workspace.stamp(), len(self._workspace.inbox.waiting())
        if stamp != self._stamp and time.monotonic() >= self._quiet_until:
            self._stamp = stamp
            self.written.emit()
        self.held_up.emit(self._reason(waiting))
        if (damaged := self._damaged()) > self._set_aside:
            self.lost.emit(
                "Some new reviews could not be read, and were moved to "
                f"{self._workspace.inbox.damaged}. Repeat the import or crawl that brought them."
            )
        self._set_aside = damaged
        resting = self.job is None or self.job.status == "done"
        if resting and self._check.idle and self._checked != (stamp, waiting):
            self._checked = (stamp, waiting)
            self._check.load(lambda: is_behind(self._workspace), self._catch_up)

    def _damaged(self) -> int:
        return len(list(self._workspace.inbox.damaged.glob("*")))

    def _catch_up(self, behind: bool) -> None:
        if behind:
            self.job = Job(self, "Analysis", "gui.work.tasks:catch_up", self._workspace.folder)
            self.started.emit(self.job)

    def _reason(self, waiting: int) -> str:
        if not (self.job and self.job.active and self.job.message == WAITING):
            return ""
        what = f"{count_of(waiting, 'batch', 'batches')} of new reviews" if waiting else "Results"
        return (
            f"{what} cannot be stored while another program has the warehouse open. "
            "Close its connection, and Guestlens carries on by itself. Nothing is lost."
        )
