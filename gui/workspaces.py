"""Creating, opening, backing up and exporting workspaces."""

from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from db.workspace import Workspace
from gui import theme
from gui.preferences import preferences
from gui.state import State
from gui.widgets.basics import literal
from gui.widgets.exports import TABLE_FORMATS, announce, announce_when_saved, ask_where

_MOST_RECENT = 8


def _remembered() -> list[Path]:
    return [Path(each) for each in str(preferences().value("recent", "")).splitlines()]


def note_opened(folder: Path) -> None:
    recent = list(dict.fromkeys([folder, *_remembered()]))[:_MOST_RECENT]
    preferences().setValue("recent", "\n".join(map(str, recent)))


def recent_workspaces(state: State) -> list[Path]:
    others = (folder for folder in _remembered() if folder != state.workspace.folder)
    return [folder for folder in others if Workspace(folder).warehouse.exists()]


class WorkspaceMenu(QMenu):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent)
        self._state, self._owner = state, parent
        self.aboutToShow.connect(self._fill)

    def create_workspace(self) -> None:
        title = "Name a folder for the new workspace"
        chosen, _ = QFileDialog.getSaveFileName(self._owner, title, str(Path.home() / "Reviews"))
        if chosen:
            self._state.workspace_chosen.emit(Path(chosen))

    def open_workspace(self) -> None:
        if not (
            chosen := QFileDialog.getExistingDirectory(self._owner, "Open a workspace or a backup")
        ):
            return
        if Workspace(chosen).warehouse.exists():
            self._state.workspace_chosen.emit(Path(chosen))
        else:
            self._state.failed.emit(
                f"{chosen} is not a workspace. Choose a folder that holds warehouse.duckdb."
            )

    def _fill(self) -> None:
        theme.dress(self)
        self.clear()
        self.addAction("New workspace…", self.create_workspace)
        self.addAction("Open a workspace or a backup…", self.open_workspace)
        self.addAction("Open the demo", self._state.demo_chosen.emit)
        self.addSeparator()
        for folder in recent_workspaces(self._state):
            self.addAction(literal(str(folder)), partial(self._state.workspace_chosen.emit, folder))
        self.addSeparator()
        self.addAction("Back up…", self._back_up)
        self.addAction("Export all reviews…", self._export)

    def _back_up(self) -> None:
        state = self._state
        if chosen := QFileDialog.getExistingDirectory(self._owner, "Where to keep the backup"):
            target = (
                Path(chosen) / f"{state.workspace.folder.name}-{datetime.now():%Y-%m-%d-%H%M%S}"
            )
            job = state.change("Backup", "db.backups:back_up", target)
            job.succeeded.connect(partial(announce, state))

    def _export(self) -> None:
        if path := ask_where(self._owner, "Reviews", TABLE_FORMATS):
            announce_when_saved(
                self._state, self._state.start("Export", "export_reviews", path, grace=20), path
            )
