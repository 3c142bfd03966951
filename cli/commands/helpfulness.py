"""`guestlens helpfulness picks` and `guestlens helpfulness settings`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from cli.console import WorkspaceOption, say, say_notes, workspace_at
from cli.tables import Format, FormatOption, print_rows
from db.errors import GuestlensError

_commands = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app = typer.Typer()
app.add_typer(_commands, name="helpfulness", help="The most useful reviews, and their settings.")


@_commands.command()
def picks(
    place: Annotated[str, typer.Argument(help="A place's id or name.")],
    aspect: Annotated[str | None, typer.Option(help="One aspect, such as staff.")] = None,
    traveller: Annotated[
        Literal["business", "couple", "family", "friends", "solo"] | None,
        typer.Option(help="One kind of traveller."),
    ] = None,
    count: Annotated[int, typer.Option(min=1, max=50, help="At most this many reviews.")] = 5,
    form: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Print a few reviews that together cover a place's main praises and complaints."""
    from etl.helpfulness.picks import picked_reviews
    from etl.merging import find_place

    opened = workspace_at(workspace)
    place_id = find_place(opened, place)
    with opened.read() as connection:
        found = picked_reviews(
            connection, place_id, aspect=aspect and aspect.lower(), traveller=traveller, count=count
        )
    if not found:
        say("No analysed review of this place gives such an opinion.")
    rows = [
        (pick.review_id, pick.score, about, polarity, quote)
        for pick in found
        for polarity, quotes in (("positive", pick.praises), ("negative", pick.complaints))
        for about, quote in quotes.items()
    ]
    print_rows(["review_id", "helpfulness", "aspect", "polarity", "quote"], rows, form)


@_commands.command()
def settings(
    method: Annotated[
        Literal["default", "paper"] | None, typer.Option(help="What scores the reviews.")
    ] = None,
    fewest_votes: Annotated[
        int | None, typer.Option(help="A helpful review has at least this many votes.")
    ] = None,
    h_ratio_above: Annotated[
        float | None, typer.Option(help="Its author has more than this many votes per review.")
    ] = None,
    vectors: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LANGUAGE=FILE",
            help="A fastText file, as in en=cc.en.300.vec. With no file, vectors are trained.",
        ),
    ] = None,
    form: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Change the settings that are given, bring the results up to date, and print them all."""
    from etl.helpfulness.settings import change_settings, read_settings
    from etl.pipeline import refresh

    opened = workspace_at(workspace)
    if (method, fewest_votes, h_ratio_above, vectors or None) != (None,) * 4:
        change_settings(
            opened,
            method=method,
            fewest_votes=fewest_votes,
            h_ratio_above=h_ratio_above,
            vector_files=dict(map(_vector_file, vectors or [])),
        )
        say_notes(refresh(opened, say))
    with opened.read() as connection:
        now = read_settings(connection)
    files = ", ".join(f"{code}={file}" for code, file in now.vector_files.items())
    row = now.method, now.fewest_votes, now.h_ratio_above, files or None
    print_rows(["method", "fewest_votes", "h_ratio_above", "vectors"], [row], form)


def _vector_file(option: str) -> tuple[str, Path | None]:
    language, equals, file = option.partition("=")
    if not equals:
        raise GuestlensError(f"--vectors needs the file's language too, as in en={option}.")
    return language, Path(file) if file else None
