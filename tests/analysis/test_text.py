import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.text import tokens as tokens_module
from analysis.text.cleaning import TOKEN, clean
from analysis.text.corpus import build_corpora, review_languages
from analysis.text.language import SUPPORTED, language
from analysis.text.phrases import find
from analysis.text.tokens import tokenize

PIECES = [
    "Room",
    "wasn't",
    "καλό",
    "é",
    "房间",
    ":)",
    "👍",
    "3.5",
    "...",
    "!",
    ",",
    " ",
    " ",
    "\n",
    "@x",
]
texts = st.lists(
    st.one_of(st.none(), st.text(max_size=30), st.lists(st.sampled_from(PIECES)).map("".join)),
    max_size=6,
)


def cleaned(text, code="en"):
    tokens = tokenize([text], language(code))
    return [tokens.vocabulary.stems[stem] for stem in tokens.terms()[0]]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("RT see https://a.example/x www.example.org example.com/y me@example.org", ["see"]),
        ("@someone #holiday in the U.S.A. lol", []),
        ("pool :-) bar :(", ["pool", ":slightly_smiling_face:", "bar", ":slightly_frowning_face:"]),
        ("👍🏽❤️", [":thumbs_up:", ":red_heart:"]),
        ("The rooms WEREN'T cleaned, no", ["room", "not", "clean", "no"]),
        ("Friendly staff.Clean beds at 10:30", ["friend", "staff", "clean", "bed"]),
        ("We ordered fish...\n\nMore", ["order", "fish"]),
    ],
)
def test_the_five_cleaning_steps(text, terms):
    assert cleaned(text) == terms


def test_case_and_accents_make_no_difference():
    assert cleaned("ΥΠΕΡΟΧΟ ΔΩΜΑΤΙΟ", "el") == cleaned("υπέροχο δωμάτιο", "el") != []
    assert cleaned("tres agreable", "fr") == cleaned("Très agréable", "fr") != []


def test_another_language_keeps_english_stop_words():
    assert cleaned("the was", "xx") == ["the", "was"]


@given(texts)
def test_tokens_are_those_of_each_chunk_taken_alone(texts):
    tokens = tokenize(texts, language("xx"))
    everything = np.arange(len(tokens.ids))
    quotes = tokens.quotes(everything, everything)
    for number, text in enumerate(texts):
        plain = [
            token
            for chunk in (text or "").split(" ")
            for token in TOKEN.findall(chunk + " ")
            if clean(token)
        ]
        assert quotes[tokens.offsets[number] : tokens.offsets[number + 1]] == plain


def test_slicing_a_large_input_changes_nothing(monkeypatch):
    many = [f"Room {number} was lovely, really." for number in range(50)]
    whole = tokenize(many, language("en"))
    monkeypatch.setattr(tokens_module, "_BYTES_PER_SLICE", 100)
    sliced = tokenize(many, language("en"))
    assert np.array_equal(whole.offsets, sliced.offsets)
    assert np.array_equal(whole.starts, sliced.starts)
    assert np.array_equal(
        np.take(whole.vocabulary.words, whole.ids), np.take(sliced.vocabulary.words, sliced.ids)
    )


def test_capitals_mark_sentences_only_where_there_is_no_punctuation():
    bare = tokenize(["Big rooms Kind staff close to Canary Wharf"], language("en"))
    assert bare.sentence_offsets().tolist() == [0, 2, 8]
    marked = tokenize(["We visited Paris today. Nice"], language("en"))
    assert marked.sentence_offsets().tolist() == [0, 5, 6]


def test_a_phrase_does_not_run_from_one_text_into_the_next():
    tokens = tokenize(["at the front", "desk and front desks"], language("en"))
    assert np.flatnonzero(find(tokens, ["front desk"])).tolist() == [5]
    assert not find(tokens, ["=front desks are"]).any()


def test_each_review_is_read_in_its_own_language():
    rows = [
        ({"text": "Ottima colazione"}, "it"),
        ({"text": "Sehr sauber"}, "de"),
        ({"text": "ΠΟΛΥ ΚΑΛΟ"}, "el"),
        ({"text": "Muy limpio"}, "es"),
        ({"text": "O quarto era muito limpo e os funcionários muito simpáticos"}, "pt"),
        ({"title": "Fabuleux", "liked": "Great location"}, "en"),
        (
            {
                "language": "de",
                "text": "The room was lovely and they were very kind to our children",
            },
            "en",
        ),
        ({"language": "fr-FR", "text": "Parking"}, "fr"),
        ({"language": "xu", "text": "Wifi"}, "en"),
        ({"text": "10/10"}, "und"),
        ({"title": "Bra boende över kvällen", "liked": "Personal trevlig"}, "sv"),
        ({"title": "Great", "text": "Cam\u0065\u0300re pulite e personale gentile"}, "it"),
    ]
    schema = pa.schema(dict.fromkeys(["language", "title", "text", "liked"], pa.string()))
    table = pa.Table.from_pylist([row for row, _ in rows], schema)
    assert review_languages(table) == [code for _, code in rows]
    assert build_corpora(table)["en"].reviews["row"].tolist() == [5, 6, 8]


@pytest.mark.parametrize("code", SUPPORTED)
def test_every_language_file_is_complete(code):
    known, english = language(code), language("en")
    assert known.lists.keys() == english.lists.keys()
    assert known.aspects.keys() == english.aspects.keys()
    praise, complaint = (
        set(known.stem(word for word in known.words(side) if word[0] != "="))
        for side in ("positive", "negative")
    )
    assert not praise & complaint


_FEW_WORDS = st.sampled_from(["bed", "view", "tea", "lift"])


@given(
    st.lists(st.lists(_FEW_WORDS, max_size=8), max_size=4),
    st.lists(st.lists(_FEW_WORDS, min_size=1, max_size=4), max_size=6),
)
def test_phrases_are_found_wherever_they_stand_within_one_text(texts, phrases):
    # More than 64 phrases take more than one word of bits.
    entries = ["bed bed bed bed bed bed bed bed bed"] * 63 + [" ".join(it) for it in phrases]
    expected = [
        any(text[at : at + len(phrase)] == phrase for phrase in phrases)
        for text in texts
        for at in range(len(text))
    ]
    tokens = tokenize([" ".join(text) for text in texts], language("en"))
    assert find(tokens, entries).tolist() == expected
