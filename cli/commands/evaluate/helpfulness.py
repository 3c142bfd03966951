"""`guestlens evaluate helpfulness`."""

from typing import Annotated

import typer

from cli.console import WorkspaceOption, say, say_notes, workspace_at
from cli.tables import Format, FormatOption, print_rows, to_json

app = typer.Typer()

_TITLES = {
    "pairs": "Pairs of reviews of one held-out place and quarter, ordered as their votes are",
    "classifiers": "The paper's classifiers: balanced sample, 10-fold cross-validation",
    "networks": "The paper's neural networks: balanced sample, 10-fold cross-validation",
}


@app.command()
def helpfulness(
    networks: Annotated[
        bool, typer.Option(help="Train the neural networks too, if PyTorch is installed.")
    ] = True,
    form: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Measure the helpfulness score, and repeat the paper's experiments."""
    import pandas as pd

    from etl.helpfulness.evaluation import evaluate_helpfulness

    found = evaluate_helpfulness(workspace_at(workspace), say, networks=networks)
    say_notes(found.notes)
    if form is Format.json:
        print(to_json({name: table.to_dict("records") for name, table in found.tables.items()}))
        return
    if form is Format.csv:
        tables = {"": pd.concat(found.tables, names=["table"]).reset_index(level=0)}
    else:
        tables = {f"\n{_TITLES[name]}\n": table.round(3) for name, table in found.tables.items()}
    for title, table in tables.items():
        print(title, end="")
        rows = table.astype(object).where(table.notna(), None).itertuples(index=False)
        print_rows(list(table.columns), rows, form)
