import pytest
from typer.testing import CliRunner

from cli.app import app
from db.records import Observation, Place, Review
from etl.pipeline import refresh


@pytest.fixture(autouse=True)
def _only_the_steps_that_helpfulness_needs(monkeypatch):
    monkeypatch.setattr("etl.pipeline.STEPS", ("cleaning", "sentiment", "helpfulness"))


@pytest.fixture
def command():
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.fixture
def analyse(workspace, store):
    """Store reviews, each a dict of fields, and return what the helpfulness step had to say."""

    def analyse(rows, first_id=0):
        store([_observation(first_id + number, **row) for number, row in enumerate(rows)])
        refresh(workspace)
        with workspace.read() as connection:
            notes = connection.execute(
                "select note from analysis_notes where step = 'helpfulness'"
            ).fetchall()
        return [note for (note,) in notes]

    return analyse


def _observation(number, place_id="1", **fields):
    place = Place(source="test", place_id=place_id, place_name=f"Hotel {place_id}")
    usual = {"review_id": str(number), "rating": 4, "rating_scale": 5}
    return Observation(place, Review(**usual | fields))
