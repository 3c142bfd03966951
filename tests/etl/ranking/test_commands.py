import json

import pytest
from typer.testing import CliRunner

from cli.app import app
from db.errors import GuestlensError


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def rows(*arguments):
    return json.loads(run(*arguments, "--format", "json"))


def test_naming_weighting_and_explaining(workspace, store, town):
    store(town)
    with workspace.write() as connection:
        connection.execute("insert into own.competitor_sets values ('Us', 'test:best')")
    spa = next(it for it in rows("topics", "list") if "sauna" in it["terms"].split(", ")[:8])
    assert spa["quote"].startswith("The ")
    run("topics", "rename", spa["topic_id"], "Wellness")

    choices = ("rank", "--weight", "wellness=20", "--set", "Us", "--place", "hotel pool")
    first, second = rows(*choices)
    assert (first["name"], second["name"]) == ("Hotel pool", "Hotel best")
    parts = rows(*choices, "--explain", "Hotel pool")
    assert parts[0]["label"] == "Wellness"
    assert sum(part["contribution"] for part in parts) == pytest.approx(first["score"])
    assert rows("rank", "--by-lambda")[0]["star_rank"] == 1
    assert spa["topic_id"] in rows("rank", "--heat-map")[0]

    for wrong, cause in [
        (("--weight", "wellness"), "Cannot read"),
        (("--weight", "golf=2"), "No topic is about golf"),
        (("--set", "Them"), "Give one of: Us"),
        (("--city", "Oslo"), "No ranked place matches"),
        (("--kind", "restaurant"), "Give --kind hotel"),
        (("--method", "paper", "--words-only"), "no words-only form"),
        (("--method", "paper", "--min-reviews", 100), "Lower --min-reviews"),
    ]:
        with pytest.raises(GuestlensError, match=cause):
            run("rank", *wrong)


def test_the_ranking_is_the_same_on_any_number_of_threads(guestlens, store, town, monkeypatch):
    store(town)
    printed = []
    for threads in ("1", "4"):
        for library in ("NUMBA", "OMP", "OPENBLAS"):
            monkeypatch.setenv(f"{library}_NUM_THREADS", threads)
        guestlens("analyse", "--refit")
        printed.append(run("rank", "--format", "csv"))
    assert printed[0] == printed[1]
    assert printed[0].startswith("rank,place_id,name,score,")
    assert printed[0].splitlines()[1].startswith("1,test:best,Hotel best,")


def test_an_empty_workspace_says_so(workspace):
    with pytest.raises(GuestlensError, match="no reviews to rank"):
        run("rank")
    assert rows("topics", "list") == []
