"""An import from start to end: read each file, drop it in the inbox, load it, count."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from db.errors import GuestlensError, WarehouseBusy
from db.inbox import Batch
from db.progress import Progress, silent
from db.workspace import Workspace
from etl.importing.files import files_in
from etl.importing.options import IGNORE, Options, remember
from etl.importing.reading import Reading, check_corrections, read_file
from etl.loading import JOINS_SOURCES, RunCounts, count_places, load_inbox, run_counts
from etl.reimports import import_id, take_back_misread
from etl.warehouse import prepare

_PREVIEW_ROWS = 50


@dataclass(frozen=True)
class ImportedFile:
    """`account` says, a line each, what the columns were taken for and what was left empty."""

    name: str
    run_id: str
    counts: RunCounts
    account: list[str]
    replaces_earlier: bool

    def summary(self) -> str:
        counts = self.counts
        return (
            f"{self.name}: {counts.read:,} read, {counts.new:,} new, "
            f"{counts.known:,} already known, {counts.rejected:,} rejected."
        ) + (" This replaces the earlier import of this file." if self.replaces_earlier else "")


def preview(workspace: Workspace, path: Path, options: Options) -> list[Reading]:
    """How each table of a file would be read, with its first rows. Nothing is stored."""
    return [
        replace(reading, rows=reading.rows.take(list(range(min(len(reading.rows), _PREVIEW_ROWS)))))
        if len(reading.rows)
        else reading
        for reading in read_file(path, options, workspace)
    ]


def import_files(
    workspace: Workspace,
    paths: Iterable[Path],
    options: Options | None = None,
    progress: Progress = silent,
) -> Iterator[ImportedFile]:
    """Store the reviews of each file, and yield what became of its rows.

    A file that cannot be read holds up no other: the failures are raised together at the end.
    """
    options = options or Options()
    files = files_in(paths)
    dropped, tables, failures, batch = [], set(), list[GuestlensError](), None
    with ThreadPoolExecutor(1) as pool:
        is_prepared = pool.submit(_prepare_unless_busy, workspace)
        for reading in _readings(workspace, files, options, progress, failures):
            # Batches can wait for a busy warehouse, but none is left for one that is refused.
            is_prepared.result()
            progress(f"Storing {len(reading.rows):,} rows of {reading.name}")
            batch = _drop(workspace, reading)
            dropped.append((reading.name, batch.run_id, _account(reading)))
            # A saved page counts its own places.
            if reading.columns:
                tables.add(batch.run_id)
    if not is_prepared.result():
        prepare(workspace)
    load_inbox(workspace, progress, batch)
    corrections = take_back_misread(workspace)
    # While the file is open, opening it again for each run costs nothing.
    with workspace.read():
        counts = {run_id: run_counts(workspace, run_id) for _, run_id, _ in dropped}
        for _, run_id, account in dropped:
            if run_id in tables:
                places = count_places(workspace, run_id)
                account.append(f"It has {places:,} {'place' if places == 1 else 'places'}.")
    for name, run_id, account in dropped:
        yield ImportedFile(name, run_id, counts[run_id], account, run_id in corrections)
    if failures:
        raise failures[0] if len(failures) == 1 else GuestlensError("\n".join(map(str, failures)))


def _prepare_unless_busy(workspace: Workspace) -> bool:
    try:
        prepare(Workspace(workspace.folder, patience=0))
    except WarehouseBusy:
        return False
    return True


def _readings(
    workspace: Workspace,
    files: list[Path],
    options: Options,
    progress: Progress,
    failures: list[GuestlensError],
) -> Iterator[Reading]:
    """The tables that can be stored. Why any other cannot is added to `failures`."""
    for path in files:
        progress(f"Reading {path.name}")
        try:
            readings = list(read_file(path, options, workspace))
            if len(files) == 1:
                check_corrections(options, readings)
        except GuestlensError as failure:
            if len(files) == 1:
                raise
            failures.append(failure)
            continue
        failures += [reading.question for reading in readings if reading.question]
        yield from (reading for reading in readings if not reading.question)


def _drop(workspace: Workspace, reading: Reading) -> Batch:
    rows = reading.rows
    is_rejected = pc.equal(rows["record"], "rejected")
    if pc.any(is_rejected).as_py():
        # A rejected row's cells may have slipped, and so hold a guest's name in any column.
        rejected = rows.select(["record", "line", "reason"]).filter(is_rejected)
        kept = rows.filter(pc.invert(is_rejected))
        rows = pa.concat_tables([kept, rejected], promote_options="default")
    # From rows in many pieces, DuckDB writes partial row groups, and then writes them all again.
    rows = rows.combine_chunks()
    run_id = import_id(reading.checksum) + (JOINS_SOURCES if reading.joins_sources else "")
    path = workspace.inbox.drop(rows, origin=reading.name, run_id=run_id, sync=False)
    with workspace.reporting_faults():
        remember(workspace.corrections, reading.shape, reading.corrections)
    return Batch(path.stem, run_id, reading.name, rows)


def _account(reading: Reading) -> list[str]:
    same = [column.header for column in reading.columns if column.header == column.field]
    lines = [f"As named: {', '.join(same)}"] if same else []
    for column in reading.columns:
        if column.field == "guest":
            lines.append(f"{column.header} -> tells guests apart, and is not stored")
        elif column.field not in (IGNORE, column.header):
            lines.append(f"{column.header} -> {column.field}")
    if unused := [c.header for c in reading.columns if c.field == IGNORE and c.examples]:
        lines.append(f"Not used: {', '.join(unused)}")
    return lines + reading.notes
