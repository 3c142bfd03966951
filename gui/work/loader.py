"""Short work, on a thread or in the reader, with its result delivered on the UI thread."""

import logging
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from platformdirs import user_log_path
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from db.errors import GuestlensError, WarehouseBusy
from gui.wording import without_commands
from gui.work.reader import Answer

LOG = user_log_path("guestlens", appauthor=False) / "app.log"
_SECONDS_AT_A_TIME = 0.006
Steps = Iterator[Any]
"""Work on the UI thread. It may be paused at any `yield`, and always is at `yield PAUSE`."""
PAUSE = True
_THREADS = ThreadPoolExecutor(4, "guestlens")


def sentence_for(error: BaseException) -> str:
    """What to tell the user about a failure. The details of an unforeseen one go to the log."""
    if isinstance(error, GuestlensError):
        return without_commands(str(error))
    if isinstance(error, OSError) and error.filename:
        return f"Cannot use {error.filename} ({error.strerror}). Choose another file or folder."
    logging.getLogger("guestlens").error("Unforeseen failure", exc_info=error)
    return (
        f"Something went wrong ({type(error).__name__}). Try again, "
        f"and if it happens again, report it together with the file {LOG}."
    )


@dataclass
class _Request:
    start: Callable[[], Future[Any]]
    done: Callable[[Any], object]
    outcome: Future[Any] | None = None
    wanted: bool = True


def _nothing() -> Future[None]:
    finished: Future[None] = Future()
    finished.set_result(None)
    return finished


class Loader(QObject):
    """Runs one function at a time. A new one replaces any that waits, so nothing piles up.

    Work that finds the warehouse busy is tried again until it succeeds or is replaced. A `done`
    with much to draw can return `Steps`, between which the window takes input.
    """

    failed = Signal(str)
    blocked = Signal(bool)
    working = Signal(bool)
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: _Request | None = None
        self._next: _Request | None = None
        self._steps: Steps = iter(())
        self._pause = QTimer(self, singleShot=True, interval=1)
        self._pause.timeout.connect(self._step)
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return self._running is None

    def load(
        self, work: Callable[[], Any], done: Callable[[Any], object], *, outdates: bool = True
    ) -> None:
        """Call `done(work())`. With `outdates`, the result of earlier work is never shown."""
        self.follow(partial(_THREADS.submit, work), done, outdates=outdates)

    def follow(
        self,
        start: Callable[[], Future[Any]],
        done: Callable[[Any], object],
        *,
        outdates: bool = True,
    ) -> None:
        """As `load`, for work that `start` has done elsewhere."""
        if outdates:
            self.cancel()
        self._next = _Request(start, done)
        if self._running is None:
            self.working.emit(True)
            self._start_next()

    def pace(self, steps: Steps) -> None:
        """Take steps on the UI thread, with pauses between them."""
        self.follow(_nothing, lambda _: steps)

    def cancel(self) -> None:
        self._next = None
        if self._running:
            self._running.wanted = False
            if isinstance(self._running.outcome, Answer):
                self._running.outcome.interrupt()

    def _start_next(self) -> None:
        self._running, self._next = self._next, None
        if self._running:
            self._running.outcome = self._running.start()
            self._running.outcome.add_done_callback(self._announce)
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
            elif isinstance(steps := request.done(outcome.result()), Generator):
                self._steps = steps
        finally:
            self._step()

    def _step(self) -> None:
        steps, self._steps = self._steps, iter(())
        until = time.perf_counter() + _SECONDS_AT_A_TIME
        try:
            for pause in steps if self._running and self._running.wanted else ():
                if pause or time.perf_counter() > until:
                    self._steps = steps
                    self._pause.start()
                    return
        finally:
            if not self._pause.isActive():
                self._start_next()
