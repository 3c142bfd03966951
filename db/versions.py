"""Versions of the stored format, and the migrations between them.

Migrations cover what cannot be rebuilt: the raw observations and what users made. Each is a file
`migrations/NNNN_name.sql`, and a released one is never edited.
"""

from pathlib import Path

from db.errors import NewerWorkspace
from db.workspace import Connection

MIGRATIONS = Path(__file__).with_name("migrations")


def pending_migrations(connection: Connection) -> dict[int, Path]:
    """The migrations that the warehouse lacks, in order. One from a newer release is refused."""
    known = {int(path.name[:4]): path for path in sorted(MIGRATIONS.glob("*.sql"))}
    applied = applied_versions(connection)
    if applied - known.keys():
        raise NewerWorkspace
    return {version: path for version, path in known.items() if version not in applied}


def migrate(connection: Connection) -> None:
    """Apply the pending migrations within the caller's transaction."""
    for version, path in pending_migrations(connection).items():
        connection.execute(path.read_text(encoding="utf-8"))
        connection.execute(f"insert into meta.migrations (version) values ({version})")


def applied_versions(connection: Connection) -> set[int]:
    started = connection.execute(
        "select 1 from duckdb_tables() where schema_name = 'meta' and table_name = 'migrations'"
    ).fetchall()
    if not started:
        return set()
    return {row[0] for row in connection.execute("select version from meta.migrations").fetchall()}
