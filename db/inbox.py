"""The inbox: complete batch files waiting to be loaded.

Spiders and importers write here instead of to the warehouse, so they never wait for its lock and
lose nothing while another program holds it. Arrow is imported late, because asking whether
anything waits must stay instant.
"""

from __future__ import annotations

import os
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from db.errors import GuestlensError, Unwritable
from db.files import UNFINISHED, written_whole

if TYPE_CHECKING:
    import pyarrow as pa

_SECONDS_TO_FINISH_A_BATCH = 3600
_latest_id_time = 0


class DamagedBatch(GuestlensError):
    """A file in the inbox is no readable batch."""


def new_id() -> str:
    """An id that sorts by time and is unique across machines."""
    global _latest_id_time
    # Windows's clock stands still for 15 ms at a time.
    _latest_id_time = max(time.time_ns(), _latest_id_time + 1)
    return f"{_latest_id_time:016x}-{uuid.uuid4().hex[:8]}"


@dataclass(frozen=True)
class Batch:
    """Rows in the batch format, from the file or site `origin`, in the import or crawl `run_id`."""

    batch_id: str
    run_id: str
    origin: str
    rows: pa.Table


class Inbox:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.damaged = folder / "damaged"

    def drop(self, rows: pa.Table, *, origin: str, run_id: str, sync: bool = True) -> Path:
        """Add a batch. It appears whole or not at all.

        Without `sync` a power cut can damage it, which suits rows that are still in their file.
        """
        import pyarrow.parquet as pq

        from db.batches import conform

        table = conform(rows).replace_schema_metadata({"origin": origin, "run_id": run_id})
        empty = [name for name in table.column_names[1:] if table[name].null_count == len(table)]
        table = table.drop_columns(empty)
        path = self.folder / f"{new_id()}.parquet"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with written_whole(path) as unfinished, unfinished.open("wb") as file:
                # A batch lives for seconds, so time spent on making it small is wasted.
                pq.write_table(
                    table,
                    file,
                    compression="none",
                    use_dictionary=False,
                    write_statistics=False,
                    write_page_checksum=True,
                )
                if sync:
                    file.flush()
                    os.fsync(file.fileno())
        except OSError as error:
            raise Unwritable(self.folder, error) from error
        return path

    def waiting(self) -> list[Path]:
        """The batch files, oldest first."""
        # macOS keeps a file's attributes on a shared drive in a twin whose name starts with a dot.
        return sorted(path for path in self.folder.glob("[!.]*.parquet") if path.is_file())

    def sweep(self) -> None:
        """Delete what writers left unfinished when they were killed."""
        for path in self.folder.glob(f"*{UNFINISHED}"):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > _SECONDS_TO_FINISH_A_BATCH:
                    path.unlink()

    def read(self, path: Path) -> Batch:
        """Read a waiting batch. A damaged one is moved aside, so that it holds up no other."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        from db.batches import check_rows, conform

        try:
            with pa.OSFile(str(path)) as file:
                content = file.read_buffer()
        except OSError as error:
            raise GuestlensError(
                f"Cannot read {path}. Check its permissions, or move it out of the inbox."
            ) from error
        try:
            table = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True).read()
            about = table.schema.metadata or {}
            run_id, origin = about[b"run_id"].decode(), about[b"origin"].decode()
            rows = conform(table)
            check_rows(rows)
            return Batch(path.stem, run_id, origin, rows)
        except (pa.ArrowException, OSError, KeyError, ValueError) as error:
            try:
                self.damaged.mkdir(exist_ok=True)
                path.replace(self.damaged / path.name)
            except OSError as refusal:
                raise Unwritable(self.folder, refusal) from error
            raise DamagedBatch(
                f"{path.name} in the inbox is not a readable batch and was moved to "
                f"{self.damaged}. Repeat the import or crawl that made it."
            ) from error
