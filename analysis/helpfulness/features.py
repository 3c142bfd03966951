"""The paper's features (its section 3.2), by one code path for every language."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.helpfulness.preprocessing import preprocessed
from analysis.helpfulness.tagging import shipped_tagger
from analysis.sentiment.starter import starter_model
from analysis.text.clauses import count_in
from analysis.text.cleaning import Kind
from analysis.text.corpus import Corpus
from analysis.vectors import WordVectors, unit, word_vectors

ASPECTS = ("price", "service", "location", "rooms", "cleanliness", "sleep", "hotel")
SIMILARITIES = [f"similarity_{aspect}" for aspect in ASPECTS]
NON_TEXT = ["rating", "sub_rating_count", "travel_type"]
TRAVEL_TYPES = {"solo": 1, "couple": 2, "family": 3, "friends": 4, "business": 5}

_ASPECT_NAMES = {
    "en": "price, service quality, location, room rooms, cleanliness clean, sleep quality, hotel",
    "el": "τιμή τιμές, εξυπηρέτηση ποιότητα, τοποθεσία, δωμάτιο δωμάτια, καθαριότητα καθαρό, "
    "ύπνος ύπνου ποιότητα, ξενοδοχείο",
    "it": "prezzo, servizio qualità, posizione, camera camere, pulizia pulito, sonno qualità, "
    "hotel albergo",
    "fr": "prix, service qualité, emplacement, chambre chambres, propreté propre, "
    "sommeil qualité, hôtel",
    "de": "preis, service qualität, lage, zimmer, sauberkeit sauber, schlaf qualität, hotel",
    "es": "precio, servicio calidad, ubicación, habitación habitaciones, limpieza limpio, "
    "sueño calidad, hotel",
}
_MIDDLE_RATING = 3.0


def aspect_words(code: str) -> list[list[str]]:
    """The words that name each of the seven aspects. An unsupported language has none."""
    names = _ASPECT_NAMES.get(code, "," * (len(ASPECTS) - 1))
    return [name.split() for name in names.split(",")]


def paper_vectors(corpus: Corpus, file: Path | None = None) -> WordVectors:
    """Word vectors for `paper_features`, from a fastText file or else from the corpus."""
    names = [word for words in aspect_words(corpus.language.code) for word in words]
    return word_vectors(preprocessed(corpus), file, also=names)


def paper_features(corpus: Corpus, vectors: WordVectors) -> pd.DataFrame:
    """One row per review. Its title, texts and tip count as one document."""
    documents = _document_vectors(preprocessed(corpus), vectors)
    aspects = [vectors.of(words).sum(axis=0) for words in aspect_words(corpus.language.code)]
    sentences = corpus.tokens.sentence_offsets()
    reviews = corpus.reviews
    others = {
        **_grammar(corpus, sentences),
        **_subjectivity(corpus, sentences),
        **dict(zip(SIMILARITIES, unit(np.array(aspects)) @ documents.T, strict=True)),
        "rating": reviews["rating_of_5"].to_numpy(float, na_value=_MIDDLE_RATING),
        "sub_rating_count": reviews["sub_rating_count"].to_numpy(float, na_value=0),
        "travel_type": reviews["traveller"].map(TRAVEL_TYPES).to_numpy(float, na_value=0),
    }
    frames = [pd.DataFrame(documents).add_prefix("vector_"), pd.DataFrame(others)]
    return pd.concat(frames, axis=1).astype(np.float32)


def _presence(ids: np.ndarray, kept: np.ndarray, corpus: Corpus, width: int) -> sparse.csr_array:
    """Which of the `kept` tokens' ids each review has, of shape (reviews, width)."""
    places = np.flatnonzero(kept)
    offsets = np.searchsorted(places, corpus.review_offsets)
    matrix = sparse.csr_array((kept[places], ids[places], offsets), (len(corpus), width))
    # By way of columns, the duplicates come together with no sorting.
    columns = matrix.tocsc()
    columns.sum_duplicates()
    return columns.tocsr()


def _document_vectors(corpus: Corpus, vectors: WordVectors) -> np.ndarray:
    """The normalised sum of the vectors of a review's distinct words."""
    vocabulary, ids = corpus.tokens.vocabulary, corpus.tokens.ids
    is_word = np.isin(vocabulary.kinds, (Kind.WORD, Kind.EMOJI))[ids]
    presence = _presence(ids, is_word, corpus, len(vocabulary.words))
    return unit(presence @ vectors.of(vocabulary.words))


def _grammar(corpus: Corpus, sentences: np.ndarray) -> dict[str, np.ndarray]:
    """The adjective ratio and the paper's Guiraud's R, which counts distinct parts of speech.

    A language with no tagger has no adjectives, and the usual R, which counts distinct words.
    """
    tokens = corpus.tokens
    is_word = (tokens.vocabulary.kinds <= Kind.NUMBER)[tokens.ids]
    words = np.maximum(1, count_in(is_word, corpus.review_offsets))
    if tagger := shipped_tagger(corpus.language.code):
        tags = tagger.tag(tokens, sentences)
        adjectives = count_in(is_word & (tagger.tags == "ADJ")[tags], corpus.review_offsets)
        distinct = _presence(tags, is_word, corpus, len(tagger.tags))
    else:
        adjectives = np.zeros(len(corpus))
        distinct = _presence(tokens.ids, is_word, corpus, len(tokens.vocabulary.words))
    return {"adjective_ratio": adjectives / words, "guiraud": np.diff(distinct.indptr) / words**0.5}


def _subjectivity(corpus: Corpus, sentences: np.ndarray) -> dict[str, np.ndarray]:
    opinions = starter_model(corpus.language.code).read(corpus.tokens, sentences)
    first_sentences = np.searchsorted(sentences, corpus.review_offsets)
    count = count_in(opinions.is_opinion, first_sentences)
    return {
        "subjective_count": count,
        "subjective_share": count / np.maximum(1, np.diff(first_sentences)),
    }
