"""Printing several named tables as one result."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from cli.frames import print_frame
from cli.tables import Format, to_json

if TYPE_CHECKING:
    import pandas as pd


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
