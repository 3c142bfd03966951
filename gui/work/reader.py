"""The process that runs the pages' queries, as the window sees it.

On threads of the window's own process, they would keep the interpreter's lock from its painting.
"""

import itertools
import multiprocessing
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any

from gui.work.child import DIED, run_reader


class Answer(Future[Any]):
    """A result to come. An `interrupt` makes it fail at once, if a query is being run for it."""

    interrupt: Callable[[], None]


class Reader:
    """It is started when first needed, and again if it has died. It ends with this process."""

    def __init__(self) -> None:
        self._pipe: Any = None
        self._awaited: dict[int, Answer] = {}
        self._numbers = itertools.count()
        self._guard = threading.RLock()

    def start(self) -> None:
        with self._guard:
            if self._pipe is None:
                context = multiprocessing.get_context("spawn")
                self._pipe, far_end = context.Pipe()
                context.Process(
                    target=run_reader, name="reader", args=(far_end,), daemon=True
                ).start()
                far_end.close()
                threading.Thread(target=self._listen, args=(self._pipe,), daemon=True).start()

    def ask(self, folder: Path, patience: float, reading: Callable[[Any], Any]) -> Answer:
        """Have `reading` called with the extract of the workspace in `folder`."""
        with self._guard:
            self.start()
            number, answer = next(self._numbers), Answer()
            answer.interrupt = lambda: self._send(number, None)
            self._awaited[number] = answer
            self._send(number, (folder, patience, reading))
        return answer

    def _send(self, number: int, question: tuple[Any, ...] | None) -> None:
        with self._guard, suppress(OSError):
            if self._pipe:
                self._pipe.send((number, question))

    def _listen(self, pipe: Any) -> None:
        with suppress(EOFError, OSError):
            while True:
                number, error, result = pipe.recv()
                answer = self._awaited.pop(number)
                answer.set_exception(error) if error else answer.set_result(result)
        with self._guard:
            self._pipe, orphans, self._awaited = None, self._awaited, {}
        for answer in orphans.values():
            answer.set_exception(DIED)


READER = Reader()
