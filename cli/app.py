"""The `guestlens` command.

Each module of `cli.commands` has a Typer `app` with its commands. They import what they need
when they run, so that `--help` and `sql` start at once.
"""

import atexit
import gc
import io
import os
import sys

import typer

from cli.console import WorkspaceOption, say
from cli.discovery import add_commands
from db.errors import GuestlensError

_OBJECTS_BETWEEN_COLLECTIONS = 20_000

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
add_commands(app, "cli.commands")


@app.callback(invoke_without_command=True)
def open_app(context: typer.Context, workspace: WorkspaceOption = None) -> None:
    """Understand hotel and restaurant reviews. With no command, opens the app."""
    if context.invoked_subcommand is None:
        from gui.launch import run_app

        raise typer.Exit(run_app(workspace))
    if workspace:
        # The option may stand before the command as well as after it.
        os.environ["GUESTLENS_WORKSPACE"] = str(workspace)


def main() -> None:
    # Python would search every library's objects for garbage while they load, and again on its way
    # out, for up to a second each time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="guestlens")
    except GuestlensError as error:
        say(str(error))
        sys.exit(1)
    except PermissionError as error:
        say(f"You are not allowed to use {error.filename}. Check the permissions of its folders.")
        sys.exit(1)
