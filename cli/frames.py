"""Printing a pandas table."""

from typing import TYPE_CHECKING

from cli.tables import Format, print_rows

if TYPE_CHECKING:
    import pandas as pd


def print_frame(table: "pd.DataFrame", form: Format) -> None:
    """Missing values are printed as empty. Only a table for people to read is rounded."""
    if form is Format.table:
        table = table.round(3)
    rows = table.astype(object).where(table.notna(), None).itertuples(index=False)
    print_rows(list(table.columns), rows, form)
