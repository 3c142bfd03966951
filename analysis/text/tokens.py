"""Texts as arrays of token ids.

Arrow splits the texts at spaces. Only the distinct chunks meet the regular expression, and only the
distinct tokens meet Python and the stemmer, so the cost grows with the vocabulary and hardly with
the amount of text.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from analysis.text.cleaning import CUT_MARK, TOKEN, Kind, clean
from analysis.text.language import Language, fold
from analysis.text.remembering import remembered
from analysis.threads import in_threads

_BYTES_PER_SLICE = 2_000_000


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The concatenation of `arange(start, start + length)` for each pair."""
    ends = np.cumsum(lengths, dtype=np.int64)
    return np.repeat(starts - (ends - lengths), lengths) + np.arange(ends[-1] if len(ends) else 0)


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The distinct tokens of some texts. Every array has one entry per word.

    Ids depend on the texts that were tokenised together, so stored models refer to words or stems.
    """

    language: Language
    words: list[str]
    """Lower case. An emoji is its name, as in ":thumbs_up:"."""
    kinds: np.ndarray

    @cached_property
    def folded(self) -> list[str]:
        return [fold(word) for word in self.words]

    @cached_property
    def _stemmed(self) -> pa.DictionaryArray:
        return pa.array(self.language.stem(self.words), pa.string()).dictionary_encode()

    @cached_property
    def stems(self) -> list[str]:
        """The distinct stems, which `stem_ids` index."""
        return self.stem_array.to_pylist()

    @property
    def stem_array(self) -> pa.Array:
        return self._stemmed.dictionary

    @cached_property
    def stem_ids(self) -> np.ndarray:
        return self._stemmed.indices.to_numpy()

    @cached_property
    def is_negation(self) -> np.ndarray:
        return self.listed("negations")

    @cached_property
    def is_term(self) -> np.ndarray:
        """What cleaning keeps: words that are no stop words, negations, and emoji."""
        is_content = (self.kinds == Kind.WORD) & ~self.listed("stop")
        return is_content | self.is_negation | (self.kinds == Kind.EMOJI)

    @remembered
    def listed(self, list_name: str) -> np.ndarray:
        """Which words are in one of the language's word lists, accents aside."""
        listed = np.zeros(len(self.words), bool)
        for forms in self.forms(self.language.words(list_name), exact=True):
            listed[forms] = True
        return listed

    def forms(self, words: Sequence[str], *, exact: bool) -> list[list[int]]:
        """For each word, the ids of those with its stem or, if `exact`, with its letters."""
        if exact:
            return [self._by_letters.get(fold(word), []) for word in words]
        return [self._by_stem.get(stem, []) for stem in self.language.stem(words)]

    @cached_property
    def _by_letters(self) -> dict[str, list[int]]:
        return _positions(self.folded)

    @cached_property
    def _by_stem(self) -> dict[str, list[int]]:
        return _positions([self.stems[stem] for stem in self.stem_ids.tolist()])


def _positions(keys: list[str]) -> dict[str, list[int]]:
    positions: dict[str, list[int]] = {}
    for position, key in enumerate(keys):
        positions.setdefault(key, []).append(position)
    return positions


