"""An import from start to end: read each file, drop it in the inbox, load it, count."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from db.inbox import new_id
from db.progress import Progress, silent
from db.workspace import Workspace
from etl.importing.reading import read_reviews
from etl.loading import RunCounts, load_inbox, run_counts


@dataclass(frozen=True)
class ImportedFile:
    name: str
    run_id: str
    counts: RunCounts

    def summary(self) -> str:
        counts = self.counts
        return (
            f"{self.name}: {counts.read:,} read, {counts.new:,} new, "
            f"{counts.known:,} already known, {counts.rejected:,} rejected."
        )


def import_files(
    workspace: Workspace,
    paths: Iterable[Path],
    *,
    place: str | None = None,
    kind: str | None = None,
    progress: Progress = silent,
) -> Iterator[ImportedFile]:
    """Store the reviews of each file, and yield what became of its rows."""
    for path in paths:
        progress(f"Reading {path.name}")
        rows = read_reviews(path, place=place, kind=kind)
        run_id = new_id()
        workspace.inbox.drop(rows, origin=path.name, run_id=run_id)
        progress(f"Storing {len(rows):,} rows")
        load_inbox(workspace, progress)
        yield ImportedFile(path.name, run_id, run_counts(workspace, run_id))
