"""Reading reviews exactly as Romano et al. (2023) do: by the presence of each cleaned stem."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.sentiment.model import Opinions
from analysis.text.clauses import count_in, sum_in
from analysis.text.corpus import Corpus
from analysis.text.tokens import Tokens


@dataclass(frozen=True, eq=False)
class PaperModel:
    """`threshold` has the absence terms of an empty text taken off, so scores are plain sums."""

    stems: list[str]
    weights: np.ndarray
    threshold: float

    def term_weights(self, count: int) -> tuple[list[str], np.ndarray]:
        """The weightiest terms, and their weights."""
        kept = np.argsort(-np.abs(self.weights), kind="stable")[:count]
        return [self.stems[stem] for stem in kept], self.weights[kept]

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {
            "stems": np.frombuffer(" ".join(self.stems).encode(), np.uint8),
            "weights": self.weights,
            "threshold": np.array(self.threshold),
        }

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "PaperModel":
        stems = arrays["stems"].tobytes().decode().split(" ")
        return cls(stems, arrays["weights"], float(arrays["threshold"]))


@dataclass(frozen=True)
class PaperReading:
    """The paper's counterpart of `Reading`."""

    corpus: Corpus
    model: PaperModel
    weights: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, model: PaperModel) -> "PaperReading":
        vocabulary = corpus.tokens.vocabulary
        of_stem = np.append(model.weights, 0)[pd.Index(model.stems).get_indexer(vocabulary.stems)]
        weights = (of_stem[vocabulary.stem_ids] * vocabulary.is_term)[corpus.tokens.ids]
        return cls(corpus, model, weights, np.ones(len(corpus.tokens), bool))

    def reviews(self) -> Opinions:
        return self._opinions(self.corpus.review_offsets)

    def texts(self) -> Opinions:
        return self._opinions(self.corpus.tokens.offsets)

    def contributions(self) -> np.ndarray:
        return _once(self.corpus.tokens, self.weights, self.corpus.review_offsets)

    def judge(self, offsets: np.ndarray) -> Callable[[np.ndarray], Opinions]:
        """An aspect's score is the weight of its own words."""

        def of_words(naming: np.ndarray) -> Opinions:
            scores = sum_in(self.weights * naming, offsets)
            return Opinions(scores, count_in(naming & (self.weights != 0), offsets) > 0)

        return of_words

    def _opinions(self, offsets: np.ndarray) -> Opinions:
        weights = _once(self.corpus.tokens, self.weights, offsets)
        is_opinion = count_in(weights != 0, offsets) > 0
        return Opinions((sum_in(weights, offsets) - self.model.threshold) * is_opinion, is_opinion)


def _once(tokens: Tokens, weights: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The weights, with each stem counted only where it first stands in its span."""
    spans = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    stems = np.where(weights != 0, tokens.vocabulary.stem_ids[tokens.ids] + 1, 0)
    return weights * ~pd.Index((spans << 32) + stems).duplicated()
