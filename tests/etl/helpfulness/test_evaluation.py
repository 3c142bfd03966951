import json

import pytest

from analysis.helpfulness import protocol
from analysis.helpfulness.pairs import compare_methods
from db.errors import GuestlensError
from etl.helpfulness.evaluation import evaluate_helpfulness
from etl.helpfulness.inputs import stored_corpora
from etl.importing import import_files
from etl.pipeline import refresh
from tests.analysis.helpfulness.invented import invented_rows


def test_the_papers_tables_are_made_and_stored(stored_evaluation, analyse, workspace, monkeypatch):
    pytest.importorskip("torch", reason="needs the neural extra")
    monkeypatch.setattr(protocol, "FOLDS", 2)
    author = {"author_review_count": 1, "author_helpful_votes": 1}
    analyse([row | author for row in invented_rows(60, "el")])
    found = evaluate_helpfulness(workspace)
    stored = stored_evaluation("helpfulness")
    assert set(stored) == set(found.tables) >= {"classifiers", "networks"}

    accuracy = stored["classifiers"].pivot(index="algorithm", columns="features", values="accuracy")
    assert accuracy.shape == (3, 3)
    assert (accuracy["non-text"] == 0.5).all()
    assert (accuracy[["all", "text"]] > 0.75).all(axis=None)
    assert {"Text", "Numeric", "Combined"} < set(stored["networks"]["network"])
    for table in (stored["classifiers"], stored["networks"]):
        assert table["accuracy"].between(table["low"], table["high"]).all()


def test_without_author_totals_the_command_still_measures_pairs(analyse, command):
    analyse(invented_rows(500))
    done = command("evaluate", "helpfulness", "--format", "json")
    assert "English has 0 and 250" in done.stderr
    rows = {row["method"]: row for row in json.loads(done.stdout)["pairs"]}
    assert rows["Length alone"]["right"] < 0.6 < 0.75 < rows["Default"]["right"]
    assert rows["Default"]["places"] == 2


def test_with_no_votes_it_says_what_it_needs(analyse, workspace):
    with pytest.raises(GuestlensError, match="no reviews"):
        evaluate_helpfulness(workspace)
    analyse([{"text": "A fine stay."}])
    with pytest.raises(GuestlensError, match="more reviews with votes"):
        evaluate_helpfulness(workspace)


def test_real_pairs_of_held_out_hotels(shared, workspace):
    list(import_files(workspace, [shared / "corpora" / "tripadvisor_hotels.parquet"]))
    refresh(workspace)
    right = {}
    for row in compare_methods(stored_corpora(workspace), 4, {}):
        right.setdefault(row["method"], row["right"])
        if row["method"] == "Default":
            break
    assert right["Length alone"] == pytest.approx(0.597, abs=0.001)
    assert min(right["Starter"], right["Default"]) >= 0.63
