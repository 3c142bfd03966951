import numpy as np
import pyarrow as pa
import pytest

from analysis.errors import TooFewReviews
from analysis.ranking.tone import fit_tone
from analysis.text.corpus import build_corpora

WORDS = {2: "dismal", 4: "decent", 5: "heavenly"}


def corpus_of(rows):
    columns = dict(
        zip(("place_id", "rating_of_5", "title", "liked"), zip(*rows, strict=True), strict=True)
    )
    table = pa.table(columns | {"review_id": [str(n) for n in range(len(rows))]})
    return build_corpora(table, ["en"] * len(rows))["en"], np.arange(len(rows))


@pytest.fixture(scope="module")
def model():
    rows = [(str(n % 20), stars, "", f"{WORDS[stars]} room") for n in range(100) for stars in WORDS]
    return fit_tone(*corpus_of(rows + [("zorba", 5, "Exceptional", "zorba room")] * 30))


def test_enthusiasm_lifts_a_rating_and_faint_praise_lowers_it(model):
    rows = [("new", 4, "", "heavenly room"), ("new", 5, "", "decent room")]
    tones, lifts = model.read(*corpus_of(rows))
    assert tones[0] > tones[1]
    assert lifts[0] > 0 > lifts[1]


def test_a_places_name_and_a_made_up_title_do_not_stand_for_its_stars(model):
    rows = [(place, 5, "Exceptional", "zorba") for place in ("zorba", *"abcdef")]
    own, *elsewhere = model.read(*corpus_of(rows))[0]
    assert own == pytest.approx(model.weights[-1, 0])
    assert max(elsewhere) > own + 0.5
    assert "except" not in model.stems


def test_words_that_tell_nothing_make_no_model():
    stars = np.random.default_rng(0).integers(1, 6, 400).tolist()
    rows = [(str(n % 20), it, "", ["room", "bed", "pool"][n % 3]) for n, it in enumerate(stars)]
    with pytest.raises(TooFewReviews):
        fit_tone(*corpus_of(rows))
