import shutil
import struct
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from db import versions
from db.backups import back_up, restore
from db.batches import from_observations
from db.errors import GuestlensError, WarehouseBusy
from db.queries import run_sql
from db.records import Observation, Place, Review
from db.workspace import Workspace
from etl import models
from etl.importing import import_files
from etl.loading import load_inbox
from etl.warehouse import open_workspace, prepare

ONE = [Observation(Place(place_name="Aurora"), Review(text="Fine room."))]


@contextmanager
def held(workspace, *, read_only):
    """Another process holds the warehouse, as an analyst's client would."""
    script = (
        f"import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only={read_only});"
        "print(flush=True); sys.stdin.read()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, workspace.warehouse],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as client:
        assert client.stdout.readline()
        yield client


@pytest.fixture
def later_migration(tmp_path, monkeypatch):
    folder = shutil.copytree(versions.MIGRATIONS, tmp_path / "migrations")
    monkeypatch.setattr(versions, "MIGRATIONS", folder)
    return (folder / "9000_later.sql").write_text


def test_a_current_workspace_is_opened_without_writing(workspace):
    before = workspace.stamp()
    assert open_workspace(workspace.folder).stamp() == before
    assert not workspace.backups.exists()


def test_a_migration_keeps_everything_and_is_backed_up_first(
    workspace, store, query, later_migration
):
    store(ONE)
    run_sql(workspace, "create table t as select 7; create view v as from reviews", write=True)
    later_migration("alter table raw.reviews add column mood varchar;")
    prepare(workspace)
    assert query("select text, (from t), (select count(mood) from raw.reviews) from v") == [
        ("Fine room.", 7, 0)
    ]
    [backup] = workspace.backups.iterdir()
    with Workspace(backup).read() as connection:
        assert 9000 not in versions.applied_versions(connection)
        assert connection.execute("select count(*) from reviews").fetchall() == [(1,)]


def test_a_failed_migration_changes_nothing(workspace, store, query, later_migration):
    store(ONE)
    later_migration("delete from raw.reviews; select error('halt');")
    with pytest.raises(Exception, match="halt"):
        prepare(workspace)
    assert query("select count(*) from reviews") == [(1,)]


def test_a_newer_workspace_is_refused_untouched(workspace):
    run_sql(workspace, "insert into meta.migrations (version) values (9000)", write=True)
    before = workspace.warehouse.read_bytes()
    with pytest.raises(GuestlensError, match="newer release"):
        open_workspace(workspace.folder)
    assert workspace.warehouse.read_bytes() == before


@pytest.mark.parametrize("kind", ["table", "view"])
def test_a_later_mart_never_replaces_a_users_own(workspace, store, query, monkeypatch, kind):
    store(ONE)
    run_sql(workspace, f"create {kind} Tally as select 'mine' as n", write=True)
    marts = models.layer("marts")
    monkeypatch.setitem(marts, "tally", "-- A.\n-- n: B.\nselect count(*) as n from reviews")
    for release in (2, 3):
        select = f"-- A.\n-- n: B.\nselect n * {release} as n from tally"
        monkeypatch.setitem(marts, "multiple", select)
        prepare(workspace)
        assert run_sql(workspace, "from tally, multiple").rows == [("mine", release)]
        assert query("from tally") == [(1,)]


@pytest.mark.parametrize("read_only", [True, False])
def test_batches_wait_while_a_client_holds_the_warehouse(workspace, query, read_only):
    workspace.inbox.drop(from_observations(ONE), origin="test", run_id="run")
    with held(workspace, read_only=read_only) as client:
        with pytest.raises(WarehouseBusy, match="wait safely"):
            load_inbox(Workspace(workspace.folder, patience=0.1))
        assert len(workspace.inbox.waiting()) == 1
        threading.Timer(0.2, client.stdin.close).start()
        load_inbox(workspace)
    assert query("select count(*) from reviews") == [(1,)]


def test_a_file_is_read_into_the_inbox_while_a_client_writes(workspace, tmp_path):
    (path := tmp_path / "reviews.csv").write_text("hotel,text\nLuna,Good")
    with held(workspace, read_only=False), pytest.raises(WarehouseBusy):
        list(import_files(Workspace(workspace.folder, patience=0), [path]))
    assert len(workspace.inbox.waiting()) == 1


def test_a_writer_waits_for_a_reader_in_the_same_process(workspace, store, query):
    loader = threading.Thread(target=store, args=[ONE])
    with workspace.read():
        loader.start()
        loader.join(0.3)
        assert loader.is_alive()
    loader.join()
    assert query("select count(*) from reviews") == [(1,)]


def test_the_file_has_a_storage_version_that_duckdb_1_5_reads(workspace, store):
    store(ONE)
    magic, version = struct.unpack_from("<4sQ", workspace.warehouse.read_bytes(), 8)
    assert magic == b"DUCK"
    assert version <= 68


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[:20_000], lambda b: b[:12_288] + bytes(len(b) - 12_288)],
    ids=["emptied", "cut", "overwritten"],
)
def test_a_damaged_warehouse_is_reported_and_can_be_restored(workspace, store, query, damage):
    store(ONE)
    backup = back_up(workspace)
    damaged = damage(workspace.warehouse.read_bytes())
    workspace.warehouse.write_bytes(damaged)
    with pytest.raises(GuestlensError, match="guestlens restore"):
        open_workspace(workspace.folder)
    replaced = restore(workspace, backup)
    assert query("select text from reviews") == [("Fine room.",)]
    assert (replaced / "warehouse.duckdb").read_bytes() == damaged


def test_a_backup_overwrites_nothing(workspace):
    with pytest.raises(GuestlensError, match="already exists"):
        back_up(workspace, workspace.folder)
