"""Loading the inbox into raw, and what changed from raw into core."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from db.inbox import Batch, DamagedBatch
from db.progress import Progress, silent
from db.workspace import Connection, Workspace
from etl.models import model
from etl.warehouse import refresh_core

JOINS_SOURCES = ".joined"
"""Ends the id of a run in which a name means one place, whatever each review's source."""

_ROWS_PER_TRANSACTION = 200_000
_NOT_OBSERVED = ("position", "run_id")


@dataclass(frozen=True)
class RunCounts:
    """What became of the rows of one import or crawl."""

    new: int
    known: int
    rejected: int

    @property
    def read(self) -> int:
        return self.new + self.known + self.rejected


def load_inbox(
    workspace: Workspace, progress: Progress = silent, at_hand: Batch | None = None
) -> None:
    """Store every waiting batch. A batch leaves the inbox only once it is stored.

    `at_hand` is one that the caller has just dropped, which then need not be read back.
    """
    with workspace.load_lock:
        workspace.inbox.sweep()
        waiting = workspace.inbox.waiting()
        while waiting:
            paths, batches = [], list[Batch]()
            while waiting and sum(len(batch.rows) for batch in batches) < _ROWS_PER_TRANSACTION:
                path = waiting.pop(0)
                try:
                    known = at_hand if at_hand and at_hand.batch_id == path.stem else None
                    batches.append(known or workspace.inbox.read(path))
                    paths.append(path)
                except DamagedBatch as damage:
                    progress(str(damage))
            with workspace.write() as connection:
                _store(connection, batches)
            with workspace.reporting_faults():
                for path in paths:
                    path.unlink()


def run_counts(workspace: Workspace, run_id: str) -> RunCounts:
    """The counts of a run whose batches are loaded, by this program or any other."""
    with workspace.read() as connection:
        [(rows, new, rejected)] = connection.execute(
            "select coalesce(sum(columns('review_rows|new_reviews|rejected_rows')), 0)"
            " from raw.batches where run_id = ?",
            [run_id],
        ).fetchall()
    return RunCounts(new=new, known=rows - new, rejected=rejected)


def count_places(workspace: Workspace, run_id: str) -> int:
    """How many places a loaded run brought. Merged ones count once."""
    with workspace.read() as connection:
        [(places,)] = connection.execute(
            "select count(distinct coalesce(merges.place_id, places.place_id)) from raw.places"
            " semi join (from raw.sightings where run_id = ? and observed = 'places')"
            " using (position) left join own.merges on places.place_id = merges.listing_id",
            [run_id],
        ).fetchall()
    return int(places)


def _store(connection: Connection, batches: list[Batch]) -> None:
    loaded = {row[0] for row in connection.execute("select batch_id from raw.batches").fetchall()}
    fresh = [batch for batch in batches if batch.batch_id not in loaded and len(batch.rows)]
    if not fresh:
        return
    _register_arrivals(connection, fresh)
    connection.execute(f"""
        create temp table observed_places as {model("raw/places")};
        create temp view observed_reviews as {model("raw/reviews")}
    """)
    new_places = _add_observations(connection, "places", "place_id")
    new_reviews = _add_observations(
        connection, "reviews", "review_id", ", (select revision + 1 from meta.state) as revision"
    )
    if new_places:
        connection.execute(
            f"insert into own.merges by name {model('raw/namesakes')}", {"mark": JOINS_SOURCES}
        )
    if new_places or new_reviews:
        refresh_core(connection)
    for name in ("batches", "rejected_rows"):
        connection.execute(f"insert into raw.{name} by name {model(f'raw/{name}')}")


def _register_arrivals(connection: Connection, batches: list[Batch]) -> None:
    """Offer the batches' rows as `arrivals`, each with its batch, its position and its ids."""
    tables = []
    for batch in batches:
        table = batch.rows
        for name in ("batch_id", "run_id", "origin"):
            table = table.append_column(name, pa.repeat(getattr(batch, name), len(table)))
        tables.append(table)
    rows = pa.concat_tables(tables)
    [(last,)] = connection.execute(
        "select coalesce(max(position), 0) from raw.sightings"
    ).fetchall()
    rows = rows.append_column("position", pa.array(last + 1 + np.arange(len(rows))))
    connection.register("arrivals", rows)
    connection.execute(f"""
        create temp table keys as {model("raw/keys")};
        insert into raw.twins by name {model("raw/twins")}
    """)
    # The ids are put beside the rows, because a join would copy every text.
    ids = connection.sql(model("raw/ids")).to_arrow_table()
    for name in ids.column_names:
        rows = rows.append_column(name, ids[name])
    connection.register("arrivals", rows)


def _add_observations(connection: Connection, name: str, key: str, more_columns: str = "") -> int:
    """Add the observations that raw lacks, count them, and list in `changed_<name>` whose they are.

    Only a key that comes more than once can bring an identical observation, so only those rows
    are compared. A review that came once is not listed: core reads it from raw as it is.
    """
    facts = [c for c in connection.table(f"observed_{name}").columns if c not in _NOT_OBSERVED]
    digest = f"hash({', '.join(sorted(facts))})"
    connection.execute(f"""
        create or replace temp table seen as select position, run_id, {key} from observed_{name};
        create or replace temp table repeated as
            select {key}
            from (
                select {key} from seen
                union all
                select {key} from raw.{name} semi join seen using ({key})
            )
            group by {key}
            having count(*) > 1;
        create or replace temp table copies (position bigint, original bigint)
    """)
    if connection.execute("from repeated limit 1").fetchall():
        connection.execute(f"""
            insert into copies
            select position, min(position) over (partition by {key}, digest) as original
            from (
                select position, {key}, {digest} as digest
                from observed_{name} semi join repeated using ({key})
                union all
                select position, {key}, {digest} from raw.{name} semi join repeated using ({key})
            )
            qualify position <> original
        """)
    again = "semi join repeated using (review_id)" if name == "reviews" else ""
    [(added,)] = connection.execute(f"""
        insert into raw.sightings
            select run_id, '{name}', position from seen anti join copies using (position)
            union all
            select distinct run_id, '{name}', original from seen inner join copies using (position);
        create temp table changed_{name} as
            select {key} from seen anti join copies using (position) {again};
        insert into raw.{name} by name
            select * exclude (run_id) {more_columns}
            from observed_{name} anti join copies using (position)
    """).fetchall()
    return int(added)
