"""Sentences that show what a topic is about."""

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.ranking.criteria import POSITIVE
from analysis.topics.model import TopicModel, Training

_QUOTES_PER_TOPIC = 5
_CANDIDATES_PER_TOPIC = 40
_TOKENS_READ = 400_000
_SHORTEST, _LONGEST = 5, 35
_TOP_TERMS = 25
# A sentence that is long only for saying other things too should not win.
_PADDING_TOKENS = 20


def example_quotes(model: TopicModel, training: Training) -> pd.DataFrame:
    """For each `topic`, by `position`: a `quote` and its `review_id`, no review twice."""
    passages = training.passages
    tokens = passages.tokens.take(np.flatnonzero(passages.tokens.offsets[:-1] < _TOKENS_READ))
    bounds = tokens.sentence_offsets()
    sizes, owners = np.diff(bounds), passages.owners(bounds[:-1])
    positions, terms = training.reader.find(tokens)
    has_term = sparse.csr_array(
        (np.ones(len(terms), bool), terms, np.searchsorted(positions, bounds)),
        (len(sizes), len(model.phi)),
    )
    has_term.sum_duplicates()

    # A term speaks for a topic if it is common in it and rare in the others.
    is_top = model.phi >= np.sort(model.phi, axis=0)[-_TOP_TERMS:][0]
    worth = is_top * model.phi**1.25 / model.lda.phi.sum(axis=1, keepdims=True)
    # A three-star review praises as well, so quotes come from the plainest reviews.
    ratings = passages.reviews["rating_of_5"].to_numpy(float, na_value=3.0)[owners]
    plainness = 1 + (ratings if training.side == POSITIVE else 6 - ratings)
    fitness = plainness * ((sizes >= _SHORTEST) & (sizes <= _LONGEST)) / (sizes + _PADDING_TOKENS)
    scores = (has_term @ worth).T * fitness

    best = np.argsort(-scores, kind="stable")[:, :_CANDIDATES_PER_TOPIC]
    topics, places = np.nonzero(np.take_along_axis(scores, best, axis=1))
    best = best[topics, places]
    quotes = pd.Series(tokens.quotes(bounds[best], bounds[best + 1] - 1), dtype="str").str.strip()
    review_ids = passages.reviews["review_id"].array[owners[best]]
    found = pd.DataFrame({"topic": topics, "review_id": review_ids, "quote": quotes})
    found = found[~quotes.str.endswith(("...", "…"))]
    found = found.drop_duplicates(["topic", "review_id"]).drop_duplicates(["topic", "quote"])
    found["position"] = found.groupby("topic").cumcount() + 1
    return found[found["position"] <= _QUOTES_PER_TOPIC]
