"""A folder whose saved web pages are imported as they appear."""

import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from gui.state import State
from gui.work.job import Job
from gui.work.loader import Loader
from gui.work.saved_pages import Signatures, signatures

_MILLISECONDS_BETWEEN_LOOKS = 1000


class WatchedFolder(QObject):
    """A page is imported once it has stopped growing, and again only if it is saved anew."""

    changed = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._state = state
        self._previous: Signatures = {}
        self._job: Job | None = None
        self.trouble, self._looked = "", 0.0
        self._loader = Loader(self)
        self._loader.failed.connect(self._note)
        self._timer = QTimer(self, interval=_MILLISECONDS_BETWEEN_LOOKS)
        self._timer.timeout.connect(self._look)
        self._timer.start()

    @property
    def folder(self) -> Path | None:
        remembered = self._state.recall("watched_folder")
        return Path(remembered) if remembered else None

    def watch(self, folder: Path | None) -> None:
        self._loader.cancel()
        self._state.remember("watched_folder", folder and str(folder))
        self._state.remember("watched_pages", {})
        self._previous, self.trouble = {}, ""
        self.changed.emit()

    def _note(self, trouble: str) -> None:
        if trouble != self.trouble:
            self.trouble = trouble
            self.changed.emit()

    def _look(self) -> None:
        if (folder := self.folder) and self._loader.idle and not (self._job and self._job.active):
            self._looked = time.monotonic()
            look = partial(self._state.ask, partial(signatures, folder=folder))
            self._loader.follow(look, self._import_new)

    def _import_new(self, found: Signatures) -> None:
        self._note("")
        # A folder with very many files is looked through less often.
        spent = round(1000 * (time.monotonic() - self._looked))
        self._timer.setInterval(max(_MILLISECONDS_BETWEEN_LOOKS, 10 * spent))
        done, previous, self._previous = (
            self._state.recall("watched_pages", {}),
            self._previous,
            found,
        )
        ready = {
            name: signature
            for name, signature in found.items()
            if previous.get(name) == signature != done.get(name)
        }
        if ready and (folder := self.folder) and not (self._job and self._job.active):
            files: dict[Path, dict] = {folder / name: {} for name in ready}
            self._job = self._state.start("Saved pages", "import_paths", files, listed=True)
            self._job.ended.connect(lambda: self._state.remember("watched_pages", done | ready))
