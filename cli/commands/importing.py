"""`guestlens import`."""

from pathlib import Path
from typing import Annotated

import typer

from cli.console import WorkspaceOption, say, say_notes, workspace_at

app = typer.Typer()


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
    analyse: Annotated[bool, typer.Option(help="Analyse once the files are loaded.")] = True,
    workspace: WorkspaceOption = None,
) -> None:
    """Load files of reviews, then analyse them."""
    from etl.importing import import_files

    opened = workspace_at(workspace)
    for imported in import_files(opened, paths, place=place, kind=kind, progress=say):
        print(imported.summary(), flush=True)
    if analyse:
        from etl.pipeline import refresh

        say_notes(refresh(opened, say))
