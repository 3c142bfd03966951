import os
import re
from pathlib import Path

import pytest
import typer.main

from cli.app import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def commands(group, words=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*words, name))
        else:
            yield " ".join((*words, name))


def test_every_command_is_in_the_manual():
    manual = " ".join(" ".join(page.read_text(encoding="utf-8").split()) for page in PAGES)
    names = list(commands(typer.main.get_command(app)))
    assert "evaluate sentiment" in names
    assert [name for name in names if f"guestlens {name}" not in manual] == []


def test_the_manuals_links_lead_to_files():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8"))
    ]
    assert len(links) > 10
    assert [link for link in links if not link.exists()] == []


@pytest.mark.parametrize(
    ("arguments", "needed"), [(["--help"], set()), (["sql", "from places"], {"duckdb"})]
)
def test_help_and_sql_load_no_heavy_library(guestlens, workspace, arguments, needed):
    done = guestlens(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert loaded & {"duckdb", "numpy", "pandas", "pyarrow", "PySide6", "scrapy"} == needed


def test_the_workspace_may_be_named_before_the_command(guestlens, tmp_path):
    assert "up to date" in guestlens("--workspace", "named", "analyse").stdout
    assert (tmp_path / "named" / "warehouse.duckdb").exists()
    assert not (tmp_path / "workspace").exists()
