"""Storing what an analysis step made: its models and its tables."""

import io
from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa

from db.workspace import Connection

Arrays = dict[str, np.ndarray]


def load_models(connection: Connection, step: str) -> dict[str, Arrays]:
    rows = connection.execute(
        "select name, arrays from results.models where step = ?", [step]
    ).fetchall()
    return {name: dict(np.load(io.BytesIO(blob), allow_pickle=False)) for name, blob in rows}


def store_models(connection: Connection, step: str, models: Mapping[str, Arrays]) -> None:
    """Store these of a step's models, in place of any with the same names."""
    for name, arrays in models.items():
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, **arrays)
        connection.execute("delete from results.models where step = ? and name = ?", [step, name])
        connection.execute(
            "insert into results.models values (?, ?, ?)", [step, name, buffer.getvalue()]
        )


def replace_rows(
    connection: Connection,
    table: str,
    rows: pd.DataFrame | pa.Table,
    *,
    within: pd.DataFrame | pa.Table | None = None,
) -> None:
    """Put `rows` in `results.<table>`, in place of all its rows or those that match `within`.

    `within` has key columns only, such as the `review_id` of every review that was analysed.
    """
    if within is None:
        connection.execute(f"delete from results.{table}")
    elif len(within):
        connection.register("old_keys", within)
        keys = connection.table("old_keys").columns
        match = " and ".join(f"old.{key} = old_keys.{key}" for key in keys)
        connection.execute(f"delete from results.{table} as old using old_keys where {match}")
    if len(rows):
        connection.register("new_rows", rows)
        connection.execute(f"insert into results.{table} by name select * from new_rows")
