"""`guestlens evaluate helpfulness`."""

from typing import Annotated

import typer

from cli.console import WorkspaceOption, say, say_notes, workspace_at
from cli.tables import Format, FormatOption

app = typer.Typer()


@app.command()
def helpfulness(
    networks: Annotated[
        bool, typer.Option(help="Train the neural networks too, if PyTorch is installed.")
    ] = True,
    form: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Measure the helpfulness score, and repeat the paper's experiments."""
    from cli.frames import print_frames
    from etl.helpfulness.evaluation import evaluate_helpfulness

    found = evaluate_helpfulness(workspace_at(workspace), say, networks=networks)
    say_notes(found.notes)
    print_frames(found.tables, form)
