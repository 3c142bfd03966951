import pytest

from db.records import Observation, Place, Review
from etl import pipeline

INN = Place(source="test", place_kind="hotel", place_id="1", place_name="Invented Inn")


@pytest.fixture
def analyse(workspace, monkeypatch):
    """Run the steps that concern sentiment, and return their notes."""
    monkeypatch.setattr(pipeline, "STEPS", ("cleaning", "sentiment", "insights"))
    return lambda: pipeline.refresh(workspace)


@pytest.fixture
def add(store):
    def add(**reviews):
        store(
            Observation(INN, Review(review_id=name, **fields)) for name, fields in reviews.items()
        )

    return add
