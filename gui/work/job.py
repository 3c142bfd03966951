"""Long work in a process of its own, with progress, pause and cancel.

A thread would share the interpreter's lock with the window, and could not be stopped.
"""

import multiprocessing
import threading
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from gui.wording import without_commands
from gui.work import child
from gui.work.loader import sentence_for


class Job(QObject):
    """Calls the function named `target` ("module:name") with `arguments` and then `progress`.

    `grace` is how many seconds a cancelled job has to stop by itself.
    """

    succeeded = Signal(object)
    failed = Signal(str)
    changed = Signal()
    ended = Signal()
    _heard = Signal(str, object)

    def __init__(
        self, parent: QObject, title: str, target: str, *arguments: Any, grace: float = 2
    ) -> None:
        super().__init__(parent)
        self.title = title
        self.message = "Starting"
        self.status = "running"
        self._grace = grace
        context = multiprocessing.get_context("spawn")
        self._pipe, self._far_end = context.Pipe()
        self._process = context.Process(
            target=child.run_job, args=(self._far_end, target, arguments)
        )
        self._started = threading.Event()
        self._heard.connect(self._hear, Qt.ConnectionType.QueuedConnection)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def active(self) -> bool:
        return self.status in ("running", "paused", "stopping")

    def pause(self) -> None:
        if self.status == "running":
            self._order("pause", "paused")

    def resume(self) -> None:
        if self.status == "paused":
            self._order("resume", "running")

    def cancel(self) -> None:
        if self.status in ("running", "paused"):
            self._order("cancel", "stopping")
            threading.Thread(target=self._end_after_grace).start()

    def _order(self, order: str, status: str) -> None:
        with suppress(OSError):
            self._pipe.send(order)
        self.status = status
        self.changed.emit()

    def _end_after_grace(self) -> None:
        self._started.wait()
        self._listener.join(self._grace)
        if self._listener.is_alive():
            self._process.kill()

    def _listen(self) -> None:
        try:
            self._process.start()
        finally:
            self._started.set()
            self._far_end.close()
        # RuntimeError: the window has closed, and taken this object with it.
        with suppress(RuntimeError):
            kind, value = "progress", None
            try:
                while kind == "progress":
                    kind, value = self._pipe.recv()
                    self._heard.emit(kind, value)
            except (EOFError, OSError):
                self._process.join()
                self._heard.emit("failed", child.DIED)
        self._process.join()

    def _hear(self, kind: str, value: Any) -> None:
        if kind == "progress":
            self.message = without_commands(value)
        elif self.status == "stopping":
            self.status, self.message = "stopped", "Stopped"
        elif kind == "done":
            self.status = "done"
            self.message = without_commands(value) if isinstance(value, str) else "Finished"
            self.succeeded.emit(value)
        else:
            self.status, self.message = "failed", sentence_for(value)
            self.failed.emit(self.message)
        self.changed.emit()
        if not self.active:
            self.ended.emit()
