"""Merging the listings of one place, and splitting them again.

The view `merge_suggestions` has the pairs that look alike. Both changes leave the moved reviews
for the next analysis.
"""

from db.errors import GuestlensError
from db.workspace import Connection, Workspace
from etl.warehouse import refresh_core, tables_with


def find_place(workspace: Workspace, wanted: str) -> str:
    """The id of the one place that has this id or name."""
    with workspace.read() as connection:
        found = connection.execute(
            "select place_id from core.places where place_id = $1 or lower(name) = lower($1)"
            " order by place_id",
            [wanted.strip()],
        ).fetchall()
    if not found:
        raise GuestlensError(
            f'There is no place "{wanted}". For the list, run: '
            'guestlens sql "select place_id, name, city from places"'
        )
    if len(found) > 1:
        ids = ", ".join(place_id for (place_id,) in found)
        raise GuestlensError(f'Several places are named "{wanted}". Give one of their ids: {ids}.')
    return str(found[0][0])


def merge_places(workspace: Workspace, place_id: str, other_place_id: str) -> None:
    """Make the other place part of the first, which keeps its id and name."""
    with workspace.alone(), workspace.write() as connection:
        pair = [place_id, other_place_id]
        known = connection.execute("from core.places where place_id in (?, ?)", pair).fetchall()
        if len(known) != 2:
            raise GuestlensError("Merging needs two different places. Choose them again.")
        connection.execute("update own.merges set place_id = ? where place_id = ?", pair)
        connection.execute("insert into own.merges (place_id, listing_id) values (?, ?)", pair)
        _regroup(connection, _listings(connection, place_id))


def split_place(workspace: Workspace, place_id: str) -> None:
    """Make each listing of a merged place a place of its own again, not to be suggested again."""
    with workspace.alone(), workspace.write() as connection:
        listings = _listings(connection, place_id)
        if len(listings) < 2:
            raise GuestlensError(f"{place_id} is not a merged place, so there is nothing to split.")
        connection.execute("delete from own.merges where place_id = ?", [place_id])
        _keep_apart(connection, listings)
        _regroup(connection, listings)


def dismiss_suggestion(workspace: Workspace, place_id: str, other_place_id: str) -> None:
    with workspace.write() as connection:
        _keep_apart(connection, [place_id, other_place_id])


def _listings(connection: Connection, place_id: str) -> list[str]:
    merged = connection.execute("select listing_id from own.merges where place_id = ?", [place_id])
    return [place_id, *(listing_id for (listing_id,) in merged.fetchall())]


def _keep_apart(connection: Connection, ids: list[str]) -> None:
    connection.execute(
        "insert into own.distinct_places select a, b from unnest($1) as one (a),"
        " unnest($1) as other (b) where a < b except from own.distinct_places",
        [ids],
    )


def _regroup(connection: Connection, listings: list[str]) -> None:
    connection.execute(
        "create temp table changed_places as select unnest(?) as place_id", [listings]
    )
    connection.execute(
        "create temp table changed_reviews as"
        " select review_id from raw.reviews semi join changed_places using (place_id)"
    )
    refresh_core(connection)
    for table in tables_with(connection, "results", "place_id"):
        connection.execute(
            f"delete from {table} where place_id in (select listing_id from own.merges)"
        )
