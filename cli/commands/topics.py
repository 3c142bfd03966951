"""`guestlens topics`."""

from pathlib import Path
from typing import Annotated

import typer

from cli.console import WorkspaceOption, say, say_notes, workspace_at
from cli.tables import Format, FormatOption, print_rows

_commands = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app = typer.Typer()
app.add_typer(_commands, name="topics", help="What guests praise and complain of.")


@_commands.command("list")
def list_topics(form: FormatOption = Format.table, workspace: WorkspaceOption = None) -> None:
    """Print each topic with its terms and an example."""
    _print(
        workspace,
        form,
        """
        select
            topic_id, kind, language, side, label, round(weight, 4) as weight,
            array_to_string(terms, ', ') as terms, quote
        from topics
        left join (from topic_quotes where position = 1) using (topic_id)
        order by kind, sum(weight) over (partition by kind, language) desc, side desc, weight desc
        """,
    )


@_commands.command()
def divergent(
    limit: Annotated[int, typer.Option(min=1, help="At most this many reviews.")] = 50,
    form: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Print the reviews whose words disagree with their stars, most of all first."""
    _print(
        workspace,
        form,
        f"""
        select
            review_id, name, reviews.rating, rating_scale, direction, round(gap, 2) as gap,
            concat_ws(' | ', title, text, liked, disliked) as words
        from rating_divergence
        join reviews using (review_id, place_id)
        join places using (place_id)
        order by rating_divergence.gap desc, review_id
        limit {limit}
        """,
    )


@_commands.command()
def rename(
    topic_id: Annotated[str, typer.Argument(help="A topic's id, such as praise-3.")],
    name: Annotated[str, typer.Argument(help="Without one, the automatic label returns.")] = "",
    workspace: WorkspaceOption = None,
) -> None:
    """Give a topic a name of your own."""
    from etl.topics import rename_topic

    rename_topic(workspace_at(workspace), topic_id, name)
    print(f"{topic_id} now has {'that name' if name.strip() else 'its automatic label'}.")


@_commands.command()
def ignore(
    words: Annotated[list[str] | None, typer.Argument(help="Your own stop words.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Let these words back in.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Keep words out of the topics, and print all that are kept out."""
    from etl.pipeline import refresh
    from etl.topics import ignore_words, ignored_words

    opened = workspace_at(workspace)
    if words:
        ignore_words(opened, words, ignored=not undo)
        say_notes(refresh(opened, say))
    with opened.read() as connection:
        print(" ".join(ignored_words(connection)) or "No words are kept out.")


@_commands.command()
def refit(workspace: WorkspaceOption = None) -> None:
    """Search for the number of topics and fit them again, on every review so far."""
    from etl.pipeline import refresh
    from etl.topics import refit_topics

    opened = workspace_at(workspace)
    refit_topics(opened)
    say_notes(refresh(opened, say))
    print("The topics are fitted anew.")


def _print(folder: Path | None, form: Format, sql: str) -> None:
    from db.queries import run_sql
    from etl.pipeline import refresh

    workspace = workspace_at(folder)
    notes = refresh(workspace, say)
    answer = run_sql(workspace, sql)
    if not answer.rows:
        say_notes(notes)
    print_rows(answer.columns, answer.rows, form)
