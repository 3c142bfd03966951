import json
import subprocess
import sys
from datetime import date

import pytest

from analysis.helpfulness.selection import Candidate, Point, choose, main_points
from db.errors import GuestlensError
from etl.helpfulness.picks import picked_reviews

PRAISE = "The staff were wonderful and friendly. The location is perfect."
REVIEWS = [
    *({"text": f"{PRAISE} Thanks {name}.", "rating": 5} for name in ("Ada", "Bo", "Cy", "Di")),
    {"text": "The wifi was terrible.", "rating": 2, "trip_type": "Business"},
    {"text": "Filthy and dirty everywhere.", "rating": 1, "review_date": date(2024, 5, 1)},
    {"liked": "Delicious breakfast", "disliked": "Rude staff", "trip_type": "Family"},
    {"text": "We came on a Monday."},
    {"text": "The bar was awful.", "rating": 1, "place_id": "2"},
]


@pytest.fixture
def pick(analyse, workspace):
    analyse(REVIEWS)

    def pick(**filters):
        with workspace.read() as connection:
            found = picked_reviews(connection, "test:1", **filters)
        return sorted((sorted(one.praises), sorted(one.complaints)) for one in found)

    return pick


def test_the_picks_cover_each_point_and_repeat_no_review(pick):
    assert pick() == [
        ([], ["cleaning"]),
        ([], ["wifi"]),
        (["food"], ["staff"]),
        (["location", "staff"], []),
    ]
    assert pick(count=1) == [(["location", "staff"], [])]


def test_filters(pick):
    assert pick(aspect="staff") == [([], ["staff"]), (["staff"], [])]
    assert pick(traveller="business") == [([], ["wifi"])]
    assert pick(since=date(2024, 1, 1), until=date(2024, 5, 1)) == [([], ["cleaning"])]
    assert pick(language="en", source="test") == pick()
    assert pick(aspect="bar") == pick(language="el") == pick(source="booking") == []


def test_a_new_point_comes_before_a_better_review_that_repeats_one():
    praise, complaint, rare = Point("staff", True), Point("wifi", False), Point("bar", True)
    worth = main_points({praise: 400, complaint: 2, rare: 3})
    assert set(worth) == {praise, complaint}
    candidates = [
        Candidate(name, score, {point: 1}, frozenset(name))
        for name, score, point in (("a", 0.8, praise), ("b", 0.9, praise), ("c", 0.2, complaint))
    ]
    assert [one.review_id for one in choose(candidates, worth, 2)] == ["b", "c"]


def test_the_commands(analyse, command):
    analyse(REVIEWS)
    done = command("helpfulness", "picks", "hotel 1", "--aspect", "WiFi", "--format", "json")
    [row] = json.loads(done.stdout)
    assert (row["polarity"], row["quote"]) == ("negative", "The wifi was terrible")

    done = command("helpfulness", "settings", "--fewest-votes", "2", "--format", "csv")
    assert done.stdout.splitlines()[1] == "default,2,0.5,"
    with pytest.raises(GuestlensError, match="en=words"):
        command("helpfulness", "settings", "--vectors", "words")


def test_what_the_app_calls_on_its_reader_thread_is_light():
    program = (
        "import sys, etl.helpfulness.picks, etl.helpfulness.settings;"
        "assert not {'scipy', 'sklearn', 'nltk', 'numba', 'gensim'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
