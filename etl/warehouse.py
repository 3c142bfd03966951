"""Opening a workspace: migrate what is stored, and build everything that follows from it."""

from pathlib import Path

from db.progress import Progress, silent
from db.versions import applied_versions, migrate, pending_migrations
from db.workspace import DISPLACED_MARTS, Connection, Workspace
from etl import models
from etl.models import model

_OVERLAPPING_REVIEWS = (
    "select review_id from raw.reviews semi join core.overlapping_listings on place_id = listing_id"
)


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
    with workspace.load_lock:
        if not workspace.warehouse.exists():
            workspace.create_warehouse()
        with workspace.read() as connection:
            if _is_current(connection):
                return
            needs_backup = applied_versions(connection) and pending_migrations(connection)
        if needs_backup:
            from db.backups import back_up

            back_up(workspace, label="before-migration")
        with workspace.write() as connection:
            is_migrated = bool(pending_migrations(connection))
            migrate(connection)
            [(build,)] = connection.execute("select build from meta.state").fetchall()
            if is_migrated or not (build or "").startswith(models.tables_id()):
                rebuild(connection)
            else:
                _create_marts(connection)


def rebuild(connection: Connection) -> None:
    """Make core and the marts anew from raw. Results are emptied until the next analysis."""
    for schema in ("core", "results"):
        connection.execute(f"drop schema if exists {schema} cascade; create schema {schema}")
    connection.execute("""
        update meta.state set revision = revision + 1;
        create or replace temp table changed_places as select place_id from raw.places;
        create or replace temp table changed_reviews as
            select review_id from raw.reviews group by review_id having count(*) > 1
    """)
    connection.execute(f"""
        create table core.overlapping_listings as {model("core/overlapping_listings")};
        insert into changed_reviews {_OVERLAPPING_REVIEWS}
    """)
    for name in ("listings", "places", "revised_reviews", "doubled_reviews"):
        connection.execute(f"create table core.{name} as {model(f'core/{name}')}")
    connection.execute(f"create view core.reviews as {model('core/reviews')}")
    for definition in models.layer("results").values():
        connection.execute(definition)
    _create_marts(connection)


def refresh_core(connection: Connection) -> None:
    """Merge again the rows named in the temporary tables `changed_places` and `changed_reviews`."""
    connection.execute(f"""
        update meta.state set revision = revision + 1;
        delete from core.overlapping_listings;
        insert into core.overlapping_listings {model("core/overlapping_listings")};
        insert into changed_reviews {_OVERLAPPING_REVIEWS}
            anti join core.revised_reviews using (review_id)
    """)
    if connection.execute("from changed_places limit 1").fetchall():
        connection.execute(f"""
            delete from core.listings where listing_id in (select place_id from changed_places);
            insert into core.listings by name {model("core/listings")};
            -- A place of another kind has other aspects, topics and rivals.
            insert into changed_reviews
                select review_id from core.reviews where place_id in (
                    select place_id from core.places join core.listings on place_id = listing_id
                    where places.kind <> listings.kind
                );
            delete from core.places;
            insert into core.places by name {model("core/places")}
        """)
    if connection.execute("from changed_reviews limit 1").fetchall():
        connection.execute(f"""
            delete from core.revised_reviews where review_id in (from changed_reviews);
            insert into core.revised_reviews by name {model("core/revised_reviews")};
            create or replace temp table were_doubled as from core.doubled_reviews;
            delete from core.doubled_reviews;
            insert into core.doubled_reviews {model("core/doubled_reviews")};
            -- A review that is no longer another's copy has yet to be analysed.
            update core.revised_reviews set revision = (select revision from meta.state)
            where review_id in (from were_doubled except from core.doubled_reviews)
        """)
        forget_doubled(connection)


def forget_doubled(connection: Connection) -> None:
    """Remove the results of reviews that proved to be copies after they were analysed."""
    stale = "from core.doubled_reviews semi join results.cleaned_reviews using (review_id)"
    if connection.execute(f"{stale} limit 1").fetchall():
        for table in tables_with(connection, "results", "review_id"):
            connection.execute(
                f"delete from {table} where review_id in (from core.doubled_reviews)"
            )


def tables_with(connection: Connection, schema: str, column: str) -> list[str]:
    """The full names of a schema's tables that have the column."""
    found = connection.execute(
        "select table_name from duckdb_columns() semi join duckdb_tables() using (table_oid)"
        " where schema_name = ? and column_name = ?",
        [schema, column],
    )
    return [f"{schema}.{name}" for (name,) in found.fetchall()]


def _is_current(connection: Connection) -> bool:
    if pending_migrations(connection):
        return False
    return connection.execute("select build from meta.state").fetchall() == [(models.build_id(),)]


def _create_marts(connection: Connection) -> None:
    """Replace the last build's views, and never a table or view that a user made.

    Where a user's has a mart's name, the marts are made in a schema of their own, and the default
    schema shows those whose names are free.
    """
    ours = connection.execute(
        "select name from meta.marts semi join duckdb_views() as views"
        " on views.schema_name = 'main' and view_name = name and views.comment = marts.comment"
    ).fetchall()
    for (name,) in ours:
        connection.execute(f"drop view main.{name}")
    connection.execute(f"drop schema if exists {DISPLACED_MARTS} cascade; delete from meta.marts")
    users = connection.execute(
        "select lower(table_name) from information_schema.tables"
        " where table_schema = 'main' and table_catalog = current_database()"
    ).fetchall()
    marts = models.marts()
    taken = {name for (name,) in users} & {mart.name for mart in marts}
    if taken:
        connection.execute(
            f"create schema {DISPLACED_MARTS}; set search_path = '{DISPLACED_MARTS},main'"
        )
    for mart in marts:
        select = mart.select
        if taken:
            _create_view(connection, DISPLACED_MARTS, mart, select)
            select = f"from {DISPLACED_MARTS}.{mart.name}"
        if mart.name not in taken:
            _create_view(connection, "main", mart, select)
            connection.execute(
                f"insert into meta.marts values ('{mart.name}', {_literal(mart.description)})"
            )
    connection.execute(
        f"reset search_path; update meta.state set build = {_literal(models.build_id())}"
    )


def _create_view(connection: Connection, schema: str, mart: models.Mart, select: str) -> None:
    view = f"{schema}.{mart.name}"
    connection.execute(f"create view {view} as {select}")
    comments = [f"comment on view {view} is {_literal(mart.description)}"]
    for column in connection.sql(f"from {view}").columns:
        comments.append(f'comment on column {view}."{column}" is {_literal(mart.describe(column))}')
    connection.execute(";".join(comments))


def _literal(text: str) -> str:
    """A string as SQL. A parameter would make DuckDB import NumPy and pandas."""
    return "'" + text.replace("'", "''") + "'"
