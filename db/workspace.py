"""A workspace folder, and brief turns at its warehouse.

DuckDB admits one writing process or several reading ones. So nobody keeps a connection: open,
read or write, and let go before computing anything.
"""

import os
import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb
from platformdirs import user_data_path

from db.errors import Damaged, GuestlensError, NewerWorkspace, Unwritable, WarehouseBusy
from db.inbox import Inbox
from db.progress import Progress, silent

if TYPE_CHECKING:
    from filelock import BaseFileLock

Connection = duckdb.DuckDBPyConnection
DISPLACED_MARTS = "marts"

# DuckDB 2's own file format would lock out every 1.x client.
_STORAGE = "v1.4.0"
_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "storage_compatibility_version": _STORAGE,
    "autoinstall_known_extensions": False,
}
# How DuckDB words a file that is in use: on POSIX, on Windows (twice), and within one process.
_IN_USE = ("Could not set lock", "already open in", "another process", "different configuration")
_DAMAGED = re.compile(
    "Corrupt database|not a valid DuckDB|Could not read enough bytes|Failure while replaying WAL"
)
_UNWRITABLE = re.compile(
    "No space left on device|not enough space on the disk|Disk quota exceeded|File too large"
    "|Read-only file system|Permission denied|Access is denied|being used by another process"
)
_LATER_FORMAT = "database file with version number"
_RESTORE = (
    "Put a backup in its place with guestlens restore or, if there is none, "
    "move the file away and import or collect the reviews again."
)
_BUSY = (
    "Another program has the warehouse open. Close its connection and try again; "
    "new reviews wait safely in the inbox until then."
)
_SECONDS_BEFORE_SAYING_SO = 3


def default_folder(name: str = "workspace") -> Path:
    """Where a workspace lives unless the user names a folder."""
    return user_data_path("guestlens", appauthor=False) / name