@dataclass(frozen=True, eq=False)
class Tokens:
    """The tokens of a sequence of texts. Text `i` has those in `offsets[i]:offsets[i + 1]`."""

    vocabulary: Vocabulary
    texts: pa.Array
    offsets: np.ndarray
    ids: np.ndarray
    starts: np.ndarray
    """Where each token starts in its text, in characters."""
    lengths: np.ndarray
    is_capitalised: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def text_numbers(self) -> np.ndarray:
        """The text of each token."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))

    def take(self, texts: np.ndarray) -> "Tokens":
        """The texts with these numbers, with the same vocabulary."""
        sizes = self.offsets[texts + 1] - self.offsets[texts]
        kept = ranges(self.offsets[texts], sizes)
        return replace(
            self,
            texts=self.texts.take(texts),
            offsets=offsets_of(sizes),
            ids=self.ids[kept],
            starts=self.starts[kept],
            lengths=self.lengths[kept],
            is_capitalised=self.is_capitalised[kept],
        )

    def between(self, first: int, end: int) -> "Tokens":
        """Like `take`, for a run of texts that is about to be worked on."""
        kept = slice(self.offsets[first], self.offsets[end])
        return replace(
            self,
            texts=self.texts[first:end],
            offsets=self.offsets[first : end + 1] - kept.start,
            # NumPy indexes twice as fast by its own integers.
            ids=self.ids[kept].astype(np.intp),
            starts=self.starts[kept],
            lengths=self.lengths[kept],
            is_capitalised=self.is_capitalised[kept],
        )

    @remembered
    def sentence_offsets(self) -> np.ndarray:
        """Like `offsets`, for sentences. A sentence includes the marks that end it."""
        kinds = self.vocabulary.kinds[self.ids]
        is_end = kinds == Kind.FULL_STOP
        begins = np.zeros(len(self.ids) + 1, bool)
        begins[1:-1] = is_end[:-1] & ~is_end[1:]
        if not self.vocabulary.language.capitalises_nouns:
            # Some exports strip all punctuation. A capital after an ordinary word is then the sign.
            marks = np.searchsorted(np.flatnonzero(kinds >= Kind.PAUSE), self.offsets)
            is_bare = np.repeat(np.diff(marks) == 0, np.diff(self.offsets))
            is_ordinary = (self.vocabulary.is_term & ~self.vocabulary.is_negation)[self.ids]
            is_ordinary &= ~self.is_capitalised
            is_bare[self.offsets[1:][np.diff(self.offsets) > 0] - 1] = False  # No lone last word.
            begins[1:-1] |= (is_bare & self.is_capitalised)[1:] & is_ordinary[:-1]
        begins[self.offsets] = True
        return np.flatnonzero(begins)

    def quotes(self, first: np.ndarray, last: np.ndarray) -> list[str]:
        """The texts' own characters from each `first` token through its `last`."""
        numbers, slots = np.unique(
            np.searchsorted(self.offsets, first, side="right") - 1, return_inverse=True
        )
        texts = self.texts.take(numbers).to_pylist()
        starts, ends = self.starts[first], self.starts[last] + self.lengths[last]
        spans = zip(slots.tolist(), starts.tolist(), ends.tolist(), strict=True)
        return [texts[slot][start:end] for slot, start, end in spans]

    def terms(self, offsets: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The cleaned texts, or other spans between `offsets`, as stem ids and their offsets."""
        kept = np.flatnonzero(self.vocabulary.is_term[self.ids])
        spans = self.offsets if offsets is None else offsets
        return self.vocabulary.stem_ids[self.ids[kept]], np.searchsorted(kept, spans)

    def term_counts(self, offsets: np.ndarray | None = None) -> sparse.csr_array:
        """The bag of cleaned terms, of shape (spans, len(vocabulary.stems))."""
        stem_ids, spans = self.terms(offsets)
        shape = (len(spans) - 1, len(self.vocabulary.stem_array))
        ones = np.ones(len(stem_ids), np.float32)
        counts = sparse.csr_array((ones, stem_ids, spans.astype(np.int32)), shape)
        counts.sum_duplicates()
        return counts


def tokenize(texts: Sequence[str | None] | pa.Array, language: Language) -> Tokens:
    """Clean and split texts of one language. A missing text has no tokens."""
    array = texts if isinstance(texts, pa.Array) else pa.array(texts, pa.large_string())
    array = array.cast(pa.large_string()).fill_null("")
    step = max(1, len(array) * _BYTES_PER_SLICE // max(1, array.nbytes))
    slices = [array.slice(start, step) for start in range(0, max(1, len(array)), step)]
    split = list(in_threads(_split_at_spaces, slices))
    everywhere = pa.concat_arrays([chunks.dictionary for chunks, _ in split]).dictionary_encode()
    known = _Chunks(everywhere.dictionary, language)
    numbers = np.split(
        everywhere.indices.to_numpy(), np.cumsum([len(chunks.dictionary) for chunks, _ in split])
    )

    def spread(number: int) -> tuple[np.ndarray, ...]:
        chunks, offsets = split[number]
        return known.tokens_of(numbers[number].astype(np.intp)[chunks.indices.to_numpy()], offsets)

    columns = list(zip(*in_threads(spread, range(len(split))), strict=True))
    split.clear()
    # One at a time, so that only one column is ever held twice.
    sizes, *per_token = [np.concatenate(columns.pop(0)) for _ in range(len(columns))]
    return Tokens(known.vocabulary, array, offsets_of(sizes), *per_token)


def _split_at_spaces(texts: pa.Array) -> tuple[pa.DictionaryArray, np.ndarray]:
    """The texts' chunks, and the offsets of each text's."""
    if pc.any(pc.match_substring(texts, "More")).as_py():
        texts = pc.replace_substring_regex(texts, CUT_MARK, r"\1")
    split = pc.split_pattern(texts, " ")
    return split.flatten().dictionary_encode(), split.offsets.to_numpy()


class _Chunks:
    """The tokens of some distinct chunks. Chunk `i` has `counts[i]`, from `firsts[i]` on."""

    def __init__(self, chunks: pa.Array, language: Language) -> None:
        self.widths = pc.utf8_length(chunks).to_numpy() + 1
        chunk_begins = offsets_of(self.widths)

        # Gaps and tokens alternate in `pieces`.
        pieces = TOKEN.split(" ".join([*chunks.to_pylist(), ""]))
        piece_lengths = np.fromiter(map(len, pieces), np.int64, len(pieces))
        distinct = pa.array(pieces[1::2], pa.large_string()).dictionary_encode()
        index: dict[tuple[str, Kind], int] = {}
        word_ids = [_word_id(token, language, index) for token in distinct.dictionary.to_pylist()]
        kinds = np.array([kind for _, kind in index], np.int8)
        self.vocabulary = Vocabulary(language, [word for word, _ in index], kinds)

        ids = np.array(word_ids, np.int32)[distinct.indices.to_numpy()]
        kept = ids >= 0
        self.ids, begins = ids[kept], np.cumsum(piece_lengths)[:-1:2][kept]
        self.lengths = np.minimum(piece_lengths[1::2][kept], 255).astype(np.uint8)
        is_title = pc.utf8_is_title(distinct.dictionary).take(distinct.indices)
        self.is_capitalised = is_title.to_numpy(zero_copy_only=False)[kept] & (self.lengths > 1)
        self.firsts = np.searchsorted(begins, chunk_begins)
        self.counts = np.diff(self.firsts)
        self.starts = (begins - np.repeat(chunk_begins[:-1], self.counts)).astype(np.int32)

    def tokens_of(self, chunks: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, ...]:
        """For texts made of these chunks: their sizes, and the per-token arrays of `Tokens`."""
        counts = self.counts[chunks]
        found = ranges(self.firsts[chunks], counts)
        positions = offsets_of(self.widths[chunks])
        text_begins = np.repeat(positions[offsets[:-1]], np.diff(offsets))
        starts = np.repeat((positions[:-1] - text_begins).astype(np.int32), counts)
        return (
            np.diff(offsets_of(counts)[offsets]),
            self.ids[found],
            starts + self.starts[found],
            self.lengths[found],
            self.is_capitalised[found],
        )


def _word_id(token: str, language: Language, index: dict[tuple[str, Kind], int]) -> int:
    cleaned = clean(token)
    if cleaned is None:
        return -1
    word, kind = cleaned
    return index.setdefault((language.spellings.get(word, word), kind), len(index))
