"""`guestlens aspects`: the words that name each aspect."""

from pathlib import Path
from typing import Annotated

import typer

from cli.console import WorkspaceOption, say, say_notes, workspace_at
from cli.tables import Format, FormatOption, print_rows

_commands = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app = typer.Typer()
app.add_typer(_commands, name="aspects", help="See and edit the words that name each aspect.")

Aspect = Annotated[str, typer.Argument(help="Such as staff. A new name makes a new aspect.")]
Words = Annotated[list[str], typer.Argument(help="Words, or phrases in quotation marks.")]
Kind = Annotated[str, typer.Option(help="The kind of place.")]
Language = Annotated[str, typer.Option(help="The words' language, as a two-letter code.")]


@_commands.command()
def words(
    kind: Kind = "hotel",
    language: Language = "en",
    form: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Print each aspect's words."""
    from etl.aspect_words import aspect_words

    with workspace_at(workspace).read() as connection:
        listed = aspect_words(connection, kind, language)
    rows = [(aspect, word) for aspect, entries in listed.items() for word in entries]
    print_rows(["aspect", "word"], rows, form)


@_commands.command()
def add(
    aspect: Aspect,
    words: Words,
    kind: Kind = "hotel",
    language: Language = "en",
    workspace: WorkspaceOption = None,
) -> None:
    """Add words to an aspect, and read the reviews again."""
    _edit(workspace, kind, language, aspect, words, include=True)


@_commands.command()
def remove(
    aspect: Aspect,
    words: Words,
    kind: Kind = "hotel",
    language: Language = "en",
    workspace: WorkspaceOption = None,
) -> None:
    """Take words from an aspect, and read the reviews again."""
    _edit(workspace, kind, language, aspect, words, include=False)


@_commands.command()
def suggest(
    aspect: Aspect,
    kind: Kind = "hotel",
    language: Language = "en",
    form: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Print words that your guests use as they do an aspect's words."""
    from etl.aspect_words import suggest_words

    found = suggest_words(workspace_at(workspace), kind, language, aspect, say)
    print_rows(["word", "similarity"], found, form)


def _edit(
    workspace: Path | None, kind: str, code: str, aspect: str, words: list[str], *, include: bool
) -> None:
    from etl.aspect_words import edit_aspect
    from etl.pipeline import refresh

    opened = workspace_at(workspace)
    edit_aspect(opened, kind, code, aspect, words, include=include)
    say_notes(refresh(opened, say))
    print("Every result is up to date.")
