"""What a review says, as the few measures that its score and its reason rest on.

None of them depends on votes, the author or the date.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from analysis.aspects.lexicon import OTHER
from analysis.text.cleaning import Kind
from analysis.text.corpus import PARTS, TEXT, Corpus

# Words beyond this many are about something else than the place, as in a long travel story.
_TERMS_WITHOUT_AN_ASPECT = 20
_TERMS_PER_ASPECT = 35
# A text that ends in "... More" is taken to be half there.
_WHOLE_PER_CUT_TEXT = 2
# Some scrapers keep a photo's caption in place of the text, after the blank where the photo was.
_CAPTION = r"^.{1,150}\S {7,}\S.{0,150}$"


@dataclass(frozen=True, eq=False)
class Content:
    """Every array has one entry per review of `corpus`."""

    corpus: Corpus
    presence: sparse.csr_array
    """Which stems a review has, of shape (reviews, stems). A row's length is 1."""
    terms: np.ndarray
    """Distinct terms, so that repeating oneself adds nothing."""
    aspects: np.ndarray
    """Aspects covered. In a language with no aspect words, as many as is usual for the length."""
    figures: np.ndarray
    """Distinct numbers, such as prices, distances and room numbers."""
    rating: np.ndarray
    is_cut: np.ndarray
    is_caption: np.ndarray

    @property
    def is_partial(self) -> np.ndarray:
        """Whether readers saw more of the review than is stored."""
        return self.is_cut | self.is_caption

    @property
    def terms_on_topic(self) -> np.ndarray:
        most = _TERMS_WITHOUT_AN_ASPECT + _TERMS_PER_ASPECT * self.aspects
        return np.minimum(self.terms, most) * np.where(self.is_cut, _WHOLE_PER_CUT_TEXT, 1)


def with_aspects(corpus: Corpus, mentions: pa.Table) -> Corpus:
    """The corpus with the columns `aspect_count`, `first_aspect` and `last_aspect`.

    A mention has an `aspect`, and a `review`, which is a position in the corpus.
    """
    aspects = mentions["aspect"].cast(pa.string())
    names = sorted(set(pc.unique(aspects).to_pylist()) - {OTHER})
    codes = pc.index_in(aspects, pa.array(names, pa.string())).fill_null(-1).to_numpy()
    covered = np.zeros((len(corpus), max(1, len(names))), bool)
    covered[mentions["review"].to_numpy()[codes >= 0], codes[codes >= 0]] = True
    counts = covered.sum(axis=1)

    def name_of(positions: np.ndarray) -> pd.Categorical:
        return pd.Categorical.from_codes(np.where(counts, positions, len(names)), [*names, ""])

    reviews = corpus.reviews.assign(
        aspect_count=counts,
        first_aspect=name_of(covered.argmax(axis=1)),
        last_aspect=name_of(len(names) - 1 - covered[:, ::-1].argmax(axis=1)),
    )
    return replace(corpus, reviews=reviews)


def content_of(corpus: Corpus) -> Content:
    """Measure a corpus that came from `with_aspects`."""
    tokens, reviews = corpus.tokens, corpus.reviews
    presence = tokens.term_counts(corpus.review_offsets)
    terms = np.diff(presence.indptr)
    presence.data = np.repeat(np.maximum(terms, 1) ** -0.5, terms).astype(np.float32)

    numbers = np.flatnonzero((tokens.vocabulary.kinds == Kind.NUMBER)[tokens.ids])
    owners = np.searchsorted(corpus.review_offsets, numbers, side="right") - 1
    distinct = pd.unique(owners << 32 | tokens.ids[numbers])

    texts = tokens.texts.take(np.arange(TEXT, len(tokens), len(PARTS)))
    is_caption = pc.match_substring_regex(texts, _CAPTION).to_numpy(zero_copy_only=False)
    aspects = reviews["aspect_count"].to_numpy() if corpus.language.aspects else terms**0.5 / 1.5
    return Content(
        corpus,
        presence,
        terms,
        aspects,
        np.bincount(distinct >> 32, minlength=len(corpus)),
        reviews["rating_of_5"].to_numpy(float, na_value=np.nan),
        reviews["is_cut"].to_numpy(bool, na_value=False),
        is_caption,
    )
