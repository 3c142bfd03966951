"""What the commands share: their common options, and how they speak."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from db.errors import GuestlensError

if TYPE_CHECKING:
    from db.workspace import Workspace

WorkspaceOption = Annotated[
    Path | None,
    typer.Option(
        "--workspace",
        metavar="DIR",
        envvar="GUESTLENS_WORKSPACE",
        help="The workspace folder, if not the one in your data directory.",
    ),
]

ForceOption = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]


def say(message: str) -> None:
    """Progress goes to standard error, which leaves standard output to results."""
    print(message, file=sys.stderr, flush=True)


def say_notes(notes: Iterable[str]) -> None:
    for note in notes:
        say(f"Note: {note}")


def refuse_to_replace(file: Path, force: bool) -> None:
    if not force and file.is_file() and file.stat().st_size:
        raise GuestlensError(f"{file} already exists. Add --force to replace it.")


def workspace_at(folder: Path | None) -> "Workspace":
    from etl.warehouse import open_workspace

    return open_workspace(folder, say)
