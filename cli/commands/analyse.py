"""`guestlens analyse`."""

import typer

from cli.console import WorkspaceOption, say, say_notes, workspace_at

app = typer.Typer()


@app.command()
def analyse(workspace: WorkspaceOption = None) -> None:
    """Bring every result up to date."""
    from etl.pipeline import refresh

    say_notes(refresh(workspace_at(workspace), say))
    print("Every result is up to date.")
