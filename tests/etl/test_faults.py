"""Commands that are killed, or that meet a full disk, a read-only folder or a damaged file."""

import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pyarrow as pa
import pytest
from typer.testing import CliRunner

from cli.app import app
from db import versions
from db.backups import back_up, restore
from db.errors import GuestlensError
from db.queries import run_sql
from db.workspace import Workspace
from etl.importing import import_files
from etl.loading import load_inbox
from etl.pipeline import refresh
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
    # Python would cache modules cut short, and later runs would load them.
    sys.dont_write_bytecode = True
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


def outcomes(commands, prologue="", wrapper=()):
    """What each command says last, all from one process. A traceback fails the test."""
    script = f"""{PROLOGUE}
import json
from typer.testing import CliRunner
from cli.app import app
from db.errors import GuestlensError
{prologue}
for command in json.loads(sys.argv[1]):
    try:
        print(CliRunner().invoke(app, command, catch_exceptions=False).stdout.splitlines()[-1])
    except GuestlensError as error:
        print(error)
"""
    command = [*wrapper, sys.executable, "-c", script, json.dumps(commands, default=str)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert "Traceback" not in done.stderr, done.stderr
    return done.stdout.splitlines()


@pytest.mark.skipif(os.name != "posix", reason="a limit on file size stands in for a full disk")
def test_an_export_or_backup_to_a_full_disk_leaves_no_file(later, tmp_path):
    (out := tmp_path / "out").mkdir()
    exports = [["export", out / f"a.{end}"] for end in ("csv", "parquet", "xlsx", "jsonl")]
    said = outcomes([*exports, ["backup", out / "backup"]], "filling_the_disk(int)()")
    assert ["free disk space" in line for line in said] == [True] * 5
    assert list(out.iterdir()) == []


@pytest.mark.skipif(os.name != "posix", reason="a folder's mode binds only on POSIX")
def test_a_read_only_workspace_can_be_read_and_says_why_it_cannot_be_written(
    workspace, later, tmp_path
):
    # Permissions bind root only once it has given up the right to override them.
    wrapper = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] * (os.geteuid() == 0)
    if wrapper and not (shutil.which("setpriv") and subprocess.call([*wrapper, "true"]) == 0):
        pytest.skip("permissions do not bind this user")
    paths = [workspace.folder, *workspace.folder.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    reading = [["sql", "select text from reviews"], ["export", tmp_path / "out.csv"]]
    reading += [["backup", tmp_path / "copy"]]
    writing = [["import", later], ["analyse"], ["undo"], ["backup"], ["collect", "--gaps"]]
    try:
        text, exported, copy, *refusals = outcomes(reading + writing, wrapper=wrapper)
    finally:
        for path in paths:
            path.chmod(0o755)
    assert (text, exported[:7]) == ("Stored earlier", "Wrote 1")
    assert Workspace(copy).warehouse.exists()
    assert ["check the folder's permissions" in line for line in refusals] == [True] * 5


@pytest.mark.parametrize("fault", ["is damaged", "newer release"])
def test_every_command_refuses_a_warehouse_that_it_cannot_trust(workspace, later, tmp_path, fault):
    if fault == "is damaged":
        os.truncate(workspace.warehouse, 20_000)
    else:
        run_sql(workspace, "insert into meta.migrations (version) values (9000)", write=True)
    before, out = workspace.warehouse.read_bytes(), str(tmp_path / "out.csv")
    for command in (["import", str(later)], ["analyse"], ["sql", "from places"], ["export", out]):
        with pytest.raises(GuestlensError, match=fault):
            CliRunner().invoke(app, command, catch_exceptions=False)
    assert (workspace.warehouse.read_bytes(), workspace.inbox.waiting()) == (before, [])


def test_nothing_in_the_inbox_holds_up_a_sound_batch(workspace, query):
    workspace.inbox.drop(pa.table({"record": ["review"]}), origin="placeless", run_id="1")
    (workspace.inbox.folder / "folder.parquet").mkdir()
    sound = pa.table({"record": ["review"], "place_name": ["Luna"], "text": ["Good"]})
    workspace.inbox.drop(sound, origin="sound", run_id="2")
    load_inbox(workspace, (said := []).append)
    assert query("select text from reviews") == [("Good",)]
    assert ["not a readable batch" in line for line in said] == [True]


def test_a_file_in_the_workspaces_place_is_reported(later):
    with pytest.raises(GuestlensError, match="as a workspace"):
        open_workspace(later)


def test_a_restore_that_fails_halfway_replaces_nothing(workspace, later, query, monkeypatch):
    def copy_only_the_warehouse(source, target):
        if source.suffix != ".duckdb":
            raise OSError("No space left on device")
        return shutil.copy2(source, target)

    workspace.profiles.mkdir()
    (workspace.profiles / "site.toml").write_text("old")
    backup = back_up(workspace)
    (workspace.profiles / "site.toml").unlink()
    list(import_files(workspace, [later]))
    with monkeypatch.context() as patch:
        patch.setattr("db.backups.shutil", SimpleNamespace(copyfile=copy_only_the_warehouse))
        with pytest.raises(GuestlensError, match="free disk space"):
            restore(workspace, backup)
    assert query("select count(*) from reviews") == [(4,)]
    restore(workspace, backup)
    assert query("select count(*) from reviews") == [(1,)]
    assert (workspace.profiles / "site.toml").read_text() == "old"


def test_damage_deep_in_the_file_is_neither_backed_up_nor_restored(workspace, later, query):
    run_sql(workspace, "create table mine as select uuid() from range(100000)", write=True)
    backup = Workspace(back_up(workspace))
    [(block,)] = query("select max(block_id) from pragma_storage_info('mine')")
    with backup.warehouse.open("r+b") as file:
        file.seek(3 * 4096 + block * 262_144 + 100)
        file.write(b"spoilt")
    with pytest.raises(GuestlensError, match="is damaged"):
        back_up(backup)
    with pytest.raises(GuestlensError, match="Choose another"):
        restore(workspace, backup.folder)


def test_current_results_are_read_without_waiting_for_an_analysis(workspace):
    other = Workspace(workspace.folder, on_wait=pytest.fail)
    with workspace.analysing():
        assert refresh(other) == []
