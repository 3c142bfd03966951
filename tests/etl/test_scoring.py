import json

import pytest
from typer.testing import CliRunner

from cli.app import app
from crawler.demo import invented_observations
from db.batches import from_observations
from etl.importing import Unsettled
from etl.pipeline import refresh
from etl.scoring import Scorer


def score(*arguments):
    return CliRunner().invoke(app, ["score", *map(str, arguments)], catch_exceptions=False)


def test_an_empty_workspace_scores_one_line_per_row(workspace, tmp_path):
    rows = [
        {"review_id": "a", "text": "Lovely room but rude staff"},
        {"review_id": "b", "text": ""},
        {"review_id": "a", "text": "Il cameriere era gentilissimo", "place_kind": "restaurant"},
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    done = score(tmp_path / "rows.jsonl")
    first, empty, last = map(json.loads, done.stdout.splitlines())
    assert "Line 2 is no review" in done.stderr
    assert [(said["aspect"], said["polarity"], said["quote"]) for said in first["aspects"]] == [
        ("room", "positive", "Lovely room"),
        ("staff", "negative", "rude staff"),
    ]
    assert (empty["review_id"], empty["polarity"], empty["aspects"]) == ("b", "neutral", [])
    assert (last["polarity"], last["aspects"][0]["aspect"]) == ("positive", "service")
    assert first["helpfulness"] > empty["helpfulness"]


def test_row_numbers_name_the_scored_rows(workspace, tmp_path):
    (tmp_path / "rows.csv").write_text("Review ID,Review\n1,Lovely room\n2,Rude staff")
    lines = score(tmp_path / "rows.csv").stdout.splitlines()
    assert [json.loads(line)["review_id"] for line in lines] == ["1", "2"]


def test_a_review_scores_the_same_stored_or_not(workspace, store, query):
    seen = [one for one in invented_observations() if one.review][::25]
    store(seen)
    refresh(workspace)
    stored = query(
        "select source_review_id, [said.score, useful.score] from reviews"
        " join review_sentiment as said using (review_id)"
        " join review_helpfulness as useful using (review_id)"
    )
    scored = Scorer(workspace).score(from_observations(seen))
    assert {row["review_id"]: [row["sentiment"], row["helpfulness"]] for row in scored} == {
        review_id: pytest.approx(scores, abs=1e-4) for review_id, scores in stored
    }


def test_score_has_the_option_that_it_advises_and_a_line_for_an_empty_row(workspace, tmp_path):
    (tmp_path / "rows.csv").write_text("a,b\nx,Lovely\n,\ny,Dirty")
    with pytest.raises(Unsettled, match="--column"):
        score(tmp_path / "rows.csv")
    lines = score(tmp_path / "rows.csv", "--column", "b=text").stdout.splitlines()
    assert [json.loads(line)["polarity"] for line in lines] == ["positive", "neutral", "negative"]
