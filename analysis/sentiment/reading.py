"""Reading whole reviews with a model."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from analysis.sentiment.fillers import has_made_up_title, says_all_was_well, says_nothing
from analysis.sentiment.model import Opinions, SentimentModel, shares
from analysis.sentiment.paper import PaperModel, PaperReading
from analysis.sentiment.seeds import SEED_WEIGHT
from analysis.text.clauses import count_in, opinion_sides
from analysis.text.corpus import DISLIKED, LIKED, PARTS, TITLE, Corpus

# Asked what they disliked, even delighted guests name something, so that half counts less.
_PART_SHARES = np.ones(len(PARTS), np.float32)
_PART_SHARES[DISLIKED] = 0.5
_LOUDNESS_OF_LENGTH = 0.75
# A statement under "liked" or "disliked" starts this far on that side.
_BOX_LEAN = np.zeros(len(PARTS))
_BOX_LEAN[[LIKED, DISLIKED]] = 2.0, -2.0
# A quote that is this close to the threshold is shown as neither praise nor complaint.
_TOSS_UP = 0.2
_PLAIN_SCORE = 1.0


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
        is_filler = is_nothing.copy()
        is_filler[:, DISLIKED] |= says_all_was_well(tokens)[DISLIKED :: len(PARTS)]
        counts = ~is_filler
        counts[:, TITLE] &= ~has_made_up_title(corpus)
        weights = model.token_weights(tokens) * np.repeat(counts.ravel(), np.diff(tokens.offsets))
        # Of "nothing, it was perfect" and "no complaints", only the opinion word counts, as praise.
        is_praise = (opinion_sides(tokens) != 0) & np.repeat(
            is_filler.ravel(), np.diff(tokens.offsets)
        )
        weights[is_praise] = SEED_WEIGHT
        # Liking nothing is a complaint, though disliking nothing is none.
        is_bare = is_nothing & (count_in(is_praise, tokens.offsets) == 0).reshape(is_nothing.shape)
        weights[tokens.offsets[LIKED : -1 : len(PARTS)][is_bare[:, LIKED]]] = -SEED_WEIGHT
        return cls(corpus, model, weights, counts.ravel())

    def reviews(self) -> Opinions:
        return self.model.opinions(self.weights, self.corpus.review_offsets, self._shares())

    def texts(self) -> Opinions:
        """The opinion of each of the corpus's texts alone."""
        return self.model.opinions(self.weights, self.corpus.tokens.offsets)

    def judge(self, offsets: np.ndarray) -> Callable[[np.ndarray], Opinions]:
        """What each span says of the aspect that these tokens name: here, the same of any."""
        said = self.model.opinions(self.weights, offsets)
        texts = np.searchsorted(self.corpus.tokens.offsets, offsets[:-1], side="right") - 1
        # Guests do praise under "disliked", so plain words that say so outweigh the box.
        is_plain = count_in(opinion_sides(self.corpus.tokens) != 0, offsets) > 0
        lean = _BOX_LEAN[texts % len(PARTS)] * ~(is_plain & (np.abs(said.scores) > _PLAIN_SCORE))
        scores = said.scores + lean
        opinions = Opinions(scores, (said.is_opinion | (lean != 0)) & (np.abs(scores) > _TOSS_UP))
        return lambda naming: opinions

    def contributions(self) -> np.ndarray:
        """What each token adds to its review's score. They sum to the score plus the threshold."""
        return self.weights * self._shares()

    def _shares(self) -> np.ndarray:
        """Where a guest filled both halves, the one with more to say counts more."""
        offsets = self.corpus.tokens.offsets
        sizes = np.diff(offsets)
        said = (sizes * self.counts).reshape(-1, len(PARTS))[:, [LIKED, DISLIKED]]
        both = np.flatnonzero(said.all(axis=1))
        loudness = said[both] ** _LOUDNESS_OF_LENGTH
        parts = np.tile(_PART_SHARES, (len(self.corpus), 1))
        parts[both[:, None], [LIKED, DISLIKED]] *= loudness / loudness.mean(axis=1, keepdims=True)
        return shares(offsets) * np.repeat(parts.ravel(), sizes)


def read_corpus(corpus: Corpus, model: SentimentModel | PaperModel) -> Reading | PaperReading:
    if isinstance(model, PaperModel):
        return PaperReading.of(corpus, model)
    return Reading.of(corpus, model)
