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
    return dict(
        connection.execute(
            "select name, list(distinct place_id) from own.competitor_sets"
            " semi join places using (place_id) group by name order by name"
        ).fetchall()
    )
