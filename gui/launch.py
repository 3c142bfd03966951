"""Starting the app."""

import gc
import importlib
import logging
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gui.display import require_display
from gui.work.reader import READER

if TYPE_CHECKING:
    from gui.window import Window


_MILLISECONDS_TO_FIRST_PAGE = 1500


def run_app(folder: Path | None) -> int:
    """Open the window on a workspace, and return the exit code once it is closed."""
    window = open_window(folder)

    from PySide6.QtWidgets import QApplication

    from gui.work.loader import LOG, sentence_for

    LOG.parent.mkdir(parents=True, exist_ok=True)
    logging.getLogger("guestlens").addHandler(logging.FileHandler(LOG, "w", "utf-8", delay=True))
    sys.excepthook = lambda _, error, __: window.desk.state.failed.emit(sentence_for(error))
    signal.signal(signal.SIGINT, lambda *_: window.close())
    return QApplication.exec()


def open_window(folder: Path | None) -> "Window":
    READER.start()
    with ThreadPoolExecutor(1) as pool:
        checked = pool.submit(require_display)
        _read_ahead(folder)
        # Qt loads while the check runs. If it cannot load, the check says why.
        with suppress(ImportError):
            import gui.window  # noqa: F401
        checked.result()

    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from gui.window import Window
    from gui.work.loader import Loader

    # Painting gives up the interpreter's lock at every call into Qt, and must get it back quickly.
    sys.setswitchinterval(0.0005)
    application = QApplication.instance() or QApplication(["guestlens"])
    application.setApplicationName("Guestlens")
    gc.disable()
    gc.freeze()
    window = Window(folder)
    _collect_garbage(window)
    window.show()
    QTimer.singleShot(
        _MILLISECONDS_TO_FIRST_PAGE, lambda: Loader(window).load(_warm_up, lambda _: gc.freeze())
    )
    return window


def _read_ahead(folder: Path | None) -> None:
    """Have the extract made while Qt loads. If that fails, the window asks again and says why."""
    from db.workspace import Workspace
    from gui.work.answering import catch_up

    READER.ask(Workspace(folder).folder, 0, partial(catch_up, whole=False))


def _collect_garbage(window: "Window") -> None:
    """Qt objects must be freed on the UI thread, so no other may collect garbage.

    Young objects are looked through often, and all of them when the user turns to another program.
    """
    from PySide6.QtCore import QTimer
    from PySide6.QtGui import QGuiApplication

    was_active = False

    def collect() -> None:
        nonlocal was_active
        is_active = QGuiApplication.focusWindow() is not None
        gc.collect(2 if was_active and not is_active else 1)
        was_active = is_active

    timer = QTimer(window, interval=100)
    timer.timeout.connect(collect)
    timer.start()


def _warm_up() -> None:
    """Load what other pages need while the user looks at the first."""
    from gui.charts.world import outlines
    from gui.navigation import DESTINATIONS

    outlines()
    # NumPy would load this for the first percentile, on the UI thread.
    importlib.import_module("numpy.ma")
    for each in DESTINATIONS.values():
        importlib.import_module(f"gui.pages.{each.page.partition(':')[0]}")
