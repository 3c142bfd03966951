"""`guestlens analyse`."""

from typing import Annotated

import typer

from cli.console import WorkspaceOption, say, say_notes, workspace_at

app = typer.Typer()


@app.command()
def analyse(
    refit: Annotated[
        bool, typer.Option("--refit", help="Fit every model anew, even with no new reviews.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Bring every result up to date."""
    from etl.pipeline import refresh

    say_notes(refresh(workspace_at(workspace), say, refit=refit))
    print("Every result is up to date.")
