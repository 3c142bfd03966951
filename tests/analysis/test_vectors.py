import gzip
import random

import numpy as np
import pyarrow as pa
import pytest

from analysis.errors import TooFewReviews
from analysis.text.corpus import build_corpora
from analysis.vectors import (
    UnreadableVectors,
    WordVectors,
    read_vectors,
    train_vectors,
    word_vectors,
)

MEALS = ["pasta", "pizza", "soup", "salad", "steak", "bread", "cheese", "fish", "rice", "cake"]
ROOMS = ["bed", "pillow", "shower", "towel", "carpet", "lamp", "desk", "sofa", "sink", "door"]
FILE = "4 2\nRoom 9 9\nroom 1 0\nΠρωινό 0 2\nzebra 5 5\n"


def corpus_of(texts):
    return build_corpora(pa.table({"text": texts}), ["en"] * len(texts))["en"]


@pytest.fixture(scope="module")
def corpus():
    chance = random.Random(0)
    return corpus_of([" ".join(chance.choices(words, k=8)) for words in [MEALS, ROOMS] * 300])


def test_trained_vectors_put_words_of_one_subject_together_the_same_each_time(corpus):
    vectors = word_vectors(corpus)
    assert {word for word, _ in vectors.nearest(["pasta", "soup"], 8)} == set(MEALS) - {
        "pasta",
        "soup",
    }
    assert vectors.nearest(["unheard"]) == []
    assert np.array_equal(vectors.vectors, train_vectors(corpus).vectors)


def test_too_little_text_is_said():
    with pytest.raises(TooFewReviews, match="too little English text"):
        train_vectors(corpus_of(["A fine stay."]))


@pytest.mark.parametrize("name", ["v.vec", "v.vec.gz"])
def test_a_text_file_gives_the_wanted_words_and_prefers_lower_case(tmp_path, name):
    data = FILE.encode()
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
    read = read_vectors(tmp_path / name, ["room", "πρωινό", "absent", "\n"])
    vectors = WordVectors.from_arrays(read.to_arrays())
    assert vectors.words == ["room", "πρωινό"]
    assert vectors.of(["πρωινό", "absent", "room"]).tolist() == [[0, 2], [0, 0], [1, 0]]


def test_a_binary_file_gives_fasttexts_own_vectors(tmp_path, corpus):
    from gensim.models.fasttext import FastText, save_facebook_model

    model = FastText([MEALS, ROOMS], vector_size=4, min_count=1, bucket=50, workers=1)
    save_facebook_model(model, str(tmp_path / "v.bin"))
    vectors = word_vectors(corpus, tmp_path / "v.bin", also=["pastas"])
    assert np.allclose(vectors.of(["pasta", "pastas"]), model.wv[["pasta", "pastas"]])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("absent.vec", None, "Cannot read"),
        ("notes.vec", "Dear diary\n", "not a whole fastText"),
        ("notes.bin", "Dear diary\n", "not a whole fastText"),
        ("cut.vec", "2 3\nroom 1 0", "not a whole fastText"),
        ("other.vec", "1 2\nZimmer 1 0\n", "no usable vectors"),
    ],
)
def test_a_file_that_cannot_be_used_is_named(tmp_path, name, content, message):
    if content:
        (tmp_path / name).write_text(content)
    with pytest.raises(UnreadableVectors, match=message) as raised:
        read_vectors(tmp_path / name, ["room"])
    assert name in str(raised.value)
