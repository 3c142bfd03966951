"""Sentences that show what a topic is about."""

import numpy as np
import pandas as pd

from analysis.ranking.criteria import POSITIVE
from analysis.topics.model import TopicModel, Training

_QUOTES_PER_TOPIC = 5
_PASSAGES_READ = 8_000
_CANDIDATES_PER_TOPIC = 40
_TOKENS = (5, 35)
_TOP_TERMS = 25
# A sentence that is long only for saying other things too should not win.
_PADDING_TOKENS = 20


def example_quotes(model: TopicModel, training: Training) -> pd.DataFrame:
    """For each `topic`, best first: a `quote` and its `review_id`, each from a different review."""
    passages = training.passages
    read = passages.offsets[min(_PASSAGES_READ, len(passages))]
    tokens = passages.tokens.take(np.arange(np.searchsorted(passages.tokens.offsets, read)))
    bounds = tokens.sentence_offsets()
    sizes, reviews = np.diff(bounds), passages.reviews.iloc[passages.owners(bounds[:-1])]
    positions, terms = training.reader.find(tokens)
    sentences = np.searchsorted(bounds, positions, side="right") - 1
    sentences, terms = np.unique([sentences, terms], axis=1)

    # A three-star review praises as well, so quotes come from the plainest reviews.
    ratings = reviews["rating_of_5"].to_numpy(float, na_value=3.0)
    plainness = (ratings if training.side == POSITIVE else 6 - ratings) + 1
    fitness = plainness * ((sizes >= _TOKENS[0]) & (sizes <= _TOKENS[1]))
    tables = []
    for topic, chances in enumerate(model.phi.T):
        is_top = chances >= np.sort(chances)[-_TOP_TERMS:][0]
        worth = is_top * chances**1.25 / model.lda.phi.sum(axis=1)
        scores = np.bincount(sentences, worth[terms], len(sizes)) / (sizes + _PADDING_TOKENS)
        scores *= fitness
        best = np.argsort(-scores, kind="stable")[:_CANDIDATES_PER_TOPIC]
        best = best[scores[best] > 0]
        quotes = [text.strip() for text in tokens.quotes(bounds[best], bounds[best + 1] - 1)]
        found = pd.DataFrame(
            {
                "topic": topic,
                "review_id": reviews["review_id"].array[best],
                "quote": pd.array(quotes, "str"),
            }
        )
        found = found[~found["quote"].str.endswith(("...", "…"))]
        found = found.drop_duplicates("review_id").drop_duplicates("quote").head(_QUOTES_PER_TOPIC)
        tables.append(found.assign(position=np.arange(1, len(found) + 1)))
    return pd.concat(tables, ignore_index=True)
