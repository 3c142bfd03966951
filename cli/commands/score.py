"""`guestlens score`."""

from pathlib import Path
from typing import Annotated

import typer

from cli.console import WorkspaceOption, workspace_at
from cli.tables import to_json

app = typer.Typer()


@app.command()
def score(
    file: Annotated[Path, typer.Argument(help="A table of reviews. Only their text is needed.")],
    kind: Annotated[
        str | None,
        typer.Option(help="The kind of place, for rows that name none. [default: hotel]"),
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Score a file's reviews without storing them. Prints one JSON line per row."""
    from etl.importing import read_reviews
    from etl.scoring import Scorer

    rows = read_reviews(file, kind=kind, need_place=False)
    for result in Scorer(workspace_at(workspace)).score(rows):
        print(to_json(result))
