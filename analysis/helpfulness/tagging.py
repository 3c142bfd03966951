"""Parts of speech, from NLTK's averaged perceptron.

NLTK trains the tagger, and its weights ship as plain arrays. Its own `tag` builds fourteen strings
for each token. Here the weights are looked up once for each distinct word, and a compiled loop
makes the same greedy choices.
"""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from nltk.tag.perceptron import PerceptronTagger

from analysis.compiling import compiled
from analysis.text.tokens import Tokens

FOLDER = Path(__file__).with_name("taggers")
_EDGES = (*PerceptronTagger.START, *PerceptronTagger.END)


@dataclass(frozen=True, eq=False)
class Tagger:
    tags: np.ndarray
    """The names of the Universal Dependencies tags, sorted."""
    features: np.ndarray
    weights: np.ndarray
    """Of shape (features, tags), in thousandths, to which NLTK rounds them."""
    fixed_words: np.ndarray
    """Frequent words that always take the same tag, which is in `fixed_tags`."""
    fixed_tags: np.ndarray

    @classmethod
    def from_nltk(cls, trained: PerceptronTagger) -> "Tagger":
        tags = sorted(trained.classes)
        learned = {name: by_tag for name, by_tag in trained.model.weights.items() if by_tag}
        weights = [[by_tag.get(tag, 0) for tag in tags] for by_tag in learned.values()]
        return cls(
            np.array(tags),
            np.array(list(learned)),
            np.rint(np.array(weights) * 1000).astype(np.int32),
            np.array(list(trained.tagdict), str),
            np.array([tags.index(tag) for tag in trained.tagdict.values()], np.int8),
        )

    def save(self, code: str) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        np.savez_compressed(FOLDER / f"{code}.npz", allow_pickle=False, **arrays)

    def tag(self, tokens: Tokens, sentences: np.ndarray) -> np.ndarray:
        """Each token's position in `tags`. `sentences` are offsets."""
        words = tokens.vocabulary.words
        normal = [*map(PerceptronTagger(load=False).normalize, words), *_EDGES]
        before = [*self.tags.tolist(), *PerceptronTagger.START]

        def weights(name: str, values: Iterable[str]) -> np.ndarray:
            return self._padded[self._rows(name, values)]

        endings = [word[-3:] for word in normal]
        own = weights("i word", normal) + self._padded[self._index.get("bias", -1)]
        own[: len(words)] += weights("i suffix", (word[-3:] for word in words))
        own[: len(words)] += weights("i pref1", (word[0] for word in words))
        by_position = [
            weights("i-2 word", normal),
            weights("i-1 word", normal) + weights("i-1 suffix", endings),
            own,
            weights("i+1 word", normal) + weights("i+1 suffix", endings),
            weights("i+2 word", normal),
        ]
        by_history = [
            weights("i-1 tag", [last])
            + weights("i-2 tag", before)
            + weights(f"i tag+i-2 tag {last}", before)
            for last in before
        ]
        paired = [self._rows(f"i-1 tag+i word {last}", normal) for last in before]
        fixed = dict(zip(self.fixed_words.tolist(), self.fixed_tags.tolist(), strict=True))
        return _decode(
            tokens.ids,
            sentences,
            np.array([fixed.get(word, -1) for word in words], np.int8),
            np.stack(by_position),
            np.stack(by_history),
            np.stack(paired),
            self._padded,
        )

    @cached_property
    def _index(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.features.tolist())}

    @cached_property
    def _padded(self) -> np.ndarray:
        """`weights`, and a last row of zeros for features that training never saw."""
        return np.pad(self.weights, ((0, 1), (0, 0)))

    def _rows(self, name: str, values: Iterable[str]) -> np.ndarray:
        index = self._index
        return np.array([index.get(f"{name} {value}", -1) for value in values], np.int32)


def train_nltk_tagger(sentences: Sequence[Sequence[tuple[str, str]]]) -> PerceptronTagger:
    """Train on sentences of (word, tag) pairs, with the same result every time."""
    random.seed(0)  # NLTK shuffles with the module's generator.
    tagger = PerceptronTagger(load=False)
    tagger.train(sentences, nr_iter=8)
    return tagger


@cache
def shipped_tagger(code: str) -> Tagger | None:
    """The language's tagger, if one ships."""
    if code not in {path.stem for path in FOLDER.glob("*.npz")}:
        return None
    with np.load(FOLDER / f"{code}.npz", allow_pickle=False) as arrays:
        return Tagger(**arrays)


@compiled()
def _decode(
    ids: np.ndarray,
    sentences: np.ndarray,
    fixed: np.ndarray,
    by_position: np.ndarray,
    by_history: np.ndarray,
    paired: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """The four edge marks follow the words, and the two start marks follow the tags."""
    tag_count, word_count = weights.shape[1], len(fixed)
    tags = np.empty(len(ids), np.int8)
    totals = np.empty(tag_count, np.int32)
    for sentence in range(len(sentences) - 1):
        start, end = sentences[sentence], sentences[sentence + 1]
        last, second_last = tag_count, tag_count + 1
        for at in range(start, end):
            best = int(fixed[ids[at]])
            if best < 0:
                pair = paired[last, ids[at]]
                for tag in range(tag_count):
                    totals[tag] = by_history[last, second_last, tag] + weights[pair, tag]
                for slot in range(5):
                    other = at + slot - 2
                    if other < start:
                        word = word_count + 2 + other - start
                    elif other >= end:
                        word = word_count + 2 + other - end
                    else:
                        word = ids[other]
                    for tag in range(tag_count):
                        totals[tag] += by_position[slot, word, tag]
                # Like NLTK, give a tie to the last tag in the alphabet.
                best = tag_count - 1 - int(totals[::-1].argmax())
            tags[at] = best
            last, second_last = best, last
    return tags
