"""Loading the inbox into raw, and what changed from raw into core."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from db.inbox import Batch, DamagedBatch
from db.progress import Progress, silent
from db.workspace import Connection, Workspace
from etl import models
from etl.warehouse import CORE_KEYS, refresh_core

_ROWS_PER_TRANSACTION = 200_000


@dataclass(frozen=True)
class RunCounts:
    """What became of the rows of one import or crawl."""

    new: int
    known: int
    rejected: int

    @property
    def read(self) -> int:
        return self.new + self.known + self.rejected


def load_inbox(workspace: Workspace, progress: Progress = silent) -> None:
    """Store every waiting batch. A batch leaves the inbox only once it is stored."""
    with workspace.load_lock:
        waiting = workspace.inbox.waiting()
        while waiting:
            paths, batches = [], list[Batch]()
            while waiting and sum(len(batch.rows) for batch in batches) < _ROWS_PER_TRANSACTION:
                path = waiting.pop(0)
                try:
                    batches.append(workspace.inbox.read(path))
                    paths.append(path)
                except DamagedBatch as damage:
                    progress(str(damage))
            with workspace.write() as connection:
                _store(connection, batches)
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


def _store(connection: Connection, batches: list[Batch]) -> None:
    loaded = {row[0] for row in connection.execute("select batch_id from raw.batches").fetchall()}
    fresh = [batch for batch in batches if batch.batch_id not in loaded and len(batch.rows)]
    if not fresh:
        return
    [(first_position,)] = connection.execute(
        "select 1 + greatest(0, (select max(position) from raw.places),"
        " (select max(position) from raw.reviews))"
    ).fetchall()
    connection.register("arrivals", _arrivals(fresh, first_position))
    raw = models.layer("raw")
    connection.execute(f"create temp table identified as {raw['identified']}")
    connection.execute(f"insert into raw.batches by name {raw['batches']}")
    connection.execute(f"insert into raw.rejected_rows by name {raw['rejected_rows']}")
    changed = [_add_observations(connection, name, key) for name, key in CORE_KEYS.items()]
    if any(changed):
        refresh_core(connection)


def _arrivals(batches: list[Batch], first_position: int) -> pa.Table:
    tables = []
    for batch in batches:
        table = batch.rows
        for name in ("batch_id", "run_id", "origin"):
            table = table.append_column(name, pa.repeat(getattr(batch, name), len(table)))
        tables.append(table)
    rows = pa.concat_tables(tables)
    return rows.append_column("position", pa.array(first_position + np.arange(len(rows))))


def _add_observations(connection: Connection, name: str, key: str) -> bool:
    """Add the observations that raw lacks, and list whose they are in `changed_<name>`."""
    connection.execute(f"""
        create temp view observed_{name} as {models.layer("raw")[name]};
        create temp table seen as
            select observation_id, position, run_id, {key} from observed_{name};
        insert into raw.sightings
            select distinct run_id, observation_id from seen
            anti join raw.sightings using (run_id, observation_id);
        create temp table changed_{name} as
            select min(position) as position, any_value({key}) as {key} from seen
            anti join raw.{name} using (observation_id)
            group by observation_id;
        insert into raw.{name} by name
            select * exclude (run_id) from observed_{name}
            semi join changed_{name} using (position);
        drop table seen
    """)
    return bool(connection.execute(f"select 1 from changed_{name} limit 1").fetchall())
