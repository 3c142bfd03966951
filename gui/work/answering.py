"""The reader's own side: it keeps the open workspace's extract, and answers on several threads."""

import importlib
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from gui.queries.extract import Extract
from gui.queries.places import Contents, contents
from gui.work.child import portable

Reading = Callable[[Extract], Any]
"""It is sent to the reader, so it is a module's function, a `partial` of one, or a `Query`."""

_NEEDED_LATER = ("etl.rankings", "analysis.sentiment.reading", "analysis.sentiment.starter")
_extracts: dict[Path, Extract] = {}


class Query:
    """The reading that calls `function` with a connection and then the other arguments."""

    def __init__(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> None:
        self._function, self._arguments, self._options = function, arguments, options

    def __call__(self, extract: Extract) -> Any:
        with extract.read(warehouse=not hasattr(self._function, "in_memory")) as connection:
            return self._function(connection, *self._arguments, **self._options)


def catch_up(extract: Extract, *, whole: bool) -> tuple[int, Contents]:
    """The warehouse's stamp, and what it holds."""
    return extract.refresh(whole=whole), extract.keep("contents", lambda: Query(contents)(extract))


def warm_up(_: Extract) -> None:
    for name in _NEEDED_LATER:
        importlib.import_module(name)


def forget(extract: Extract) -> None:
    _extracts.pop(extract.folder, None)


def serve(pipe: Connection) -> None:
    """Answer questions until the window has gone. None in place of one interrupts it."""
    threads: dict[int, tuple[Extract, int]] = {}
    guard, sending = threading.Lock(), threading.Lock()

    def answer(number: int, extract: Extract, reading: Reading) -> None:
        threads[number] = extract, threading.get_ident()
        outcome: tuple[Exception | None, Any]
        try:
            outcome = None, reading(extract)
        except Exception as error:
            outcome = portable(error), None
        with guard:
            del threads[number]
        with sending, suppress(OSError):
            pipe.send((number, *outcome))

    pool = ThreadPoolExecutor(8)
    with suppress(EOFError, OSError):
        while True:
            number, question = pipe.recv()
            if question:
                folder, patience, reading = question
                if folder not in _extracts:
                    _extracts[folder] = Extract(folder)
                _extracts[folder].patience = patience
                pool.submit(answer, number, _extracts[folder], reading)
                continue
            with guard:
                if number in threads:
                    extract, thread = threads[number]
                    extract.interrupt(thread)
