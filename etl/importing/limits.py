"""The most that one file may hold."""

from db.errors import GuestlensError

MOST_BYTES = 2_000_000_000
"""A file's size, once unpacked."""
MOST_COLUMNS = 5_000
MOST_CELLS = 250_000_000
MOST_NESTING = 32
LONGEST_TEXT = 200_000
"""Bytes in one text of a review."""


def refuse(name: str, excess: str) -> GuestlensError:
    return GuestlensError(
        f"{name} has {excess}, which is past the limit for one file. "
        "Split it, or save only the reviews in a new file."
    )
