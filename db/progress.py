"""How long work tells a front what it is doing."""

from collections.abc import Callable

Progress = Callable[[str], None]
"""Takes a short sentence for the user. It may raise to cancel the work."""


def silent(message: str) -> None:
    """Report progress to nobody."""
