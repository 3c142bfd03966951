"""A file that is imported again and read another way replaces its earlier import.

Otherwise a corrected column or place would store its reviews a second time. An import's run id
ends with a checksum of its file, which so reaches the warehouse however long the batch waits.
"""

from db.inbox import new_id
from db.workspace import Connection, Workspace
from etl.removal import removing, take_back

# Files of different names and places are different files, even if they happen to say the same.
_REPEATED = """
    with imports as (
        select run_id, origin, split_part(run_id, '.', 2) as checksum
        from raw.batches
        where not is_undone and checksum <> ''
    )
    select earlier.run_id, later.run_id, earlier.origin = later.origin
    from imports as earlier
    inner join (from imports qualify run_id = max(run_id) over (partition by checksum, origin))
        as later on earlier.checksum = later.checksum and earlier.run_id < later.run_id
    order by later.run_id
"""
_SEEN = (
    "from raw.{0} semi join (from raw.sightings where run_id = {1} and observed = '{0}')"
    " using (position)"
)
_EARLIER, _LATER = (_SEEN.format("places", run) for run in ("$earlier", "$later"))
# An import without --kind or --place takes back neither.
_COMPLETED = f"""
    select later.* replace (
        coalesce(later.kind, earlier.kind) as kind, coalesce(later.name, earlier.name) as name
    )
    from ({_LATER}) as later
    left join ({_EARLIER}) as earlier using (place_id)
"""
_COMPARISON = f"""
    select
        exists (from ({_EARLIER}) semi join ({_LATER}) using (place_id)),
        exists (
            select * exclude (position) {_EARLIER}
            except select * exclude (position) from ({_COMPLETED})
        ) or exists (
            select position {_SEEN.format("reviews", "$earlier")}
            except select position {_SEEN.format("reviews", "$later")}
        )
"""
# Another place or date gives a review another id, so it is known by its words.
_SAID = """
    select
        review_id, place_id, concat_ws(' ', text, liked, disliked) as words,
        row_number() over (partition by words order by position) as nth
"""
_SUCCESSORS = f"""
    create or replace temp table successors as
    select old.review_id, old.place_id, new.review_id as new_review, new.place_id as new_place
    from ({_SAID} {_SEEN.format("reviews", "$earlier")}) as old
    join ({_SAID} {_SEEN.format("reviews", "$later")}) as new using (words, nth)
"""
_INHERIT = """
    insert into own.polarities
    select new_review, any_value(polarity) from own.polarities join successors using (review_id)
    where new_review not in (select review_id from own.polarities)
    group by new_review;
    insert into own.competitor_sets
    select name, new_place from own.competitor_sets join successors using (place_id)
    except from own.competitor_sets
"""


def import_id(checksum: str) -> str:
    return f"{new_id()}.{checksum}"


def take_back_misread(workspace: Workspace) -> set[str]:
    """Undo each import that a later one has corrected. Returns the run ids of those later ones."""
    with workspace.read() as connection:
        if not _misread(connection):
            return set()
    with removing(workspace) as connection:
        corrections = _misread(connection)
        for earlier, later in sorted(corrections.items(), reverse=True):
            runs = {"earlier": earlier, "later": later}
            connection.execute(_SUCCESSORS, runs).execute(_INHERIT)
            connection.execute(
                "update raw.places set kind = completed.kind, name = completed.name"
                f" from ({_COMPLETED}) as completed where places.position = completed.position",
                runs,
            )
            take_back(connection, earlier)
    return set(corrections.values())


def _misread(connection: Connection) -> dict[str, str]:
    """The runs that stored what a later import of the same file did not, each with that import."""
    found = {}
    for earlier, later, has_same_name in connection.execute(_REPEATED).fetchall():
        runs = {"earlier": earlier, "later": later}
        [(has_same_place, differs)] = connection.execute(_COMPARISON, runs).fetchall()
        if differs and (has_same_name or has_same_place):
            found[earlier] = later
    return found
