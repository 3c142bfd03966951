"""Reading whole reviews with a model."""

from dataclasses import dataclass

import numpy as np

from analysis.sentiment.fillers import has_made_up_title, says_nothing
from analysis.sentiment.model import Opinions, SentimentModel, damping
from analysis.text.corpus import DISLIKED, LIKED, PARTS, TITLE, Corpus

_DISLIKED_SHARE = 0.5
_NO_PRAISE = -6.0


@dataclass(frozen=True)
class Reading:
    """A corpus with each token's weight. `counts` says which texts say anything of their own."""

    corpus: Corpus
    model: SentimentModel
    weights: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, model: SentimentModel) -> "Reading":
        tokens = corpus.tokens
        is_nothing = says_nothing(tokens).reshape(-1, len(PARTS))
        counts = ~is_nothing
        counts[:, TITLE] &= ~has_made_up_title(corpus)
        weights = model.token_weights(tokens) * np.repeat(counts.ravel(), np.diff(tokens.offsets))
        # Liking nothing is a complaint, though disliking nothing is none.
        weights[tokens.offsets[LIKED : -1 : len(PARTS)][is_nothing[:, LIKED]]] = _NO_PRAISE
        return cls(corpus, model, weights, counts.ravel())

    def review_weights(self) -> np.ndarray:
        """Each token's weight in its whole review.

        Asked what they disliked, even delighted guests name something, so that half counts less.
        """
        shares = np.ones((len(self.corpus), len(PARTS)), np.float32)
        shares[:, DISLIKED] = _DISLIKED_SHARE
        return self.weights * np.repeat(shares.ravel(), np.diff(self.corpus.tokens.offsets))

    def reviews(self) -> Opinions:
        return self.model.opinions(self.review_weights(), self.corpus.review_offsets)

    def contributions(self) -> np.ndarray:
        """What each token adds to its review's score. They sum to the score plus the threshold."""
        sizes = np.diff(self.corpus.review_offsets)
        return self.review_weights() / np.repeat(damping(sizes), sizes)
