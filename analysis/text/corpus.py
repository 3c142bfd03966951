"""Reviews of one language, with their tokens."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analysis.text.detection import detect
from analysis.text.language import Language, language
from analysis.text.tokens import Tokens, tokenize

PARTS = ("title", "text", "liked", "disliked", "tip")
TITLE, TEXT, LIKED, DISLIKED, TIP = range(len(PARTS))
# What Booking shows in place of a missing or hidden comment. It is not the guest's.
_PLACEHOLDER = (
    r"^\s*(There are no comments available|This guest didn.t leave a comment"
    "|This review has been hidden|Ce client n.a pas laissé de commentaire"
    "|Ce commentaire n.apparaît pas|L.ospite non ha lasciato|Dieser Gast hat keinen Kommentar"
    "|Esta entrada no tiene comentarios)"
)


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

    def slices(self, size: int = 25_000) -> Iterator["Corpus"]:
        """The corpus a piece at a time, to bound the memory of per-token arrays."""
        for start in range(0, len(self), size):
            rows = np.arange(start, min(start + size, len(self)))
            yield self if len(rows) == len(self) else self.take(rows)


def review_languages(reviews: pa.Table) -> list[str]:
    """The language to read each review in, from its texts and any stated `language`."""
    title, *others = (_column(reviews, part) for part in PARTS)
    space = pa.scalar(" ", pa.large_string())
    body = pc.utf8_trim_whitespace(pc.binary_join_element_wise(*others, space))
    # Where a guest gave no title, Booking supplies one in the reader's language.
    has_halves = pc.equal(others[0], "")
    texts = pc.if_else(
        pc.and_(has_halves, pc.greater(pc.binary_length(body), 0)),
        body,
        pc.binary_join_element_wise(body, title, space),
    )
    stated = _column(reviews, "language").to_pylist()
    return detect(texts, stated)


def build_corpora(reviews: pa.Table, languages: list[str] | None = None) -> dict[str, Corpus]:
    """Split a table of reviews by language, largest first, and tokenise each part."""
    codes = pd.Series(review_languages(reviews) if languages is None else languages, dtype="str")
    facts = reviews.drop_columns([name for name in PARTS if name in reviews.column_names])
    facts = facts.append_column("row", pa.array(np.arange(len(reviews))))
    parts = [_column(reviews, part) for part in PARTS]
    corpora = {}
    for code, group in sorted(codes.groupby(codes).indices.items(), key=lambda it: -len(it[1])):
        order = (group[:, None] + np.arange(len(PARTS)) * len(reviews)).ravel()
        texts = pa.chunked_array(parts).take(order).combine_chunks()
        frame = facts.take(group).to_pandas(date_as_object=False)
        corpora[str(code)] = Corpus(frame, tokenize(texts, language(str(code))))
    return corpora


def _column(reviews: pa.Table, name: str) -> pa.Array:
    if name not in reviews.column_names:
        return pa.repeat(pa.scalar("", pa.large_string()), len(reviews))
    texts = reviews[name].cast(pa.large_string()).fill_null("").combine_chunks()
    is_placeholder = pc.match_substring_regex(texts, _PLACEHOLDER)
    return pc.if_else(is_placeholder, "", texts) if is_placeholder.true_count else texts
