"""A job's side of the pipe. It runs in its own process, and imports no Qt."""

import pkgutil
import traceback
from multiprocessing.connection import Connection
from typing import Any

from db.errors import GuestlensError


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


def run(pipe: Connection, target: str, arguments: tuple[Any, ...]) -> None:
    """Call the function named `target`, and send back how it ended."""
    try:
        pipe.send(("done", pkgutil.resolve_name(target)(*arguments, Reporter(pipe))))
    except (Cancelled, EOFError, ConnectionError, KeyboardInterrupt):
        pass
    except (GuestlensError, OSError) as error:
        pipe.send(("failed", error))
    except Exception:
        pipe.send(("failed", RuntimeError(traceback.format_exc())))