class Workspace:
    """The folder that holds `warehouse.duckdb` and `inbox/`.

    `patience` is how many seconds to wait for a busy warehouse, and `on_wait` hears of a wait
    that is long enough to notice.
    """

    def __init__(
        self, folder: Path | str | None = None, *, patience: float = 60, on_wait: Progress = silent
    ) -> None:
        named = folder or os.environ.get("GUESTLENS_WORKSPACE") or default_folder()
        self.folder = Path(named).expanduser().resolve()
        self.warehouse = self.folder / "warehouse.duckdb"
        self.inbox = Inbox(self.folder / "inbox")
        self.backups = self.folder / "backups"
        # Outside the warehouse, so that files can be imported while another program holds it.
        self.corrections = self.folder / "corrections"
        self.profiles = self.folder / "profiles"
        self.patience = patience
        self.on_wait = on_wait

    def create_folders(self) -> None:
        try:
            self.inbox.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise GuestlensError(
                f"Cannot use {self.folder} as a workspace ({error.strerror}). "
                "Name a folder that you can write to."
            ) from error
        if not os.access(self.folder, os.W_OK):
            raise Unwritable(self.folder, "it is read-only")

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._open(read_only=True) as connection:
            # The schema exists only where a user's own table has taken a mart's name.
            with suppress(duckdb.CatalogException):
                connection.execute(f"set search_path = '{DISPLACED_MARTS},main'")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction: everything in the block is stored, or nothing is."""
        self.create_folders()
        with self._open(read_only=False) as connection:
            connection.begin()
            yield connection
            connection.commit()

    def create_warehouse(self) -> None:
        """Make an empty warehouse. It appears whole or not at all. Hold the load lock."""
        unfinished = self.warehouse.with_suffix(".part")
        with self.reporting_faults():
            unfinished.unlink(missing_ok=True)
            duckdb.connect(unfinished, config=_CONFIG).close()
            unfinished.replace(self.warehouse)

    def compact(self) -> None:
        """Write the warehouse anew, without what was deleted. Call it while `alone`.

        DuckDB leaves deleted rows in the file until it happens to reuse their space.
        """
        fresh = self.warehouse.with_suffix(".part")
        name = str(fresh).replace("'", "''")
        with self._open(read_only=False) as connection:
            fresh.unlink(missing_ok=True)
            try:
                connection.execute(
                    f"checkpoint; attach '{name}' as fresh (storage_version '{_STORAGE}');"
                    " copy from database warehouse to fresh; detach fresh"
                )
                # Windows cannot replace an open file. Elsewhere, the lock is kept to the end.
                if os.name == "nt":
                    connection.close()
                fresh.replace(self.warehouse)
            finally:
                fresh.unlink(missing_ok=True)

    def wait_until_unused(self) -> None:
        """Return once no other program has the warehouse open, whether or not it is damaged."""
        try:
            if self.warehouse.exists():
                self._connect(read_only=False).close()
        except WarehouseBusy:
            raise
        except (duckdb.Error, GuestlensError):
            return

    @contextmanager
    def reporting_faults(self) -> Iterator[None]:
        """Turn a failure of the disk or of the file into a message."""
        try:
            yield
        except (duckdb.Error, OSError) as error:
            cause = str(error).partition("\n")[0]
            if _DAMAGED.search(cause):
                raise Damaged(f"{self.warehouse} is damaged. {_RESTORE}") from error
            if found := _UNWRITABLE.search(cause):
                raise Unwritable(self.folder, found[0]) from error
            raise

    @cached_property
    def load_lock(self) -> "BaseFileLock":
        """Held while loading the inbox or changing raw rows."""
        return self._lock("load")

    @cached_property
    def analysis_lock(self) -> "BaseFileLock":
        """Held while analysing, so that two programs never do the same work."""
        return self._lock("analysis")

    @contextmanager
    def analysing(self) -> Iterator[None]:
        """Hold the `analysis_lock`, and say so if that means a wait."""
        try:
            turn = self.analysis_lock.acquire(timeout=_SECONDS_BEFORE_SAYING_SO)
        except TimeoutError:
            self.on_wait("Waiting for another program to finish its analysis")
            turn = self.analysis_lock.acquire()
        with turn:
            yield

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Keep every other load and analysis out, as removing or moving reviews must."""
        with self.analysing(), self.load_lock:
            yield

    def stamp(self) -> int:
        """A value that changes whenever the warehouse is written. It does not open the file."""
        return self.warehouse.stat().st_mtime_ns if self.warehouse.exists() else 0

    def _lock(self, name: str) -> "BaseFileLock":
        from filelock import FileLock

        self.create_folders()
        path = self.folder / f".{name}.lock"
        if not os.access(path, os.W_OK):
            with self.reporting_faults():
                path.open("ab").close()
        return FileLock(path)

    @contextmanager
    def _open(self, *, read_only: bool) -> Iterator[Connection]:
        with self.reporting_faults(), closing(self._connect(read_only=read_only)) as connection:
            yield connection

    def _connect(self, *, read_only: bool) -> Connection:
        started = time.monotonic()
        said = False
        while True:
            try:
                return duckdb.connect(self.warehouse, read_only=read_only, config=_CONFIG)
            except duckdb.Error as error:
                cause = str(error).partition("\n")[0]
                if _LATER_FORMAT in cause:
                    raise NewerWorkspace() from error
                if not any(words in str(error) for words in _IN_USE):
                    if _DAMAGED.search(cause) or _UNWRITABLE.search(cause):
                        raise
                    raise GuestlensError(
                        f"Cannot open {self.warehouse} ({cause}). {_RESTORE}"
                    ) from error
                waited = time.monotonic() - started
                if waited > self.patience:
                    raise WarehouseBusy(_BUSY) from error
                if waited > _SECONDS_BEFORE_SAYING_SO and not said:
                    self.on_wait("Waiting for another program to close the warehouse")
                    said = True
                time.sleep(0.02)
