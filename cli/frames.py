"""Printing pandas tables."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from cli.tables import Format, print_rows, to_json

if TYPE_CHECKING:
    import pandas as pd


def print_frame(table: "pd.DataFrame", form: Format) -> None:
    """Missing values are printed as empty. Only a table for people to read is rounded."""
    if form is Format.table:
        table = table.round(3)
    rows = table.astype(object).where(table.notna(), None).itertuples(index=False)
    print_rows(list(table.columns), rows, form)


def print_frames(tables: Mapping[str, "pd.DataFrame"], form: Format) -> None:
    """JSON is one object of tables, and CSV one table whose first column has the names."""
    import pandas as pd

    if form is Format.json:
        print(to_json({name: table.to_dict("records") for name, table in tables.items()}))
    elif form is Format.csv:
        print_frame(pd.concat(tables, names=["table"]).reset_index(level=0), form)
    else:
        for name, table in tables.items():
            print(f"\n{name}\n")
            print_frame(table, form)
