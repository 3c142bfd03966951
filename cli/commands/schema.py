"""`guestlens schema`."""

import typer

from cli.console import WorkspaceOption, workspace_at

app = typer.Typer()


@app.command()
def schema(workspace: WorkspaceOption = None) -> None:
    """Print the public views and their columns, as Markdown."""
    from db.reference import schema_reference

    print(schema_reference(workspace_at(workspace)), end="")
