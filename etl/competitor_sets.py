"""The sets of competitors that users save."""

from db.workspace import Connection, Workspace


def save_set(workspace: Workspace, name: str, place_ids: list[str]) -> None:
    """Store a set under a name. One with no places is deleted."""
    with workspace.write() as connection:
        connection.execute("delete from own.competitor_sets where name = ?", [name])
        connection.execute(
            "insert into own.competitor_sets select ?, unnest(?::varchar[])", [name, place_ids]
        )


def saved_sets(connection: Connection) -> dict[str, list[str]]:
    """A set keeps its members' own ids through a merge, so that a split leaves it as it was."""
    return dict(
        connection.execute(
            "select sets.name, list(distinct listings.place_id) from own.competitor_sets as sets"
            " join listings on listing_id = sets.place_id group by all order by all"
        ).fetchall()
    )
