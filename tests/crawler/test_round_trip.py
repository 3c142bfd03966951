"""Reviews served by the demo sites and crawled back equal the same reviews imported."""

from dataclasses import replace
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.round_trip import differences, stored
from crawler.demo import STORIES, invented_observations
from crawler.launch import start_demo
from db.batches import from_observations
from db.records import Observation, Place, Review
from db.workspace import Workspace
from etl.importing import read_reviews
from etl.loading import load_inbox

AWKWARD = [
    "  two spaces,\r\n\ta tab and a line end \n",
    "",
    "</script><b>&amp; 100% \\n \"quoted\" =3D #1 'too'",
    "Ελληνικά, 日本語, 🤷🏻‍♀️ and \u2028 \x1f",
    "We saw a captcha-delivery.com van. var dd={ __WEB_CONTEXT__ urqlSsrData JSON.parse(",
]


def crawled_back(workspace, table, tmp_path):
    outcome = start_demo(workspace, table).outcome()
    assert outcome.problems == []
    load_inbox(workspace)
    return differences(stored(tmp_path / "imported", table), workspace)


def test_awkward_values(workspace, tmp_path):
    bare = Place(
        place_name=' Ξενώνας <"Αύρα"> &amp; Co ', city="L'Aquila & <b>", place_kind="hotel"
    )
    rows = []
    for number, words in enumerate(AWKWARD):
        review = Review(review_id=f"a-{number}", title=words, reply=words, trip_type=words)
        rated = replace(review, review_date=date(1969, 12, 31) if number % 2 else None)
        rows += [
            Observation(
                replace(bare, source="booking"),
                replace(rated, liked=words, disliked=words, rating=7.5, rating_scale=10),
            ),
            Observation(
                replace(bare, source="tripadvisor", place_kind="attraction"),
                replace(rated, text=words, tip=words, rating=4.0, rating_scale=5),
            ),
        ]
    # More places than the first page of a listing holds.
    for source in ("booking", "tripadvisor"):
        rows += [
            Observation(Place(source=source, place_id=str(n), city="Ys", place_review_count=0))
            for n in range(1, 34)
        ]
    rows = [
        replace(row, place=replace(row.place, place_name=row.place.place_name or "Inn"))
        for row in rows
    ]
    assert crawled_back(workspace, from_observations(rows), tmp_path) == {}


def test_real_reviews(shared, workspace, tmp_path):
    samples = []
    for path in sorted((shared / "corpora").glob("*.parquet")):
        table = read_reviews(path)
        samples.append(table.filter(pc.field("place_name") == table["place_name"][-1])[:60])
    assert len(samples) == 7
    assert crawled_back(workspace, pa.concat_tables(samples), tmp_path) == {}


def test_the_comparison_notices_a_lost_space(some, tmp_path):
    [seen] = some("tripadvisor", reviews=1)
    spaced = replace(seen, review=replace(seen.review, text=seen.review.text + " "))
    first, second = (
        stored(tmp_path / str(n), from_observations([row])) for n, row in enumerate([seen, spaced])
    )
    assert differences(first, second) == {"reviews.text": 1}


def test_the_demo_collects_its_invented_reviews_once(guestlens, tmp_path, monkeypatch):
    monkeypatch.delenv("GUESTLENS_WORKSPACE")
    first = guestlens("demo", "--no-window")
    assert "4,770 new reviews, 24 places" in first.stdout
    demo = Workspace(first.stdout.rpartition("workspace is ")[2].strip())
    assert demo.folder.name == "demo"
    invented = stored(tmp_path / "invented", from_observations(invented_observations()))
    assert differences(invented, demo) == {}

    with demo.read() as connection:
        for story in STORIES:
            praise = connection.execute(
                "select review_date >= ?, avg((polarity = 'positive')::int)"
                " from aspect_mentions join reviews using (review_id)"
                " where place_id = ? and aspect = ? and polarity <> 'neutral' group by all",
                [story.since, story.place_id, story.aspect],
            ).fetchall()
            assert praise, story.summary
            for is_after, share in praise:
                assert (share > 0.5) == ((story.after if is_after else story.before) > 0.5), story

    def counts():
        with demo.read() as connection:
            tables = ("raw.reviews", "raw.places", "review_sentiment")
            return [connection.execute(f"select count(*) from {t}").fetchall() for t in tables]

    before = counts()
    assert before[0] == before[2] == [(4770,)]
    assert "0 new reviews, 24 places" in guestlens("demo", "--no-window").stdout
    assert counts() == before
