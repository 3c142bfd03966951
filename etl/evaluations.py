"""Stored evaluations: named tables of figures for each method, which the app draws."""

from collections.abc import Mapping

import pandas as pd

from db.workspace import Workspace


def store_evaluation(workspace: Workspace, method: str, tables: Mapping[str, pd.DataFrame]) -> None:
    """Store a method's tables, in place of its earlier ones."""
    with workspace.write() as connection:
        connection.execute("delete from own.evaluations where method = ?", [method])
        for name, table in tables.items():
            connection.execute(
                "insert into own.evaluations values (?, ?, current_localtimestamp(), ?)",
                [method, name, table.to_json(orient="records", date_format="iso")],
            )
