"""Running a user's own SQL."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import duckdb

from db.errors import GuestlensError
from db.workspace import Workspace

if TYPE_CHECKING:
    import pyarrow as pa


def table_name(*parts: str) -> str:
    """A table's name as SQL, whatever signs it and its schema's name hold."""
    return ".".join('"' + part.replace('"', '""') + '"' for part in parts)


@dataclass(frozen=True)
class Answer:
    """What the last statement returned. One that returns nothing has no columns."""

    columns: list[str]
    rows: list[tuple[Any, ...]]


def run_sql(workspace: Workspace, sql: str, *, write: bool = False) -> Answer:
    """Run statements. With `write` they may change the warehouse, all together or not at all."""
    try:
        with workspace.write() if write else workspace.read() as connection:
            connection.execute("reset search_path")
            result = connection.execute(sql)
            if result is None or not result.description:
                return Answer([], [])
            columns, rows = [column[0] for column in result.description], result.fetchall()
            # DuckDB gives a statement such as `create view` an empty column of its own.
            return Answer(columns if rows or columns not in (["Count"], ["Success"]) else [], rows)
    except duckdb.Error as error:
        raise _failure(error) from error


def run_query(workspace: Workspace, sql: str, *, files: bool = False) -> "pa.Table":
    """The rows of a read-only query.

    Unless `files` is set it can reach nothing but the warehouse. DuckDB applies that to the whole
    process for as long as the warehouse is open.
    """
    try:
        with workspace.read() as connection:
            connection.execute("reset search_path")
            if not files:
                connection.execute("set enable_external_access = false")
            if (rows := connection.sql(sql) if sql.strip() else None) is None:
                raise GuestlensError("This SQL gives no rows. Write a query, such as: from places")
            return rows.to_arrow_table()
    except duckdb.Error as error:
        raise _failure(error) from error


def _failure(error: duckdb.Error) -> GuestlensError:
    if "read-only mode" in str(error):
        return GuestlensError(
            "This SQL would change the warehouse, which is open read-only. "
            "To allow that, run it with guestlens sql --write."
        )
    return GuestlensError(f"The SQL failed. {error}")
