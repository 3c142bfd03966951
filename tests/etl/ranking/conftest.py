import random
from datetime import date, timedelta

import pytest

from db.records import Observation, Place, Review

PRAISE = {
    "breakfast": "breakfast buffet croissants juice coffee eggs fruit pastries",
    "pool": "pool sunbeds terrace swimming garden sauna spa loungers",
    "metro": "metro station walk museums shops centre tram square",
}
COMPLAINTS = {
    "noise": "noise traffic walls sleep earplugs neighbours banging sirens",
    "mould": "mould shower drain stains smell hairs tiles leak",
}


@pytest.fixture
def invent():
    """Invented reviews, each on one planted subject. `quality` is the chance of praise."""

    def invent(place_id, count, quality, *, praise=tuple(PRAISE), first=0, **facts):
        chance = random.Random(f"{place_id} {first}")
        facts = {"place_kind": "hotel", "place_name": f"Hotel {place_id}", "city": "Pisa"} | facts
        place = Place(source="test", place_id=place_id, **facts)
        observations = []
        for number in range(first, first + count):
            is_happy = chance.random() < quality
            words = (
                PRAISE[chance.choice(praise)] if is_happy else chance.choice([*COMPLAINTS.values()])
            )
            a, b, c, d = chance.sample(words.split(), 4)
            verdict = "wonderful" if is_happy else "terrible"
            review = Review(
                review_id=str(number),
                review_date=date(2023, 1, 1) + timedelta(chance.randrange(700)),
                language="en",
                text=f"The {a}, the {b} and the {c} were {verdict}, and so was the {d}.",
                rating=chance.choice([4, 5, 5] if is_happy else [1, 2, 3]),
                rating_scale=5,
            )
            observations.append(Observation(place, review))
        return observations

    return invent


@pytest.fixture
def town(invent):
    return [
        *invent("best", 80, 0.95),
        *invent("pool", 80, 0.7, praise=["pool"], price_band="€€€", cuisines=["Thai", "Café"]),
        *invent("metro", 80, 0.7, praise=["metro"], city="Évora", cuisines=["Thai"]),
        *invent("worst", 80, 0.2, city="Évora"),
    ]
