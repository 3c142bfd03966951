"""Word vectors: those of a user's fastText file, or else word2vec trained on the reviews."""

import gzip
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from analysis.errors import TooFewReviews
from analysis.text.cleaning import Kind
from analysis.text.corpus import Corpus

DIMENSIONS = 100
_FEWEST_USES = 3
_FEWEST_WORDS = 20
# Training reads about this many tokens in all: a large corpus is sampled, a small one repeated.
_TOKENS_READ = 6_000_000
_FEWEST_EPOCHS, _MOST_EPOCHS = 4, 30


class UnreadableVectors(ValueError):
    """A file of word vectors cannot be used. The message says why, in a user's words."""


@dataclass(frozen=True, eq=False)
class WordVectors:
    """`vectors[i]` belongs to `words[i]`, which is in lower case."""

    words: list[str]
    vectors: np.ndarray

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def of(self, words: Sequence[str]) -> np.ndarray:
        """Of shape (len(words), dimensions), with zeros for an unknown word."""
        rows = np.array([self._rows.get(word, -1) for word in words], int)
        return self.vectors[rows] * (rows >= 0)[:, None]

    def nearest(self, words: Sequence[str], count: int = 20) -> list[tuple[str, float]]:
        """The other words that are most like these, with their cosine similarity, best first."""
        centre = unit(unit(self.of(words)).sum(axis=0))
        if not centre.any():
            return []
        similarities, given = unit(self.vectors) @ centre, set(words)
        best = np.argsort(-similarities, kind="stable")[: count + len(given)]
        found = [(self.words[row], float(similarities[row])) for row in best]
        return [pair for pair in found if pair[0] not in given][:count]

    def to_arrays(self) -> dict[str, np.ndarray]:
        text = " ".join(self.words).encode()
        return {"words": np.frombuffer(text, np.uint8), "vectors": self.vectors}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "WordVectors":
        return cls(arrays["words"].tobytes().decode().split(" "), arrays["vectors"])


def unit(vectors: np.ndarray) -> np.ndarray:
    """The vectors scaled to length 1 along the last axis. A zero vector stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def word_vectors(corpus: Corpus, file: Path | None = None, also: Iterable[str] = ()) -> WordVectors:
    """Vectors for the corpus's words. From a `file`, those of the words in `also` are read too."""
    if file is None:
        return train_vectors(corpus)
    return read_vectors(file, [*corpus.tokens.vocabulary.words, *also])


def train_vectors(corpus: Corpus) -> WordVectors:
    """Train word2vec, with the same result every time. It takes at most about ten seconds."""
    from gensim.models import Word2Vec

    share = _TOKENS_READ / _FEWEST_EPOCHS / max(1, len(corpus.tokens.ids))
    if share < 1:
        corpus = corpus.take(np.random.default_rng(0).random(len(corpus)) < share)
    vocabulary, ids = corpus.tokens.vocabulary, corpus.tokens.ids
    is_usable = np.isin(vocabulary.kinds, (Kind.WORD, Kind.EMOJI))
    is_usable &= np.bincount(ids, minlength=len(is_usable)) >= _FEWEST_USES
    if is_usable.sum() < _FEWEST_WORDS:
        raise TooFewReviews(
            f"There is too little {corpus.language.name} text to learn word vectors from."
        )
    kept = np.flatnonzero(is_usable[ids])
    words = np.array(vocabulary.words, object)[ids[kept]].tolist()
    offsets = np.searchsorted(kept, corpus.review_offsets).tolist()
    model = Word2Vec(
        [words[start:end] for start, end in pairwise(offsets)],
        vector_size=DIMENSIONS,
        min_count=1,
        epochs=min(_MOST_EPOCHS, round(_TOKENS_READ / len(ids))),
        # A second thread would make the result differ from run to run.
        workers=1,
    )
    # Vectors from little text all lean one way, which makes any two words look alike.
    return WordVectors(model.wv.index_to_key, model.wv.vectors - model.wv.vectors.mean(axis=0))


def read_vectors(file: Path, words: Iterable[str]) -> WordVectors:
    """The vectors of `words` in a fastText file: text (.vec) or binary (.bin), gzipped or not."""
    wanted = dict.fromkeys(word for word in words if not word.isspace())
    read = _read_binary if file.name.lower().endswith((".bin", ".bin.gz")) else _read_text
    try:
        found = read(file, wanted)
        vectors = np.array(list(found.values()), np.float32)
    except OSError as error:
        raise UnreadableVectors(f"Cannot read {file} ({error.strerror or error}).") from error
    # gensim reports a damaged model by whichever exception it happens to meet.
    except Exception as error:
        raise UnreadableVectors(f"{file} is not a whole fastText .vec or .bin file.") from error
    if not vectors.size or not np.isfinite(vectors).all():
        raise UnreadableVectors(f"{file} has no usable vectors for the reviews' words.")
    return WordVectors(list(found), vectors)


def _read_text(file: Path, wanted: Mapping[str, None]) -> dict[str, np.ndarray]:
    """Parses only the wanted lines, of the two million that a published file has."""
    found = {}
    opener = gzip.open if file.suffix.lower() == ".gz" else open
    with opener(file, "rt", encoding="utf-8-sig", errors="replace", newline="\n") as lines:
        _, dimensions = map(int, lines.readline(100).split())
        for line in lines:
            spelled, _, numbers = line.partition(" ")
            word = spelled.lower()
            if word in wanted and (word == spelled or word not in found):
                found[word] = np.array(numbers.split(), np.float32).reshape(dimensions)
    return found


def _read_binary(file: Path, wanted: Mapping[str, None]) -> dict[str, np.ndarray]:
    from gensim.models.fasttext import load_facebook_vectors

    model = load_facebook_vectors(str(file.resolve()))
    return {word: model[word] for word in wanted if word in model}
