"""Work on every core. NumPy, Arrow and the compiled loops let go of the interpreter's lock."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
# More would mostly wait for the lock, and each needs memory of its own.
_MOST_THREADS = 4


def thread_count() -> int:
    """As many as there are cores, or as NUMBA_NUM_THREADS allows."""
    return int(os.environ.get("NUMBA_NUM_THREADS") or min(os.cpu_count() or 1, _MOST_THREADS))


def in_threads(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
    """Like `map`, and in the same order."""
    items = list(items)
    threads = min(len(items), thread_count())
    if threads < 2:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(work, items)
