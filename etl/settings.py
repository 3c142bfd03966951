"""What users choose about the analyses."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from db.workspace import Connection, Workspace


@contextmanager
def changing(workspace: Workspace, *steps: str) -> Iterator[Connection]:
    """A transaction that changes a choice, after which these steps start afresh."""
    with workspace.analysing(), workspace.write() as connection:
        yield connection
        for step in steps:
            connection.execute("delete from results.steps where step = ?", [step])


def setting(connection: Connection, name: str, default: Any) -> Any:
    rows = connection.execute("select value from own.settings where name = ?", [name]).fetchall()
    return json.loads(rows[0][0]) if rows else default


def store_setting(connection: Connection, name: str, value: Any) -> None:
    """Store a value, or with None go back to the default."""
    connection.execute("delete from own.settings where name = ?", [name])
    if value is not None:
        connection.execute("insert into own.settings values (?, ?)", [name, json.dumps(value)])
