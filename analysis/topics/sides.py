"""The two corpora: what guests praised, and what they complained of."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.ranking.criteria import LEAST_POSITIVE_RATING, POSITIVE
from analysis.sentiment.fillers import says_all_was_well, says_nothing
from analysis.text.clauses import count_in
from analysis.text.cleaning import Kind
from analysis.text.corpus import DISLIKED, LIKED, PARTS, TEXT, TIP, TITLE, Corpus
from analysis.text.tokens import Tokens, offsets_of

_MOST_WORDS = 800


@dataclass(frozen=True, eq=False)
class Passages:
    """What some reviews say on one side. Passage `i` has the tokens `offsets[i]:offsets[i + 1]`."""

    reviews: pd.DataFrame
    tokens: Tokens
    offsets: np.ndarray

    def __len__(self) -> int:
        return len(self.reviews)

    def owners(self, positions: np.ndarray) -> np.ndarray:
        """The passage of the token at each position."""
        return np.searchsorted(self.offsets, positions, side="right") - 1


def published_sample(corpora: dict[str, Corpus], fewest: int, most: int) -> dict[str, Corpus]:
    """The paper's filters: no place with under `fewest` reviews, no review of over 800 words, and
    only the latest `most` of a place."""
    if not corpora:
        return {}
    reviews = pd.concat(
        it.reviews[["place_id", "review_date", "review_id"]].assign(words=_word_counts(it))
        for it in corpora.values()
    )
    has_enough = reviews.groupby("place_id")["review_id"].transform("size") >= fewest
    reviews = reviews[has_enough & (reviews["words"] <= _MOST_WORDS)]
    latest = reviews.sort_values(["review_date", "review_id"], ascending=False)
    kept = latest.groupby("place_id").head(most)["review_id"]
    return {
        code: it.take(it.reviews["review_id"].isin(kept).to_numpy()) for code, it in corpora.items()
    }


def _word_counts(corpus: Corpus) -> np.ndarray:
    is_word = (corpus.tokens.vocabulary.kinds == Kind.WORD)[corpus.tokens.ids]
    return count_in(is_word, corpus.review_offsets)


def passages(corpus: Corpus, side: str, rows: np.ndarray, most_tokens: float = np.inf) -> Passages:
    """What the reviews in `rows` say on a side, or as many of the first as have `most_tokens`.

    A liked or disliked half goes to its own side. A single text goes, with its title, by the
    review's `rating_of_5` or, lacking that, by the sign of its `sentiment`.
    """
    reviews = corpus.reviews.iloc[rows]
    ratings = reviews["rating_of_5"].to_numpy(float, na_value=np.nan)
    sentiments = reviews["sentiment"].to_numpy(float, na_value=np.nan)
    leanings = np.where(np.isnan(ratings), sentiments, ratings - LEAST_POSITIVE_RATING)
    is_on_side = leanings >= 0 if side == POSITIVE else leanings < 0

    texts = rows[:, None] * len(PARTS) + np.arange(len(PARTS))
    sizes = corpus.tokens.offsets[texts + 1] - corpus.tokens.offsets[texts]
    chosen = np.zeros(texts.shape, bool)
    chosen[np.ix_(is_on_side & (sizes[:, TEXT] > 0), [TITLE, TEXT, TIP])] = True
    half = LIKED if side == POSITIVE else DISLIKED
    halves = corpus.tokens.take(texts[:, half])
    chosen[:, half] = ~says_nothing(halves) & ~says_all_was_well(halves)

    chosen &= sizes > 0
    lengths = (sizes * chosen).sum(axis=1)
    lengths[np.cumsum(lengths) > most_tokens] = 0
    chosen[lengths == 0] = False
    return Passages(
        reviews[lengths > 0].reset_index(drop=True),
        corpus.tokens.take(texts[chosen]),
        offsets_of(lengths[lengths > 0]),
    )
