"""`guestlens import`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from cli.console import WorkspaceOption, say, say_notes
from db.errors import GuestlensError

app = typer.Typer()

ColumnOption = Annotated[
    list[str] | None,
    typer.Option(metavar="HEADER=FIELD", help="Take a column for a field, or for ignore."),
]


@app.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")],
    place: Annotated[
        str | None, typer.Option(metavar="NAME", help="The place, for rows that name none.")
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option("--kind", metavar="KIND", help="hotel or restaurant, where a file is silent."),
    ] = None,
    dates: Annotated[
        str | None,
        typer.Option(metavar="ORDER", help="day-first, month-first or year-first, if in doubt."),
    ] = None,
    scale: Annotated[
        int | None, typer.Option(metavar="N", help="The best possible rating, such as 5 or 10.")
    ] = None,
    column: ColumnOption = None,
    analyse: Annotated[bool, typer.Option(help="Analyse once the files are loaded.")] = True,
    workspace: WorkspaceOption = None,
) -> None:
    """Load tables of reviews and saved pages, then analyse them."""
    from db.workspace import Workspace
    from etl.importing import Options, import_files, read_corrections

    options = Options(place, kind, dates, scale, read_corrections(column or []))
    # It is not opened yet, because files are read even while another program holds the warehouse.
    target = Workspace(workspace, on_wait=say)
    has_reviews = False
    try:
        for imported in import_files(target, paths, options, say):
            has_reviews |= imported.counts.read > imported.counts.rejected
            lines = [imported.summary(), *(f"  {line}" for line in imported.account)]
            if imported.counts.rejected:
                lines.append('  For the reasons, run: guestlens sql "from rejected_rows"')
            # A file's headers could otherwise send commands to the terminal.
            print(re.sub(r"[\x00-\t\x0b-\x1f\x7f-\x9f]", " ", "\n".join(lines)), flush=True)
    except GuestlensError:
        if has_reviews and analyse:
            say("The files above are stored. Run guestlens analyse to analyse them.")
        raise
    if analyse:
        from etl.pipeline import refresh

        say_notes(refresh(target, say))
