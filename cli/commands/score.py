"""`guestlens score`."""

from pathlib import Path
from typing import Annotated

import typer

from cli.commands.importing import ColumnOption
from cli.console import WorkspaceOption, say_notes, workspace_at
from cli.tables import to_json

app = typer.Typer()

_MOST_NOTES = 5


@app.command()
def score(
    file: Annotated[Path, typer.Argument(help="A table of reviews. Only their text is needed.")],
    kind: Annotated[
        str | None,
        typer.Option(help="The kind of place, for rows that name none. [default: hotel]"),
    ] = None,
    column: ColumnOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Score a file's reviews without storing them. Prints one JSON line per row."""
    from etl.importing import Options, read_corrections, read_to_score
    from etl.scoring import Scorer

    rows = read_to_score(file, Options(kind=kind, columns=read_corrections(column or [])))
    for result in Scorer(workspace_at(workspace)).score(rows):
        print(to_json(result))
    faults = rows.select(["line", "reason"]).drop_null().to_pylist()
    say_notes("Line {line} is no review. {reason}".format(**each) for each in faults[:_MOST_NOTES])
    if len(faults) > _MOST_NOTES:
        say_notes([f"Nor are {len(faults) - _MOST_NOTES:,} more."])
