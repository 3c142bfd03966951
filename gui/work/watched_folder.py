"""A folder whose saved web pages are imported as they appear."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from gui.state import State
from gui.work.job import Job
from gui.work.loader import Loader

_PAGES = (".html", ".htm", ".xhtml", ".mhtml", ".mht", ".har")
Signatures = dict[str, list[int]]


def _signatures(folder: Path) -> Signatures:
    """The size and time of each saved page. A browser's folders of page assets are not entered."""
    pages = [path for path in folder.iterdir() if path.suffix.lower() in _PAGES and path.is_file()]
    return {path.name: [path.stat().st_size, path.stat().st_mtime_ns] for path in pages}


class WatchedFolder(QObject):
    """A page is imported once it has stopped growing, and again only if it is saved anew."""

    changed = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._state = state
        self._previous: Signatures = {}
        self._job: Job | None = None
        self.trouble = ""
        self._loader = Loader(self)
        self._loader.failed.connect(self._note)
        self._timer = QTimer(self, interval=1000)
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
        if (folder := self.folder) and not (self._job and self._job.active):
            self._loader.load(lambda: _signatures(folder), self._import_new, outdates=False)

    def _import_new(self, found: Signatures) -> None:
        self._note("")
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
            paths = [folder / name for name in ready]
            self._job = self._state.start("Saved pages", "import_paths", paths, {}, listed=True)
            self._job.ended.connect(lambda: self._state.remember("watched_pages", done | ready))
