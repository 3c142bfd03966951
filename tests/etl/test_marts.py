"""The public views and the cookbook, on the demo's reviews once every analysis has run."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from crawler.demo.invention import invented_observations
from db.batches import from_observations
from db.records import Observation, Place, Review
from db.reference import schema_reference
from etl import models
from etl.pipeline import refresh
from etl.warehouse import open_workspace

DOCS = Path(__file__).resolve().parents[2] / "docs"
RECIPES = dict(
    re.findall(r"(?s)### (.+?)\n.*?```sql\n(.+?)```", (DOCS / "cookbook.md").read_text("utf-8"))
)
MARTS = sorted(models.layer("marts"))
KEYS = {
    "analysis_notes": "step, note",
    "aspect_changes": "place_id, aspect, against, period_end, direction",
    "aspect_impacts": "place_id, aspect",
    "aspect_mentions": None,
    "aspect_opinions": "review_id, aspect",
    "aspects_by_city": "kind, city, aspect",
    "aspects_by_month": "place_id, month, aspect",
    "aspects_by_place": "place_id, aspect",
    "aspects_by_region": "kind, region, aspect",
    "aspects_by_stars": "kind, stars, aspect",
    "aspects_by_traveller": "kind, traveller, aspect",
    "cleaned_reviews": "review_id",
    "helpfulness_settings": None,
    "imports": "run_id",
    "listings": "listing_id",
    "merge_suggestions": "place_id, other_place_id",
    "paper_rankings": "place_id",
    "paper_topics": "kind, topic_id",
    "place_coverage": "listing_id",
    "place_rankings": "place_id",
    "place_topics": "place_id, topic_id",
    "places": "place_id",
    "rank_breakdown": "place_id, topic_id",
    "rating_divergence": "review_id",
    "rejected_rows": "file, line, reason",
    "review_helpfulness": "review_id",
    "review_sentiment": "review_id",
    "review_topics": "review_id, topic_id",
    "reviews": "review_id",
    "tbnb_hotels": "place_id",
    "tbnb_reviews": "comment_id",
    "term_weights": None,
    "topic_coherence": "method, kind, language, side, topic_count",
    "topic_quotes": "topic_id, position",
    "topic_trends": "place_id, topic_id, month",
    "topics": "topic_id",
}
"""The columns that identify a row of each mart. None where rows may repeat."""
HOMES = {
    "review_id": "reviews",
    "place_id": "places",
    "listing_id": "listings",
    "topic_id": "topics",
}
NO_TOPIC = {"praise-other", "complaint-other"}
"""What rank_breakdown has for a topic's id where the words are on no topic."""


@pytest.fixture(scope="module")
def analysed(tmp_path_factory):
    workspace = open_workspace(tmp_path_factory.mktemp("analysed"))
    workspace.inbox.drop(from_observations(invented_observations()), origin="demo", run_id="demo")
    refresh(workspace)
    return workspace


@pytest.fixture
def client(analysed):
    with duckdb.connect(analysed.warehouse, read_only=True) as connection:
        yield connection


@pytest.fixture(scope="module")
def duckdb_1_5(request):
    """A folder with DuckDB 1.5, which is fetched once and kept in pytest's cache."""
    folder = request.config.cache.mkdir(f"duckdb-1.5-{sys.implementation.cache_tag}")
    if not (folder / "duckdb").exists():
        uv = shutil.which("uv")
        pip = (
            [uv, "pip", "install", "-p", sys.executable]
            if uv
            else [sys.executable, "-m", "pip", "install"]
        )
        if subprocess.run(
            [*pip, "--target", folder, "duckdb==1.5.*"], capture_output=True
        ).returncode:
            pytest.skip("needs pip or uv, and a package index, to fetch DuckDB 1.5")
    return folder


@pytest.mark.parametrize("mart", MARTS)
def test_a_mart_has_comments_a_key_and_sound_relations(client, mart):
    comments = client.execute(
        "select comment from duckdb_columns() where schema_name = 'main' and table_name = $1"
        " union all"
        " select comment from duckdb_views() where schema_name = 'main' and view_name = $1",
        [mart],
    ).fetchall()
    columns = client.table(mart).columns
    assert len([comment for (comment,) in comments if comment]) == len(columns) + 1
    if key := KEYS[mart]:
        assert (
            client.sql(f"select {key} from {mart} group by all having count(*) > 1").fetchall()
            == []
        )
        assert client.sql(f"from {mart} where {key.split(',')[0]} is null").fetchall() == []
    for column in columns:
        if home := HOMES.get(own := column.removeprefix("other_")):
            known = f"select {own} from {home}"
            orphans = f"select {column} from {mart} where {column} not in ({known})"
            assert {value for (value,) in client.sql(orphans).fetchall()} <= NO_TOPIC


def test_the_schema_reference_is_fresh(workspace):
    written = (DOCS / "schema.md").read_text(encoding="utf-8")
    assert written == schema_reference(workspace), "run: guestlens schema > docs/schema.md"


@pytest.mark.parametrize("title", RECIPES)
def test_a_cookbook_query_gives_rows_in_pandas(client, title):
    assert len(client.sql(RECIPES[title]).df())


def test_duckdb_1_5_reads_every_view_and_runs_every_recipe(analysed, client, duckdb_1_5):
    queries = [f"from {mart}" for mart in MARTS] + list(RECIPES.values())
    script = (
        "import json, sys; sys.path.insert(0, sys.argv[1]); import duckdb;"
        "c = duckdb.connect(sys.argv[2], read_only=True);"
        "counts = [len(c.execute(query).fetchall()) for query in json.load(sys.stdin)];"
        "print(json.dumps([duckdb.__version__[:3], counts]))"
    )
    done = subprocess.run(
        [sys.executable, "-I", "-c", script, duckdb_1_5, analysed.warehouse],
        input=json.dumps(queries),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == ["1.5", [len(client.sql(q).fetchall()) for q in queries]]


def test_the_papers_data_sets(store, workspace):
    hotel = Place(place_name="Aurora", stars=4, place_review_count=8, place_scores={"staff": 9})
    stays = [
        Review(liked="A", disliked="B", rating=6, room_type="Superior Double Room", nights=2),
        Review(liked="C", rating=10, room_type="Twin Room", nights=9, tags=["Business trip"]),
        Review(rating=8, room_type="Apartment"),
    ]
    store(Observation(hotel, stay) for stay in stays)
    with workspace.read() as connection:
        comments = connection.sql("from tbnb_reviews order by text").df()
        [row] = connection.sql("from tbnb_hotels").df().to_dict("records")
    assert comments.shape == (3, 38)
    assert comments["neg_or_pos"].tolist() == ["Pos", "Neg", "Pos"]
    assert comments["length_of_stay"].tolist() == ["1-3", "1-3", ">7"]
    assert list(row)[118:] == ["place_id"]
    expected = {
        "type": "4-Star",
        "analysed_share": 2 / 8,
        "staff_score": 9,
        "positive_scores": 8,
        "negative_scores": 6,
        "double_bed_superior": 0.5,
        "double_bed_superior_negative": 1,
        "twin_standard_positive": 0.5,
        "business_trip": 1,
    }
    assert {name: row[name] for name in expected} == expected
