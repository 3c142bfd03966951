"""Opening a workspace: migrate what is stored, and build everything that follows from it."""

from pathlib import Path

import duckdb

from db.progress import Progress, silent
from db.versions import migrate, pending_migrations
from db.workspace import Connection, Workspace
from etl import models

CORE_KEYS = {"places": "place_id", "reviews": "review_id"}


def open_workspace(folder: Path | str | None = None, progress: Progress = silent) -> Workspace:
    """The workspace in `folder`, created or brought up to this release where need be."""
    workspace = Workspace(folder, on_wait=progress)
    prepare(workspace)
    return workspace


def prepare(workspace: Workspace) -> None:
    """Make the warehouse fit this release. One that already does is only read."""
    if workspace.warehouse.exists():
        with workspace.read() as connection:
            if _is_current(connection):
                return
    with workspace.load_lock, workspace.write() as connection:
        if not _is_current(connection):
            migrate(connection)
            rebuild(connection)


def rebuild(connection: Connection) -> None:
    """Make core and the marts anew from raw. Results are emptied until the next analysis."""
    for schema in ("core", "results"):
        connection.execute(f"drop schema if exists {schema} cascade; create schema {schema}")
    connection.execute("update meta.state set revision = revision + 1")
    for name, key in CORE_KEYS.items():
        connection.execute(
            f"create or replace temp table changed_{name} as select {key} from raw.{name}"
        )
        connection.execute(f"create table core.{name} as {models.layer('core')[name]}")
    for definition in models.layer("results").values():
        connection.execute(definition)
    for mart in models.marts():
        _create_view(connection, mart)
    connection.execute(f"update meta.state set build = {_literal(models.build_id())}")


def refresh_core(connection: Connection) -> None:
    """Merge again the rows named in the temporary tables `changed_places` and `changed_reviews`."""
    connection.execute("update meta.state set revision = revision + 1")
    for name, key in CORE_KEYS.items():
        connection.execute(
            f"delete from core.{name} where {key} in (select {key} from changed_{name})"
        )
        connection.execute(f"insert into core.{name} by name {models.layer('core')[name]}")


def _is_current(connection: Connection) -> bool:
    if pending_migrations(connection):
        return False
    return connection.execute("select build from meta.state").fetchall() == [(models.build_id(),)]


def _create_view(connection: Connection, mart: models.Mart) -> None:
    view = f"main.{mart.name}"
    connection.execute(f"create or replace view {view} as {mart.select}")
    connection.execute(f"comment on view {view} is {_literal(mart.description)}")
    for column, *_ in connection.execute(f"describe {view}").fetchall():
        comment = _literal(mart.columns[column])
        connection.execute(f'comment on column {view}."{column}" is {comment}')


def _literal(text: str) -> str:
    return str(duckdb.ConstantExpression(text))
