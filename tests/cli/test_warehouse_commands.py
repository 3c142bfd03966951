import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from cli.app import app
from db.errors import GuestlensError
from db.records import Observation, Place, Review


@pytest.fixture
def command(workspace, tmp_path, monkeypatch):
    """Run a command in this process, and give what it printed."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, **options):
        return CliRunner().invoke(app, arguments, catch_exceptions=False, **options).stdout

    return command


@pytest.fixture
def two_places(store):
    store(Observation(Place(place_name=name), Review(text="Good")) for name in ("Luna", "Sole"))


def test_import_says_what_it_took_each_column_for(command, tmp_path):
    (tmp_path / "a.csv").write_text("Comments,Score,Memo\nGood,9,x\nGood,9,x\n,,x\n")
    printed = command("import", "a.csv", "--place", "Luna", "--column", "3=title", "--no-analyse")
    assert printed.splitlines()[:4] == [
        "a.csv: 3 read, 2 new, 0 already known, 1 rejected.",
        "  Comments -> text",
        "  Score -> rating",
        "  Memo -> title",
    ]


def test_sql_reads_a_query_a_file_or_standard_input(command, tmp_path):
    (tmp_path / "q.sql").write_text("select 1; select 'é' as a -- done", encoding="utf-8-sig")
    assert json.loads(command("sql", "q.sql", "--format", "json")) == [{"a": "é"}]
    assert command("sql", "--format", "csv", input="select 2 as b") == "b\n2\n"


def test_sql_is_read_only_unless_told(command, query):
    with pytest.raises(GuestlensError, match="--write"):
        command("sql", "create table t as select 1")
    with pytest.raises(GuestlensError, match="nowhere"):
        command("sql", "--write", "create table t as select 1; from nowhere")
    command("sql", "--write", "create table t as select 2")
    assert query("from t") == [(2,)]


def test_sql_loads_no_heavy_library(workspace):
    arguments = [sys.executable, "-X", "importtime", "-m", "cli", "sql", "from reviews"]
    report = subprocess.run(arguments, capture_output=True, encoding="utf-8", check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "duckdb" in loaded
    assert not loaded & {"numpy", "pandas", "pyarrow", "sklearn", "scrapy", "PySide6"}


def test_export_replaces_a_file_only_when_forced(command, two_places, tmp_path):
    assert "2 rows" in command("export", "out.csv")
    with pytest.raises(GuestlensError, match="--force"):
        command("export", "out.csv", "--table", "imports")
    command("export", "out.csv", "--force", "--query", "select 1 as a")
    assert (tmp_path / "out.csv").read_text(encoding="utf-8-sig").split() == ['"a"', "1"]


def test_upkeep_from_backup_to_restore(command, two_places, query):
    def names():
        return [name for (name,) in query("select name from places order by 1")]

    backup = command("backup").strip()
    command("merge", "Luna", "Sole", "--no-analyse")
    assert names() == ["Luna"]
    command("split", "Luna", "--no-analyse")
    with pytest.raises(GuestlensError, match="--yes"):
        command("delete", "Luna")
    command("delete", "Luna", "--yes", "--no-analyse")
    command("sql", "--write", "drop view places")
    command("rebuild", "--no-analyse")
    assert names() == ["Sole"]
    command("undo", "--no-analyse")
    assert names() == []
    command("restore", backup)
    assert names() == ["Luna", "Sole"]


def test_sql_says_when_an_analysis_is_due(store):
    def said():
        return CliRunner().invoke(app, ["sql", "from review_sentiment"]).stderr

    assert said() == ""
    store([Observation(Place(place_name="Luna"), Review(text="Good"))])
    assert "guestlens analyse" in said()
