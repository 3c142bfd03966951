"""`guestlens sql`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.console import WorkspaceOption, say_notes, workspace_at
from cli.tables import Format, FormatOption, print_rows
from db.errors import GuestlensError, WarehouseBusy

if TYPE_CHECKING:
    from db.workspace import Workspace

app = typer.Typer()

_BEHIND = "An analysis is due, so results may be empty or old. Run guestlens analyse."


@app.command()
def sql(
    query: Annotated[
        str | None,
        typer.Argument(help="SQL, or a .sql file. Without it, or with -, standard input is read."),
    ] = None,
    file: Annotated[Path | None, typer.Option("--file", "-f", help="A file of SQL.")] = None,
    write: Annotated[bool, typer.Option("--write", help="Allow changes.")] = False,
    form: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Run SQL on the warehouse, and print the last statement's rows."""
    from db.queries import run_sql

    opened = workspace_at(workspace)
    answer = run_sql(opened, _statements(query, file), write=write)
    if answer.columns:
        print_rows(answer.columns, answer.rows, form)
        say_if_behind(opened)


def say_if_behind(workspace: "Workspace") -> None:
    from etl.pipeline import is_behind

    # A note is not worth a wait.
    workspace.patience = 0
    with suppress(WarehouseBusy):
        if is_behind(workspace):
            say_notes([_BEHIND])


def _statements(query: str | None, file: Path | None) -> str:
    if query and file:
        raise GuestlensError("Both a query and --file were given. Give one of them.")
    if query and query.lower().endswith(".sql") and not query.lower().startswith(("select", "--")):
        file = Path(query)
    if file is None and query not in (None, "-"):
        return str(query)
    if file is None and query is None and sys.stdin.isatty():
        raise GuestlensError('There is no SQL to run. Try: guestlens sql "from places".')
    try:
        return (file.read_bytes() if file else sys.stdin.buffer.read()).decode("utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise GuestlensError(
            f"Cannot read the SQL ({error}). Check the file's name, and that it is saved as UTF-8."
        ) from error
