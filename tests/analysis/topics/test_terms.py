import numpy as np
import pyarrow as pa

from analysis.text.corpus import build_corpora
from analysis.topics.identity import match
from analysis.topics.model import DEFAULT, Training, label
from analysis.topics.sides import passages
from analysis.topics.terms import Reader, learn_terms

THINGS = "bed pool towel lift desk lamp sofa roof wall door sink bath menu wine beer cake".split()  # noqa: SIM905


def corpus_of(rows, code="en"):
    blank = dict.fromkeys(["title", "text", "liked", "disliked"], "")
    facts = {"place_id": "a", "name": "Inn", "city": "Pisa", "rating_of_5": 5.0, "sentiment": 1.0}
    table = pa.Table.from_pylist([blank | facts | row for row in rows])
    return build_corpora(table, [code] * len(rows))[code]


def said(rows, side="positive", code="en"):
    return passages(corpus_of(rows, code), side, np.arange(len(rows)))


def spellings(rows, code="en", as_published=False):
    return set(learn_terms(said(rows, code=code), [], as_published=as_published).spellings)


def test_halves_go_to_their_sides_and_texts_by_stars_or_else_by_words():
    rows = [
        {"title": "Four", "text": "stars", "rating_of_5": 4.0},
        {"text": "three", "rating_of_5": 3.9},
        {"text": "unrated", "rating_of_5": None, "sentiment": -2.0},
        {"text": "neutral", "rating_of_5": None, "sentiment": None},
        {"title": "Poor", "liked": "view", "disliked": "noise", "rating_of_5": 1.0},
        {"liked": "Ce client n'a pas laissé de commentaire.", "disliked": "Nothing at all"},
    ]
    assert said(rows, "positive").tokens.texts.to_pylist() == ["Four", "stars", "view"]
    assert said(rows, "negative").tokens.texts.to_pylist() == ["three", "unrated", "noise"]


def test_terms_are_real_words_and_phrases():
    texts = [
        "The front desk was great, with smiling ladies...\n\nMore",
        "It wasn't very clean. Ladies!",
    ]
    found = spellings([{"text": text} for text in texts * 6 + [", ".join(THINGS)] * 6])
    assert {"front desk", "ladies", "not very clean"} <= found
    assert not {"ladi", "more", "great", "not"} & found
    french = [{"text": "Une salle d'eau, un lit, un balcon, la vue."}] * 6
    assert {"salle d'eau", "vue"} <= spellings(french, "fr")


def test_names_are_left_out_but_not_words_that_happen_to_be_in_one():
    zorba = {"place_id": "z", "name": "Zorba Sea Lodge"}
    rows = [{"text": "At Zorba, the sea, the scaffolding, and Maria.", **zorba}] * 8
    rows += [{"text": "In Pisa, the Thai, the bed.", "place_id": str(n)} for n in range(30)]
    assert spellings(rows) == {"sea", "scaffolding", "thai", "bed"}


def test_the_papers_terms_mend_slips_and_drop_rare_words():
    rows = [{"text": "breakfast, terrace"}] * 5 + [{"text": "brekfast, zeppelin, terrcae"}]
    found = said(rows)
    terms = learn_terms(found, [], as_published=True)
    documents = Reader(terms, found.tokens.vocabulary, []).documents(found)
    assert terms.spellings[documents.terms[-2:]].tolist() == ["breakfast", "terrace"]
    assert documents.lengths[-1] == 2


def test_a_topic_of_another_language_is_dropped():
    random = np.random.default_rng(0)
    subjects = [THINGS[:8], THINGS[8:], ["der", "und", "ist", "das", "nicht", "wir", "mit", "ein"]]
    rows = [{"text": ", ".join(random.permutation(words)[:4])} for words in subjects * 60]
    model = Training(corpus_of(rows), "positive", np.arange(len(rows)), DEFAULT).fit(3)
    assert sorted(sorted(top[:8]) for top in model.top_terms()) == sorted(map(sorted, subjects[:2]))


def test_a_label_does_not_repeat_itself():
    assert label(["bed", "front desk", "desk", "noisy", "noise"]) == "Bed, front desk, noisy"


def test_a_named_topic_chooses_its_successor_first():
    pool, spa = {"pool": 0.5, "spa": 0.2}, {"spa": 0.4, "pool": 0.3, "gym": 0.1}
    new = [{"wifi": 1.0}, pool]
    assert match([pool, spa], [1, 1], new) == {1: 0}
    assert match([pool, spa], [1, 0], new) == {1: 1}
