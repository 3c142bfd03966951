"""Reviews of one language, with their tokens."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analysis.text.detection import detect
from analysis.text.language import Language, language
from analysis.text.tokens import Tokens, tokenize
from analysis.threads import in_threads

PARTS = ("title", "text", "liked", "disliked", "tip")
TITLE, TEXT, LIKED, DISLIKED, TIP = range(len(PARTS))
# What Booking shows in place of a missing or hidden comment. It is not the guest's.
_PLACEHOLDER = (
    r"^\s*(There are no comments available|This guest didn.t leave a comment"
    "|This review has been hidden|Ce client n.a pas laissé de commentaire"
    "|Ce commentaire n.apparaît pas|L.ospite non ha lasciato|Dieser Gast hat keinen Kommentar"
    "|Esta entrada no tiene comentarios)"
)
# A slice's arrays then mostly stay in the processor's cache.
_TOKENS_PER_SLICE = 500_000
_REVIEWS_PER_DETECTION = 20_000
_BYTES_TO_DO_WITHOUT_A_TITLE = 25
_Result = TypeVar("_Result")

Parts = dict[str, tuple[pd.DataFrame, pa.Array]]
"""By language: the `reviews` of a corpus, and its texts."""


@dataclass(frozen=True, eq=False)
class Corpus:
    """Row `i` of `reviews` has the texts `i * len(PARTS) + part` of `tokens`.

    `reviews` keeps every column that it was given but the texts, and `row`, its row there.
    """

    reviews: pd.DataFrame
    tokens: Tokens

    def __len__(self) -> int:
        return len(self.reviews)

    @property
    def language(self) -> Language:
        return self.tokens.vocabulary.language

    @property
    def review_offsets(self) -> np.ndarray:
        """Like `tokens.offsets`, for whole reviews."""
        return self.tokens.offsets[:: len(PARTS)]

    def take(self, rows: np.ndarray) -> "Corpus":
        """The reviews with these numbers, or where this mask is true."""
        rows = np.arange(len(self))[rows]
        texts = (rows[:, None] * len(PARTS) + np.arange(len(PARTS))).ravel()
        return Corpus(self.reviews.iloc[rows].reset_index(drop=True), self.tokens.take(texts))

    def slices(self) -> Iterator["Corpus"]:
        """The corpus a piece at a time, to bound the memory of per-token arrays."""
        return map(self._slice, self._bounds())

    def map(self, work: Callable[["Corpus"], _Result]) -> Iterator[_Result]:
        """Do some work on each of the `slices`, in threads."""
        return in_threads(lambda bounds: work(self._slice(bounds)), self._bounds())

    def _bounds(self) -> list[tuple[int, int]]:
        sizes = self.review_offsets[:-1] + np.arange(len(self))
        firsts = np.flatnonzero(np.diff(sizes // _TOKENS_PER_SLICE, prepend=-1))
        return list(pairwise([*firsts.tolist(), len(self)]))

    def _slice(self, bounds: tuple[int, int]) -> "Corpus":
        first, end = bounds
        tokens = self.tokens.between(first * len(PARTS), end * len(PARTS))
        return Corpus(self.reviews.iloc[first:end].reset_index(drop=True), tokens)


def review_languages(reviews: pa.Table) -> list[str]:
    """The language to read each review in, from its texts and any stated `language`."""
    starts = range(0, len(reviews), _REVIEWS_PER_DETECTION)
    pieces = [reviews.slice(start, _REVIEWS_PER_DETECTION) for start in starts]
    return list(chain.from_iterable(in_threads(_languages, pieces)))


def _languages(reviews: pa.Table) -> list[str]:
    title, *others = (_column(reviews, part).combine_chunks() for part in PARTS)
    space = pa.scalar(" ", pa.large_string())
    body = pc.utf8_trim_whitespace(pc.binary_join_element_wise(*others, space))
    # Where a guest gave no title, Booking supplies a word or two in the reader's language.
    may_be_made_up = pc.less(pc.count_substring(title, " "), 2)
    fewest_bytes = pc.if_else(pc.equal(others[0], ""), 1, _BYTES_TO_DO_WITHOUT_A_TITLE)
    texts = pc.if_else(
        pc.and_(may_be_made_up, pc.greater_equal(pc.binary_length(body), fewest_bytes)),
        body,
        pc.binary_join_element_wise(body, title, space),
    )
    stated = _column(reviews, "language").to_pylist()
    return detect(texts, stated)


def build_corpora(reviews: pa.Table, languages: list[str] | None = None) -> dict[str, Corpus]:
    """Split a table of reviews by language, largest first, and tokenise each part."""
    parts = by_language(reviews, review_languages(reviews) if languages is None else languages)
    return tokenized(parts)


def by_language(reviews: pa.Table, languages: list[str], order: str = "row") -> Parts:
    """The first half of `build_corpora`, after which a large table can be let go."""
    facts = reviews.drop_columns([name for name in PARTS if name in reviews.column_names])
    facts = facts.append_column("row", pa.array(np.arange(len(reviews)))).combine_chunks()
    texts = pa.concat_arrays([piece for part in PARTS for piece in _column(reviews, part).chunks])
    codes, parts = pd.Series(languages, dtype="str"), {}
    for code, rows in sorted(codes.groupby(codes).indices.items(), key=lambda it: -len(it[1])):
        rows = rows[pc.sort_indices(facts[order].take(rows))]
        numbers = (rows[:, None] + np.arange(len(PARTS)) * len(facts)).ravel()
        parts[str(code)] = facts.take(rows).to_pandas(date_as_object=False), texts.take(numbers)
    return parts


def tokenized(parts: Parts) -> dict[str, Corpus]:
    return {
        code: Corpus(facts, tokenize(texts, language(code)))
        for code, (facts, texts) in parts.items()
    }


def _column(reviews: pa.Table, name: str) -> pa.ChunkedArray:
    if name not in reviews.column_names or not len(reviews):
        return pa.chunked_array([pa.repeat(pa.scalar("", pa.large_string()), len(reviews))])
    texts = reviews[name].cast(pa.large_string()).fill_null("")
    is_placeholder = pc.match_substring_regex(texts, _PLACEHOLDER)
    return pc.if_else(is_placeholder, "", texts) if pc.any(is_placeholder).as_py() else texts
