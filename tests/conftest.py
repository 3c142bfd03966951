import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings

from db.batches import from_observations
from db.inbox import new_id
from etl.loading import load_inbox
from etl.warehouse import open_workspace

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(autouse=True)
def _own_user_folders(tmp_path, monkeypatch):
    """No test may touch the workspaces or settings of whoever runs it."""
    monkeypatch.setenv("GUESTLENS_WORKSPACE", str(tmp_path / "workspace"))
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / name))


@pytest.fixture(scope="session")
def shared():
    """The folder of real reviews, labels and pages that stays outside the project."""
    if not SHARED.is_dir():
        pytest.skip("needs the real data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def _empty_workspace(tmp_path_factory):
    return open_workspace(tmp_path_factory.mktemp("empty"))


@pytest.fixture
def workspace(tmp_path, _empty_workspace):
    shutil.copytree(_empty_workspace.folder, tmp_path / "workspace")
    return open_workspace(tmp_path / "workspace")


@pytest.fixture
def store(workspace):
    """Load observations into the workspace as one batch, and return the run's id."""

    def store(observations):
        run_id = new_id()
        workspace.inbox.drop(from_observations(observations), origin="test", run_id=run_id)
        load_inbox(workspace)
        return run_id

    return store


@pytest.fixture
def query(workspace):
    def query(sql, *parameters):
        with workspace.read() as connection:
            return connection.execute(sql, parameters).fetchall()

    return query


@pytest.fixture
def stored_evaluation(query):
    def tables(method):
        rows = query("select name, rows from own.evaluations where method = ?", method)
        return {name: pd.DataFrame(json.loads(records)) for name, records in rows}

    return tables


@pytest.fixture
def guestlens(tmp_path):
    """Run the command as a user would, from another folder, on the test's workspace."""

    def guestlens(*arguments, check=True, **options):
        done = subprocess.run(
            [sys.executable, "-m", "cli", *map(str, arguments)],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            **options,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    return guestlens
