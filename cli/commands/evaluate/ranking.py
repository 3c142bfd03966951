"""`guestlens evaluate ranking`."""

from datetime import datetime
from typing import Annotated

import typer

from cli.console import WorkspaceOption, say, say_notes, workspace_at
from cli.frames import print_frame
from cli.tables import Format, FormatOption

app = typer.Typer()


@app.command()
def ranking(
    cut: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%d"], help="Rank on reviews up to this day, not on the first 60%."
        ),
    ] = None,
    min_reviews: Annotated[
        int, typer.Option(min=1, help="The ratings that a place needs on each side of the cut.")
    ] = 15,
    paper: Annotated[bool, typer.Option(help="Test the published method too. It is slow.")] = True,
    form: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Rank on earlier reviews, and correlate the ranks with the places' later ratings."""
    from etl.later_ratings import evaluate_ranking

    day = cut.date() if cut else None
    found = evaluate_ranking(
        workspace_at(workspace), say, cut=day, fewest_reviews=min_reviews, paper=paper
    )
    say_notes(found.notes)
    print_frame(found.tables["later_ratings"], form)
