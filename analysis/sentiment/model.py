"""One language's sentiment model: term weights and a threshold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from analysis.sentiment.terms import STEM, WORD, describe, key, plain_units, split_key, term_keys
from analysis.text.clauses import count_in, idiom_sides, sum_in
from analysis.text.remembering import remembered
from analysis.text.tokens import Tokens, Vocabulary

# A span holds an opinion if one token weighs this much, or if its score is this far from 0.
STRONG_WEIGHT = 2.0
_CLEAR_SCORE = 0.7
_IDIOM_WEIGHT = 9.0
# Past about this many tokens, more words of the same kind no longer raise a score.
_LONG = 80


def shares(offsets: np.ndarray) -> np.ndarray:
    """How much of each token's weight counts in its span's score.

    Longer spans count each token less, so that length alone makes no score extreme. Guests lead
    with their point, so the first words count up to twice as much as the last.
    """
    sizes = np.diff(offsets)
    places = (np.arange(offsets[-1]) - np.repeat(offsets[:-1], sizes)).astype(np.float32)
    damping = np.sqrt((sizes + 2) * (1 + sizes / _LONG), dtype=np.float32)
    return (0.6 + 3.6 / (6 + places)) / np.repeat(damping, sizes)


@dataclass(frozen=True)
class Opinions:
    """The score of each span, centred so that 0 is the threshold, and whether it has an opinion."""

    scores: np.ndarray
    is_opinion: np.ndarray

    @property
    def polarities(self) -> pa.Array:
        names = pa.array(["negative", "positive", "neutral"])
        return names.take(np.where(self.is_opinion, self.scores > 0, 2))


@dataclass(frozen=True, eq=False)
class SentimentModel:
    """`keys` are terms made of the words and stems in `pieces`; see `analysis.sentiment.terms`."""

    pieces: pa.Array
    keys: np.ndarray
    weights: np.ndarray
    threshold: float = 0.0

    @cached_property
    def _index(self) -> pd.Index:
        index = pd.Index(self.keys)
        # pandas builds its hash table at the first look-up, which two threads must not share.
        index.get_indexer(self.keys[:1])
        return index

    @cached_property
    def _unit_weights(self) -> np.ndarray:
        """The weights of single words, and of stems, by unit: quicker than by key."""
        form, _, units = split_key(self.keys)
        weights = np.zeros((2, 2 * len(self.pieces) + 4), np.float32)
        weights[form[form <= STEM], units[form <= STEM]] = self.weights[form <= STEM]
        return weights

    def weights_of(self, keys: np.ndarray) -> np.ndarray:
        """The weight of each term, which is 0 for an unknown one."""
        return np.append(self.weights, np.float32(0))[self._index.get_indexer(keys)]

    def token_weights(self, tokens: Tokens) -> np.ndarray:
        """For each token, the sum of the weights of the terms that it ends."""
        words, stems, *pairs = term_keys(tokens, _units(tokens.vocabulary, self))
        weights = (
            self._unit_weights[WORD][words] + self._unit_weights[STEM][stems - key(STEM, 0, 0)]
        )
        for keys in pairs:
            weights += self.weights_of(keys)
        # An idiom's words do not mean what they say, so its first token speaks for them all.
        idioms = idiom_sides(tokens)
        opens_idiom = np.diff(idioms, prepend=0) != 0
        opens_idiom[tokens.offsets[:-1][np.diff(tokens.offsets) > 0]] = True
        return np.where(idioms, _IDIOM_WEIGHT * idioms * opens_idiom, weights).astype(np.float32)

    def opinions(
        self, weights: np.ndarray, offsets: np.ndarray, counted: np.ndarray | None = None
    ) -> Opinions:
        """The opinion of each span between `offsets`, from the `token_weights`.

        `counted` takes the place of the spans' own `shares`.
        """
        added = weights * (shares(offsets) if counted is None else counted)
        sums = sum_in(added, offsets)
        scores = np.where(count_in(weights != 0, offsets) > 0, sums - self.threshold, 0.0)
        has_strong = count_in(np.abs(weights) >= STRONG_WEIGHT, offsets) > 0
        return Opinions(scores, has_strong | (np.abs(scores) >= _CLEAR_SCORE))

    def read(self, tokens: Tokens, offsets: np.ndarray | None = None) -> Opinions:
        """The opinion of each text, or of other spans such as `tokens.sentence_offsets()`."""
        spans = tokens.offsets if offsets is None else offsets
        return self.opinions(self.token_weights(tokens), spans)

    def term_weights(self, count: int) -> tuple[list[str], np.ndarray]:
        """The weightiest terms, spelled out, and their weights."""
        top = self.strongest(count)
        return describe(top.keys, top.pieces.to_pylist()), top.weights

    def strongest(self, count: int) -> "SentimentModel":
        """The model with only its weightiest terms, and only the pieces that they use."""
        kept = np.argsort(-np.abs(self.weights), kind="stable")[:count]
        form, *units = split_key(self.keys[kept])
        is_used = np.zeros(len(self.pieces) + 1, bool)
        is_used[0] = is_used[np.concatenate(units) // 2] = True
        numbers = np.cumsum(is_used) - 1
        before, last = (2 * numbers[unit // 2] + unit % 2 for unit in units)
        pieces = self.pieces.filter(is_used[1:])
        return SentimentModel(pieces, key(form, before, last), self.weights[kept], self.threshold)

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Sorted keys are stored as steps, which compress well."""
        order = np.argsort(self.keys)
        return {
            "pieces": np.frombuffer(" ".join(self.pieces.to_pylist()).encode(), np.uint8),
            "key_steps": np.diff(self.keys[order], prepend=0),
            "weights": self.weights[order].astype(np.float16),
            "threshold": np.array(self.threshold),
        }

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "SentimentModel":
        return cls(
            pa.array(arrays["pieces"].tobytes().decode().split(" "), pa.string()),
            np.cumsum(arrays["key_steps"]),
            arrays["weights"].astype(np.float32),
            float(arrays["threshold"]),
        )


@remembered
def _units(vocabulary: Vocabulary, model: SentimentModel) -> tuple[np.ndarray, np.ndarray]:
    return plain_units(vocabulary, model.pieces)
