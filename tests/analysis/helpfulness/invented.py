"""Invented reviews whose votes follow a rule that a test plants."""

import random
from datetime import date

import pyarrow as pa

from analysis.aspects.mentions import find_mentions
from analysis.helpfulness.content import with_aspects
from analysis.sentiment.reading import Reading
from analysis.sentiment.starter import starter_model
from analysis.text.corpus import build_corpora

SENTENCES = {
    "en": [
        "The staff were friendly at the desk.",
        "Our room had a lovely balcony.",
        "Breakfast was cold and bland.",
        "The location is great for the old harbour.",
        "The wifi kept dropping all evening.",
        "It was expensive for two nights.",
        "We arrived by ferry on Monday.",
        "The carpet was dirty near the door.",
    ],
    "el": [
        "Το προσωπικό ήταν πολύ ευγενικό.",
        "Το δωμάτιο είχε όμορφο μπαλκόνι.",
        "Το πρωινό ήταν κρύο και άνοστο.",
        "Η τοποθεσία είναι εξαιρετική για το λιμάνι.",
        "Η τιμή ήταν ακριβή για δύο νύχτες.",
        "Φτάσαμε με το πλοίο τη Δευτέρα.",
    ],
}
# Half of the reviews end with each. They are as long as each other, and name no aspect.
ADVICE = {"en": "Bring coins.", "el": "Φέρτε κέρματα."}
SMALL_TALK = {"en": "Greetings folks.", "el": "Χαιρετίσματα παιδιά."}
FACTS = {
    "place_id": "1",
    "kind": "hotel",
    "review_date": date(2024, 1, 15),
    "rating_of_5": 4.0,
    "traveller": "couple",
    "helpful_votes": 0,
    "sub_rating_count": 0,
    "is_cut": False,
}


def invented_rows(count, code="en", seed=0):
    """Reviews of six places, in which readers vote for `ADVICE` and for nothing else."""
    chance = random.Random(seed)
    rows = []
    for number in range(count):
        advises = number % 2 == 0
        said = chance.sample(SENTENCES[code], chance.randint(1, 4))
        rows.append(
            {
                "text": " ".join([*said, (ADVICE if advises else SMALL_TALK)[code]]),
                "place_id": str(chance.randint(1, 6)),
                "review_date": date(2024, chance.randint(1, 6), 15),
                "helpful_votes": chance.randint(0, 2) + 5 * advises,
            }
        )
    return rows


def corpus_of(rows, code="en"):
    """A corpus with its aspects, from texts or from dicts of the facts that are not as usual."""
    rows = [FACTS | ({"text": row} if isinstance(row, str) else row) for row in rows]
    corpus = build_corpora(pa.Table.from_pylist(rows), [code] * len(rows))[code]
    return with_aspects(corpus, find_mentions(Reading.of(corpus, starter_model(code))))
