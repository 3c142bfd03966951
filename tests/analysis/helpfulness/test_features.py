from itertools import pairwise

import numpy as np
import pytest

from analysis.helpfulness.features import SIMILARITIES, aspect_words, paper_features
from analysis.helpfulness.preprocessing import preprocessed
from analysis.helpfulness.tagging import Tagger, shipped_tagger, train_nltk_tagger
from analysis.text.language import SUPPORTED, language
from analysis.text.tokens import tokenize
from analysis.vectors import WordVectors
from scripts.train_taggers import accuracy
from tests.analysis.helpfulness.invented import SENTENCES, corpus_of

VECTORS = WordVectors(
    ["price", "room", "posemoji", "τιμή", "prix"],
    np.array([[3, 0, 0], [0, 4, 0], [0, 0, 1], [2, 0, 0], [1, 0, 0]], np.float32),
)


def words_of(tokens):
    return [tokens.vocabulary.words[word] for word in tokens.ids]


@pytest.mark.parametrize(
    ("code", "text", "labelled"),
    [
        ("en", "Nice :) 😍 but loud :( 👎", "nice posemoji posemoji but loud negemoji negemoji"),
        ("en", "Well... wow!!! Why??? Fine!", "well multidot wow multiex why multiquestion fine !"),
        ("en", "It wasn't bad, never dull", "it was not bad , not dull"),
        ("en", "See https://a.example/b #fun @anna now", "see now"),
        ("el", "Δεν ήταν καλό :( ΟΧΙ!!", "grnot ήταν καλό negemoji grnot multiex"),
    ],
)
def test_preprocessing(code, text, labelled):
    assert " ".join(words_of(preprocessed(corpus_of([text], code)).tokens)) == labelled


def test_the_vector_is_the_normalised_sum_over_the_distinct_words_of_title_text_and_tip():
    review = {"title": "Price", "text": "room " * 300, "tip": "room :)"}
    row = paper_features(corpus_of([review]), VECTORS).iloc[0]
    expected = np.array([3, 4, 1]) / 26**0.5
    assert row.filter(like="vector_").tolist() == pytest.approx(expected)
    assert row[SIMILARITIES].tolist() == pytest.approx([expected[0], 0, 0, expected[1], 0, 0, 0])


def test_the_other_features():
    review = {
        "text": "The room was wonderful. We arrived on Monday.",
        "rating_of_5": 2.0,
        "sub_rating_count": 3,
        "traveller": "family",
    }
    blank = {"text": None, "rating_of_5": None, "traveller": None}
    features = paper_features(corpus_of([review, blank]), VECTORS)
    expected = {
        "adjective_ratio": 1 / 8,
        "guiraud": 8 / 8**0.5,
        "subjective_count": 1,
        "subjective_share": 0.5,
        "rating": 2,
        "sub_rating_count": 3,
        "travel_type": 3,
    }
    assert features.iloc[0][list(expected)].to_dict() == pytest.approx(expected)
    assert features.iloc[1].loc[lambda row: row != 0].to_dict() == {"rating": 3}


@pytest.mark.parametrize(
    ("code", "text", "adjectives", "guiraud", "price"),
    [
        ("el", "Η τιμή είναι καλή", 0.25, 2, 1),
        ("fr", "Bon prix bon prix", 0, 1, 1),
        ("nl", "Een goede prijs hier", 0, 2, 0),
    ],
)
def test_other_languages_go_as_far_as_their_data(code, text, adjectives, guiraud, price):
    row = paper_features(corpus_of([text], code), VECTORS).iloc[0]
    assert row[["adjective_ratio", "guiraud", "similarity_price"]].tolist() == pytest.approx(
        [adjectives, guiraud, price]
    )


@pytest.mark.parametrize("code", SUPPORTED)
def test_each_supported_language_names_the_seven_aspects(code):
    assert [bool(words) for words in aspect_words(code)] == [True] * 7


def test_tags_are_those_that_nltk_itself_gives():
    chance = np.random.default_rng(0)
    words = words_of(tokenize([*SENTENCES["en"], "In 2024, 3 of us"], language("en")))
    texts = [" ".join(chance.choice(words, chance.integers(1, 9))) for _ in range(400)]
    tokens = tokenize(texts, language("en"))
    spelled = words_of(tokens)
    sentences = [spelled[start:end] for start, end in pairwise(tokens.offsets)]

    def tagged(sentence):
        return [(w, "THE" if w == "the" else chance.choice(list("ABC"))) for w in sentence]

    trained = train_nltk_tagger([tagged(sentence) for sentence in sentences[:200]])
    tagger = Tagger.from_nltk(trained)
    assert "the" in tagger.fixed_words
    theirs = [tag for sentence in sentences for _, tag in trained.tag(sentence)]
    assert tagger.tags[tagger.tag(tokens, tokens.offsets)].tolist() == theirs


@pytest.mark.parametrize(("code", "least"), [("en", 0.88), ("el", 0.92), ("it", 0.9)])
def test_the_shipped_taggers_on_the_treebanks_test_parts(shared, code, least):
    share, _ = accuracy(shipped_tagger(code), shared / "labels" / f"pos_{code}.jsonl")
    assert share >= least
