"""Backups. Each is a folder that is itself a workspace, so it can be opened as it is."""

import shutil
from datetime import datetime
from itertools import count
from pathlib import Path

from db.errors import GuestlensError, Unwritable
from db.files import written_whole
from db.versions import pending_migrations
from db.workspace import Workspace

_WAREHOUSE_FILES = ("warehouse.duckdb.wal", "warehouse.duckdb")


def back_up(workspace: Workspace, folder: Path | None = None, *, label: str = "backup") -> Path:
    """Copy the workspace to a new or empty `folder`, by default a dated one under `backups/`."""
    target = folder or _dated_folder(workspace, label)
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise GuestlensError(f"{target} already exists. Name a new folder for the backup.")
    # A reader keeps every writer out while the file is copied.
    with workspace.load_lock, workspace.read():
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
    with backup.read() as connection:
        pending_migrations(connection)
    replaced = _dated_folder(workspace, "before-restore")
    with workspace.alone(), workspace.reporting_faults():
        workspace.wait_until_unused()
        replaced.mkdir(parents=True)
        _copy(backup, workspace, aside=replaced)
    return replaced


def _copy(source: Workspace, target: Workspace, aside: Path | None = None) -> None:
    """The warehouse takes its name last, so a copy that was cut short never passes for whole."""
    target.create_folders()
    with written_whole(target.warehouse) as unfinished:
        shutil.copyfile(source.warehouse, unfinished)
        for name in _WAREHOUSE_FILES:
            if aside and (target.folder / name).exists():
                (target.folder / name).replace(aside / name)
        log = source.folder / _WAREHOUSE_FILES[0]
        for path in (*source.inbox.waiting(), *source.corrections.glob("*.json"), log):
            if path.exists():
                copy = target.folder / path.relative_to(source.folder)
                copy.parent.mkdir(exist_ok=True)
                shutil.copyfile(path, copy)


def _dated_folder(workspace: Workspace, label: str) -> Path:
    name = f"{datetime.now():%Y-%m-%d-%H%M%S}-{label}"
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return next(path for name in names if not (path := workspace.backups / name).exists())
