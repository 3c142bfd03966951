"""Imports and migrations that are killed, or that meet a full disk or a read-only folder."""

import os
import shutil
import subprocess
import sys

import pytest

from db import versions
from db.errors import GuestlensError
from etl.importing import import_files
from etl.warehouse import open_workspace

EARLIER = "hotel,text\nLuna,Stored earlier\n"
LATER = "hotel,rating\nLuna,5\nLuna,5\nSole,3\n"
# `die` ends the process as a kill does, with no clean-up.
DEATHS = {
    "while writing the batch": "pathlib.Path.replace = die",
    "within the transaction": "etl.loading.refresh_core = die",
    "before the checkpoint": "db.workspace.closing = die_after_writing",
    "before leaving the inbox": "pathlib.Path.unlink = die",
}
PROLOGUE = """
import contextlib, os, pathlib, sys
import db.versions, db.workspace, etl.loading, etl.warehouse
from cli.app import main

def die(*_, **__):
    os._exit(9)

def filling_the_disk(function):
    import resource
    return lambda *a: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)) or function(*a)

@contextlib.contextmanager
def die_after_writing(connection):
    yield connection
    if connection.execute("select count(*) from raw.batches").fetchall() == [(2,)]:
        die()
    connection.close()
"""


@pytest.fixture
def later(workspace, tmp_path):
    """A file to import into a workspace that already has a review."""
    (path := tmp_path / "reviews.csv").write_text(EARLIER)
    list(import_files(workspace, [path]))
    path.write_text(LATER)
    return path


def run_after(sabotage, *arguments):
    command = [sys.executable, "-c", f"{PROLOGUE}\n{sabotage}\nmain()", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("moment", DEATHS)
def test_a_killed_import_can_simply_be_repeated(workspace, query, later, moment):
    assert run_after(DEATHS[moment], "import", later, "--no-analyse").returncode == 9
    open_workspace(workspace.folder)
    assert query("select count(*) from reviews") in ([(1,)], [(4,)])
    list(import_files(workspace, [later]))
    assert query("select count(*), count(distinct place_id) from reviews") == [(4, 2)]
    assert workspace.inbox.waiting() == []


def test_a_killed_migration_starts_again(workspace, query, later, tmp_path, monkeypatch):
    folder = shutil.copytree(versions.MIGRATIONS, tmp_path / "migrations")
    (folder / "9000_later.sql").write_text("update raw.reviews set text = text || '!';")
    sabotage = (
        f"db.versions.MIGRATIONS = pathlib.Path({str(folder)!r}); etl.warehouse.rebuild = die"
    )
    assert run_after(sabotage, "sql", "select 1").returncode == 9
    monkeypatch.setattr(versions, "MIGRATIONS", folder)
    open_workspace(workspace.folder)
    assert query("select text from reviews") == [("Stored earlier!",)]


@pytest.mark.skipif(os.name != "posix", reason="a limit on file size stands in for a full disk")
@pytest.mark.parametrize("moment", ["db.inbox.new_id", "etl.loading.refresh_core"])
def test_a_full_disk_is_reported_and_loses_nothing(workspace, query, later, moment):
    sabotage = f"{moment} = filling_the_disk({moment})"
    done = run_after(sabotage, "import", later, "--no-analyse")
    assert done.returncode == 1
    assert "free disk space" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    list(import_files(workspace, [later]))
    assert query("select count(*) from reviews") == [(4,)]


def test_a_read_only_workspace_can_be_read_and_says_why_it_cannot_be_written(
    workspace, query, later
):
    paths = [workspace.folder, *workspace.folder.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    try:
        if os.access(workspace.folder, os.W_OK):
            pytest.skip("permissions do not bind this user")
        with pytest.raises(GuestlensError, match="permissions"):
            list(import_files(open_workspace(workspace.folder), [later]))
        assert query("select text from reviews") == [("Stored earlier",)]
    finally:
        for path in paths:
            path.chmod(0o755)


def test_a_file_in_the_workspaces_place_is_reported(later):
    with pytest.raises(GuestlensError, match="as a workspace"):
        open_workspace(later)
