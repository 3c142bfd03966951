"""`guestlens sentiment`: explain a score, correct one, or choose the method."""

from typing import Annotated, Literal

import typer

from cli.console import WorkspaceOption, say, say_notes, workspace_at
from cli.tables import Format, FormatOption, print_rows

_commands = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app = typer.Typer()
app.add_typer(_commands, name="sentiment", help="Explain or correct a score, or choose the method.")

ReviewId = Annotated[str, typer.Argument(help="A review_id of the table reviews.")]


@_commands.command()
def explain(
    review_id: ReviewId, form: FormatOption = Format.table, workspace: WorkspaceOption = None
) -> None:
    """Print what each word of a review adds to its score."""
    from etl.sentiment import explanations

    with workspace_at(workspace).read() as connection:
        found = explanations.explain(connection, [review_id])
    if not found:
        raise explanations.no_such_review(review_id)
    print_rows(explanations.WordWeight._fields, found[review_id], form)


@_commands.command()
def correct(
    review_id: ReviewId,
    polarity: Annotated[
        Literal["positive", "negative", "neutral", "model"],
        typer.Argument(help='"model" takes a correction back.'),
    ],
    workspace: WorkspaceOption = None,
) -> None:
    """Set a review's polarity. The correction outlasts every analysis."""
    from etl.sentiment.explanations import correct_polarity

    correct_polarity(workspace_at(workspace), review_id, None if polarity == "model" else polarity)
    print("Corrected.")


@_commands.command()
def settings(
    method: Annotated[
        Literal["default", "paper"] | None, typer.Option(help="What scores the reviews.")
    ] = None,
    error: Annotated[
        Literal["both", "type1", "type2"] | None,
        typer.Option(help="What the threshold minimises. Type 1 is a complaint taken for praise."),
    ] = None,
    form: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Change the settings that are given, bring the results up to date, and print them all."""
    from etl.pipeline import refresh
    from etl.sentiment.models import change_settings, read_settings

    opened = workspace_at(workspace)
    if method or error:
        change_settings(opened, method, error)
        say_notes(refresh(opened, say))
    with opened.read() as connection:
        now = read_settings(connection)
    print_rows(["method", "error"], [(now.method, now.error)], form)
