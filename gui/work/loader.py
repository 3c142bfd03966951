"""Short work on a thread, with its result delivered on the UI thread."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from platformdirs import user_log_path
from PySide6.QtCore import QObject, Qt, Signal

from db.errors import GuestlensError, WarehouseBusy

LOG = user_log_path("guestlens", appauthor=False) / "app.log"
_THREADS = ThreadPoolExecutor(4, "guestlens")


def sentence_for(error: BaseException) -> str:
    """What to tell the user about a failure. The details of an unforeseen one go to the log."""
    if isinstance(error, GuestlensError):
        return str(error)
    if isinstance(error, OSError) and error.filename:
        return f"Cannot use {error.filename} ({error.strerror}). Choose another file or folder."
    logging.getLogger("guestlens").error("Unforeseen failure", exc_info=error)
    return (
        f"Something went wrong ({type(error).__name__}). Try again, "
        f"and if it happens again, report it together with the file {LOG}."
    )


@dataclass
class _Request:
    work: Callable[[], Any]
    done: Callable[[Any], object]
    interrupt: Callable[[], object] | None
    wanted: bool = True


class Loader(QObject):
    """Runs one function at a time. A new one replaces any that waits, so nothing piles up.

    Work that finds the warehouse busy is tried again until it succeeds or is replaced.
    """

    failed = Signal(str)
    blocked = Signal(bool)
    working = Signal(bool)
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: _Request | None = None
        self._next: _Request | None = None
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return self._running is None

    def load(
        self,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        *,
        outdates: bool = True,
        interrupt: Callable[[], object] | None = None,
    ) -> None:
        """Call `done(work())`. With `outdates`, the result of earlier work is never shown.

        `interrupt` is called if this work is itself outdated while it runs.
        """
        if outdates:
            self.cancel()
        self._next = _Request(work, done, interrupt)
        if self._running is None:
            self.working.emit(True)
            self._start_next()

    def cancel(self) -> None:
        self._next = None
        if self._running:
            self._running.wanted = False
            if self._running.interrupt:
                self._running.interrupt()

    def _start_next(self) -> None:
        self._running, self._next = self._next, None
        if self._running:
            _THREADS.submit(self._running.work).add_done_callback(self._announce)
        else:
            self.working.emit(False)

    def _announce(self, outcome: Future[Any]) -> None:
        # The window may have closed meanwhile, and taken this object with it.
        with suppress(RuntimeError):
            self._finished.emit(outcome)

    def _deliver(self, outcome: Future[Any]) -> None:
        request, error = self._running, outcome.exception()
        try:
            if not (request and request.wanted):
                return
            self.blocked.emit(isinstance(error, WarehouseBusy))
            if isinstance(error, WarehouseBusy):
                self._next = self._next or request
            elif error:
                self.failed.emit(sentence_for(error))
            else:
                request.done(outcome.result())
        finally:
            self._start_next()
