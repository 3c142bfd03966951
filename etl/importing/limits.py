"""The most that one file may hold."""

from db.errors import GuestlensError

MOST_BYTES = 2_000_000_000
"""A file's size, once unpacked."""
MOST_GROWTH = 100
"""How many times its size a packed file may unpack to, if that is over `ALWAYS_UNPACKED`."""
ALWAYS_UNPACKED = 250_000_000
MOST_PACKED_FILES = 20_000
DEEPEST_ARCHIVE = 3
MOST_LINES = 20_000_000
LONGEST_LINE = 60_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 250_000_000
MOST_NESTING = 32
LONGEST_VALUE = 5_000
"""Characters in a cell that is no text, such as a name, a date or a list of tags."""


def refuse(name: str, excess: str) -> GuestlensError:
    return GuestlensError(
        f"{name} has {excess}, which is past the limit for one file. "
        "Split it, or save only the reviews in a new file."
    )


def check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise refuse(name, f"more than {MOST_BYTES // 10**9} GB of data")


def check_shape(name: str, rows: int, columns: int) -> None:
    for count, most, what in (
        (rows, MOST_LINES, "lines"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise refuse(name, f"more than {most:,} {what}")
