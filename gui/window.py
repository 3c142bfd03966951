"""The main window, which holds one workspace at a time."""

from pathlib import Path

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QCloseEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow

from db.workspace import default_folder
from gui import theme
from gui.desk import Desk
from gui.preferences import preferences


class Window(QMainWindow):
    def __init__(self, folder: Path | None) -> None:
        super().__init__()
        dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        chosen = theme.THEMES.get(str(preferences().value("theme")))
        theme.start()
        theme.apply(chosen or (theme.DARK if dark else theme.LIGHT))
        self.setWindowIcon(theme.icon("message-star", theme.LIGHT.accent))
        self.setMinimumSize(1000, 560)
        self.resize(self.screen().availableSize().boundedTo(self.minimumSize() * 1.44))
        if isinstance(geometry := preferences().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self._open(folder)

    def closeEvent(self, event: QCloseEvent) -> None:
        preferences().setValue("geometry", self.saveGeometry())
        self.desk.leave()

    def _open(self, folder: Path | None) -> None:
        self.desk = Desk(folder)
        self.desk.state.workspace_chosen.connect(self._switch, Qt.ConnectionType.QueuedConnection)
        self.desk.state.demo_chosen.connect(self._open_demo, Qt.ConnectionType.QueuedConnection)
        self.setCentralWidget(self.desk)
        # No control is marked until the user presses Tab.
        self.desk.setFocus()
        folder = self.desk.state.workspace.folder
        is_demo = folder == default_folder("demo").resolve()
        self.setWindowTitle(
            f"{'Demo, with invented reviews' if is_demo else folder.name} – Guestlens"
        )

    def _switch(self, folder: Path) -> None:
        self.desk.leave()
        self._open(folder)

    def _open_demo(self) -> None:
        self._switch(default_folder("demo"))
        self.desk.opened.connect(self._fill_demo)

    def _fill_demo(self) -> None:
        state = self.desk.state
        if not state.contents.reviews or state.recall("demo_unfinished"):
            state.remember("demo_unfinished", True)
            job = state.collect("Demo", "crawl", None, {})
            job.succeeded.connect(lambda: state.remember("demo_unfinished", False))
