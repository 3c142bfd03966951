"""Taking reviews out again: undoing an import, and deleting a place for good.

Every model has learned from the reviews that go, so both empty the results until the next analysis.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from db.errors import GuestlensError
from db.workspace import Connection, Workspace
from etl.loading import load_inbox
from etl.warehouse import rebuild, tables_with


def undo_import(workspace: Workspace, run_id: str | None = None) -> tuple[str, int]:
    """Take back an import or crawl, by default the latest, keeping what any other brought too.

    Returns its file or site, and how many reviews went.
    """
    with removing(workspace) as connection:
        found = connection.execute(
            "select run_id, origin from raw.batches"
            " where not is_undone and run_id = coalesce(?, run_id) order by batch_id desc limit 1",
            [run_id],
        ).fetchall()
        if not found:
            raise GuestlensError(
                'There is no such import to undo. For the list, run: guestlens sql "from imports"'
            )
        [(run_id, origin)] = found
        before = _count_reviews(connection)
        take_back(connection, run_id)
        return origin, before - _count_reviews(connection)


def take_back(connection: Connection, run_id: str) -> None:
    """Delete the observations that no other run brought. Call it while `removing`."""
    connection.execute("update raw.batches set is_undone = true where run_id = ?", [run_id])
    for name in ("sightings", "rejected_rows"):
        connection.execute(f"delete from raw.{name} where run_id = ?", [run_id])
    for name in ("places", "reviews"):
        connection.execute(
            f"delete from raw.{name} where position not in"
            f" (select position from raw.sightings where observed = '{name}')"
        )


def delete_place(workspace: Workspace, place_id: str) -> int:
    """Erase a place and its reviews from the warehouse file, and say how many reviews went.

    Backups are left as they are.
    """
    with workspace.alone():
        with removing(workspace) as connection:
            connection.execute(
                "create temp table doomed as select listing_id from own.merges where place_id = $1"
                " union select place_id from core.places where place_id = $1",
                [place_id],
            )
            if not connection.execute("from doomed").fetchall():
                raise GuestlensError(f"There is no place {place_id}. Check its id.")
            before = _count_reviews(connection)
            for name in ("places", "reviews"):
                connection.execute(
                    f"delete from raw.sightings where observed = '{name}' and position in"
                    f" (select position from raw.{name} where place_id in (from doomed))"
                )
            for table in ("raw.places", "raw.reviews", *tables_with(connection, "own", "place_id")):
                connection.execute(f"delete from {table} where place_id in (from doomed)")
            _forget_words(connection)
            gone = before - _count_reviews(connection)
        workspace.compact()
    return gone


@contextmanager
def removing(workspace: Workspace) -> Iterator[Connection]:
    """A transaction that may delete observations, after which all else follows what is left."""
    with workspace.alone():
        load_inbox(workspace)
        with workspace.write() as connection:
            yield connection
            connection.execute("""
                delete from raw.twins
                where left(md5(content || '/' || twin), 16)
                    not in (select review_id from raw.reviews);
                delete from own.merges where listing_id not in (select place_id from raw.places);
                delete from own.merges where place_id not in (select place_id from raw.places)
            """)
            rebuild(connection)


def _forget_words(connection: Connection) -> None:
    """Take from the register of topics every term with a word that no review has any more."""
    connection.execute(r"""
        create temp macro words(text) as regexp_extract_all(strip_accents(lower(text)), '\pL+');
        create temp table terms as
            select topic_id, unnest(map_entries(signature::json::map(varchar, double))) as term
            from own.topics;
        create temp table forgotten as
            select term.key
            from (select term, unnest(words(term.key)) as word from terms)
            anti join (
                select unnest(words(concat_ws(' ', title, text, liked, disliked, tip))) as word
                from raw.reviews
            ) using (word);
        delete from terms where term.key in (from forgotten);
        delete from own.topics where topic_id not in (select topic_id from terms);
        update own.topics set signature = (
            select to_json(map_from_entries(list(term))) from terms
            where terms.topic_id = topics.topic_id
        )
    """)


def _count_reviews(connection: Connection) -> int:
    [(count,)] = connection.execute("select count(distinct review_id) from raw.reviews").fetchall()
    return int(count)
