"""`guestlens export`."""

from pathlib import Path
from typing import Annotated

import typer

from cli.commands.sql import say_if_behind
from cli.console import ForceOption, WorkspaceOption, refuse_to_replace, workspace_at
from db.errors import GuestlensError

app = typer.Typer()


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="A .csv, .parquet, .xlsx or .jsonl file to write.")],
    table: Annotated[
        str | None, typer.Option(metavar="NAME", help="A table or view to write instead.")
    ] = None,
    query: Annotated[
        str | None, typer.Option(metavar="SQL", help="A query whose rows to write instead.")
    ] = None,
    force: ForceOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Write the review table, or any table or query, to a file."""
    from db.queries import run_query, table_name
    from etl.exporting import check_format, review_table, write_table

    check_format(file)
    if table and query:
        raise GuestlensError("Both --table and --query were given. Give one of them.")
    refuse_to_replace(file, force)
    if table:
        query = f"from {table_name(*table.split('.'))}"
    opened = workspace_at(workspace)
    rows = run_query(opened, query, files=True) if query else review_table(opened)
    write_table(rows, file)
    print(f"Wrote {len(rows):,} rows to {file}.")
    if query:
        say_if_behind(opened)
