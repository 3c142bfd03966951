"""Running a user's own SQL."""

from dataclasses import dataclass
from typing import Any

import duckdb

from db.errors import GuestlensError
from db.workspace import Workspace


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
            return Answer([column[0] for column in result.description], result.fetchall())
    except duckdb.Error as error:
        raise query_failure(error) from error


def query_failure(error: duckdb.Error) -> GuestlensError:
    if "read-only mode" in str(error):
        return GuestlensError(
            "This SQL would change the warehouse, which is open read-only. "
            "To allow that, run it with guestlens sql --write."
        )
    return GuestlensError(f"The SQL failed. {error}")
