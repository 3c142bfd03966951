"""`guestlens evaluate sentiment`."""

from typing import TYPE_CHECKING, Annotated

import typer

from cli.console import WorkspaceOption, say, workspace_at
from cli.frames import print_frames
from cli.tables import Format, FormatOption

if TYPE_CHECKING:
    import pandas as pd

app = typer.Typer()


@app.command()
def sentiment(
    texts: Annotated[
        int, typer.Option(min=200, help="At most this many labelled texts. The paper has 100000.")
    ] = 5000,
    repeats: Annotated[
        int, typer.Option(min=1, help="Samples per setting. The paper has 100.")
    ] = 1,
    language: Annotated[str | None, typer.Option(help="If not the commonest language.")] = None,
    form: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Repeat the Tb-NB paper's comparison with other classifiers, and its rating model."""
    from etl.sentiment.evaluation import evaluate_sentiment

    tables = evaluate_sentiment(
        workspace_at(workspace), say, texts=texts, repeats=repeats, code=language
    )
    if form is Format.table:
        shown = {
            "Five-fold cross-validation": tables["comparison"],
            "Accuracy by sample size and split": _accuracies(
                tables["splits"], ["short_texts", "size", "training_share"]
            ),
            "Accuracy by share of wrong training labels": _accuracies(tables["noise"], ["noise"]),
        }
        title = "Predicting ratings, on a scale of 1 to 5"
        tables = shown | ({title: tables["ratings"]} if "ratings" in tables else {})
    print_frames(tables, form)


def _accuracies(table: "pd.DataFrame", settings: list[str]) -> "pd.DataFrame":
    return table.pivot_table("accuracy", settings, "method", sort=False).reset_index()
