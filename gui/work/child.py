"""Where the window's child processes begin. They import no Qt."""

import os
import pkgutil
import signal
import traceback
from multiprocessing.connection import Connection
from typing import Any

from db.errors import GuestlensError

DIED = GuestlensError(
    "The work stopped unexpectedly, perhaps for lack of memory. Nothing is lost; try it again."
)


class Cancelled(BaseException):
    """Raised from `progress`. It passes handlers of ordinary errors, as Ctrl-C does."""


class Reporter:
    """A job's `progress`. It is also where the job learns that it was paused or cancelled."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe

    def __call__(self, message: str) -> None:
        self.say(message)
        self.obey()

    def say(self, message: str) -> None:
        self._pipe.send(("progress", message))

    def has_orders(self) -> bool:
        return self._pipe.poll()

    def obey(self) -> None:
        """Wait while the job is paused, and raise once it is cancelled."""
        paused = False
        while paused or self._pipe.poll():
            order = self._pipe.recv()
            if order == "cancel":
                raise Cancelled
            paused = order == "pause"


def run_job(pipe: Connection, target: str, arguments: tuple[Any, ...]) -> None:
    """Call the function named `target`, and send back how it ended."""
    _give_way(15)
    try:
        pipe.send(("done", pkgutil.resolve_name(target)(*arguments, Reporter(pipe))))
    except (Cancelled, EOFError, ConnectionError, KeyboardInterrupt):
        pass
    except Exception as error:
        pipe.send(("failed", portable(error)))


def run_reader(pipe: Connection) -> None:
    _give_way(3)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    from gui.work.answering import serve

    serve(pipe)


def portable(error: Exception) -> Exception:
    """The error in a form that can be sent to the window."""
    if isinstance(error, GuestlensError | OSError):
        return error
    return RuntimeError("".join(traceback.format_exception(error)))


def _give_way(niceness: int) -> None:
    """Let the window have the processor first, on the systems where Python can ask for that."""
    if hasattr(os, "nice"):
        os.nice(niceness)
