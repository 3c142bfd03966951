"""The terms that carry opinion, as integer keys.

Each token ends up to four terms: its word, its stem, the pair with the stem before it, and the
pair with the stem two back. A negated word is another term than a plain one. No pair crosses a
clause, so the weights of any span's tokens simply add up.
"""

from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analysis.text.clauses import clause_starts, negated, opinion_sides
from analysis.text.phrases import find
from analysis.text.tokens import Tokens, Vocabulary

WORD, STEM, PAIR, SKIP_PAIR = range(4)
_UNIT_BITS = 28
_CLAUSE_START = 1
_OPINION_REACH = 3


def unit(piece: np.ndarray | int, is_negated: np.ndarray | bool) -> np.ndarray:
    """A word or stem, by its number among a model's `pieces`, with or without negation."""
    return 2 * np.asarray(piece, np.int64) + is_negated + 2


def key(form: np.ndarray | int, before: np.ndarray | int, last: Any) -> Any:
    return (form << 2 * _UNIT_BITS) | (before << _UNIT_BITS) | last


def split_key(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The form and the two units of each key. A unit below 2 is no word."""
    mask = (1 << _UNIT_BITS) - 1
    return keys >> 2 * _UNIT_BITS, (keys >> _UNIT_BITS) & mask, keys & mask


def describe(keys: np.ndarray, pieces: list[str]) -> list[str]:
    """The terms, for people to read. The mart `term_weights` explains the signs."""
    spelled = ["◦", "^", *(f"{mark}{piece}" for piece in pieces for mark in ("", "¬"))]
    patterns = {WORD: '"{1}"', STEM: "{1}", PAIR: "{0} {1}", SKIP_PAIR: "{0} … {1}"}
    return [
        patterns[form].format(spelled[before], spelled[last])
        for form, before, last in zip(*(part.tolist() for part in split_key(keys)), strict=True)
    ]


def with_vocabulary(pieces: pa.Array, vocabulary: Vocabulary) -> pa.Array:
    """`pieces` followed by the words and stems that it lacks, so that its keys stay valid."""
    more = pa.array([*vocabulary.stems, *vocabulary.folded], pa.string())
    return pc.unique(pa.concat_arrays([pieces, more]))


def subjects(tokens: Tokens, sides: np.ndarray) -> np.ndarray:
    """Which tokens name an aspect and hold no opinion of it."""
    entries = chain(*tokens.vocabulary.language.aspects.values())
    return find(tokens, [entry for entry in entries if " " not in entry]) & (sides == 0)


def _is_judged(tokens: Tokens, starts: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """Which tokens are a subject near an opinion word of its clause. They all count as one word.

    Guests mostly praise a location and fault a shower, so the bare nouns lean that way. Beside
    "horrible" or "great" that lean must not count.
    """
    clauses = np.cumsum(starts, dtype=np.int32)
    opinions = np.flatnonzero(sides)[:, None]
    near = (opinions + np.arange(-_OPINION_REACH, _OPINION_REACH + 1)).clip(0, len(starts) - 1)
    is_near = np.zeros(len(starts), bool)
    is_near[near[clauses[near] == clauses[opinions]]] = True
    return subjects(tokens, sides) & is_near


def plain_units(vocabulary: Vocabulary, pieces: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The unit of each word, and of its stem, when not negated."""
    words, stems = (
        unit(pc.index_in(texts, pieces).fill_null(len(pieces)).to_numpy(), False)
        for texts in (pa.array(vocabulary.folded, pa.string()), vocabulary.stem_array)
    )
    return words, stems[vocabulary.stem_ids]


def term_keys(tokens: Tokens, units: tuple[np.ndarray, np.ndarray]) -> list[np.ndarray]:
    """For each of the four forms, the key of the term that each token ends, or 0 for none."""
    starts = clause_starts(tokens)
    sides = opinion_sides(tokens)
    is_negated = negated(tokens, starts, sides)
    speaks = ~_is_judged(tokens, starts, sides)
    words, stems = ((plain[tokens.ids] + is_negated) * speaks for plain in units)
    before = np.where(starts, _CLAUSE_START, np.roll(stems, 1))
    has_two_before = ~starts & ~np.roll(starts, 1)
    return [
        key(WORD, 0, words),
        key(STEM, 0, stems),
        key(PAIR, before, stems),
        key(SKIP_PAIR, np.roll(stems, 2), stems) * has_two_before,
    ]
