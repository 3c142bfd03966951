"""Starting the app."""

import gc
import logging
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from gui.display import require_display


def run_app(folder: Path | None) -> int:
    """Open the window on a workspace, and return the exit code once it is closed."""
    with ThreadPoolExecutor(1) as pool:
        checked = pool.submit(require_display)
        # Qt loads while the check runs. If it cannot load, the check says why.
        with suppress(ImportError):
            import gui.window  # noqa: F401
        checked.result()

    from pyqtgraph.util.garbage_collector import GarbageCollector
    from PySide6.QtWidgets import QApplication

    from gui.window import Window
    from gui.work.loader import sentence_for

    application = QApplication.instance() or QApplication(["guestlens"])
    application.setApplicationName("Guestlens")
    window = Window(folder)
    workspace = window.desk.state.workspace
    workspace.create_folders()
    log = logging.FileHandler(workspace.folder / "app.log", encoding="utf-8", delay=True)
    logging.getLogger("guestlens").addHandler(log)
    sys.excepthook = lambda _, error, __: window.desk.state.failed.emit(sentence_for(error))
    signal.signal(signal.SIGINT, lambda *_: window.close())
    # Painting gives up the interpreter's lock at every call into Qt, and must get it back quickly.
    sys.setswitchinterval(0.0005)
    # Qt objects must be freed on this thread, so no other may collect garbage.
    gc.freeze()
    _collector = GarbageCollector()
    window.show()
    return application.exec()
