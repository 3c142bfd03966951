"""Backups. Each is a folder that is itself a workspace, so it can be opened as it is."""

import os
import shutil
from contextlib import ExitStack, nullcontext
from datetime import datetime
from itertools import count
from pathlib import Path

from db.errors import Damaged, GuestlensError, Unwritable
from db.files import written_whole
from db.queries import table_name
from db.versions import pending_migrations
from db.workspace import Connection, Workspace

_LOG = "warehouse.duckdb.wal"


def back_up(workspace: Workspace, folder: Path | None = None, *, label: str = "backup") -> Path:
    """Copy the workspace to a new or empty `folder`, by default a dated one under `backups/`."""
    if not folder:
        workspace.create_folders()
    target = folder or _dated_folder(workspace, label)
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise GuestlensError(f"{target} already exists. Name a new folder for the backup.")
    # Nothing is loaded into a read-only workspace, and no lock can be made there.
    lock = workspace.load_lock if os.access(workspace.folder, os.W_OK) else nullcontext()
    # A reader keeps every writer out while the file is copied.
    with lock, workspace.read() as connection:
        _read_through(connection)
        try:
            _copy(workspace, Workspace(target))
        except OSError as error:
            shutil.rmtree(target, ignore_errors=True)
            raise Unwritable(target, error) from error
    return target


def restore(workspace: Workspace, folder: Path) -> Path:
    """Put a backup in the warehouse's place. Returns the folder that keeps what it replaced."""
    backup = Workspace(folder)
    if not backup.warehouse.is_file() or backup.folder == workspace.folder:
        raise GuestlensError(f"{folder} is no backup. Name a folder made by guestlens backup.")
    try:
        with backup.read() as connection:
            pending_migrations(connection)
            _read_through(connection)
    except Damaged as error:
        raise GuestlensError(f"The backup {folder} is damaged. Choose another.") from error
    replaced = _dated_folder(workspace, "before-restore")
    with workspace.alone(), workspace.reporting_faults():
        workspace.wait_until_unused()
        _copy(backup, workspace, aside=replaced)
    return replaced


def _read_through(connection: Connection) -> None:
    """DuckDB notices that a block is damaged only when it reads it."""
    tables = connection.execute("select schema_name, table_name from duckdb_tables()").fetchall()
    for table in tables:
        connection.execute(f"select max(hash(columns(*))) from {table_name(*table)}").fetchall()


def _copy(source: Workspace, target: Workspace, aside: Path | None = None) -> None:
    """No file takes its name before all are copied, and the warehouse takes its own last.

    So a copy that was cut short replaces nothing, and never passes for whole.
    """
    target.create_folders()
    own = (*source.corrections.glob("*.json"), *source.profiles.glob("*"))
    paths = (source.warehouse, source.folder / _LOG, *source.inbox.waiting(), *own)
    names = [path.relative_to(source.folder) for path in paths if path.is_file()]
    with ExitStack() as unfinished:
        for name in names:
            (target.folder / name).parent.mkdir(exist_ok=True)
            copy = unfinished.enter_context(written_whole(target.folder / name))
            shutil.copyfile(source.folder / name, copy)
        for name in (Path(_LOG), *reversed(names)):
            if aside and (target.folder / name).exists():
                (aside / name).parent.mkdir(parents=True, exist_ok=True)
                (target.folder / name).replace(aside / name)


def _dated_folder(workspace: Workspace, label: str) -> Path:
    name = f"{datetime.now():%Y-%m-%d-%H%M%S}-{label}"
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return next(path for name in names if not (path := workspace.backups / name).exists())
