"""Compiling an inner loop."""

from collections.abc import Callable
from typing import Any

import numba


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Like `numba.njit`. The machine code is kept for later runs, if any folder can be written."""

    def decorate(loop: Callable[..., Any]) -> Callable[..., Any]:
        try:
            return numba.njit(nogil=True, cache=True, **options)(loop)
        except RuntimeError:
            return numba.njit(nogil=True, **options)(loop)

    return decorate
