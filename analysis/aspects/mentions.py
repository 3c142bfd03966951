"""Each aspect that a review mentions, with the opinion and the words of its statement."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analysis.aspects.lexicon import OTHER, WordEdit, lexicon
from analysis.aspects.statements import statement_offsets
from analysis.sentiment.model import STRONG_WEIGHT, Opinions
from analysis.sentiment.paper import PaperReading
from analysis.sentiment.reading import Reading
from analysis.text.clauses import count_in, joiners, opinion_sides
from analysis.text.cleaning import Kind
from analysis.text.corpus import PARTS
from analysis.text.phrases import find
from analysis.text.tokens import Tokens


def find_mentions(reading: Reading | PaperReading, edits: Sequence[WordEdit] = ()) -> pa.Table:
    """One row per statement and aspect, in reading order.

    The columns are `review` (its number in the corpus), `aspect`, `polarity`, `score` and `quote`.
    """
    corpus = reading.corpus
    tokens = corpus.tokens
    kinds = corpus.reviews["kind"]
    naming: dict[str, np.ndarray] = {}
    for kind in kinds.unique():
        is_of_kind = np.repeat((kinds == kind).to_numpy(), np.diff(corpus.review_offsets))
        for aspect, entries in lexicon(kind, corpus.language, edits).items():
            naming[aspect] = naming.get(aspect, False) | (find(tokens, entries) & is_of_kind)

    is_subject = np.logical_or.reduce(list(naming.values()))
    is_noun = is_subject & (opinion_sides(tokens) == 0)
    is_opinion = (np.abs(reading.weights) >= STRONG_WEIGHT) & ~is_noun
    offsets = statement_offsets(tokens, is_subject, is_opinion)
    texts = np.searchsorted(tokens.offsets, offsets[:-1], side="right") - 1
    first, last = _trimmed(tokens, offsets)
    is_quotable = reading.counts[texts] & (first <= last)
    about = {aspect: count_in(found, offsets) > 0 for aspect, found in naming.items()}
    about[OTHER] = (count_in(is_opinion, offsets) > 0) & (count_in(is_subject, offsets) == 0)
    naming[OTHER] = ~is_subject

    statements, aspects = np.nonzero(np.stack(list(about.values()), axis=1) & is_quotable[:, None])
    said = Opinions(np.zeros(len(statements)), np.zeros(len(statements), bool))
    judge = reading.judge(offsets)
    for number, found in enumerate(naming.values()):
        opinions, rows = judge(found), aspects == number
        said.scores[rows] = opinions.scores[statements[rows]]
        said.is_opinion[rows] = opinions.is_opinion[statements[rows]]
    return pa.table(
        {
            "review": texts[statements] // len(PARTS),
            "aspect": pa.array(list(about)).take(aspects),
            "polarity": said.polarities,
            "score": said.scores,
            "quote": pa.array(tokens.quotes(first[statements], last[statements]), pa.string()),
        }
    )


def summed_mentions(mentions: pa.Table) -> pa.Table:
    """One row per `review` and `aspect`: the sum of the opinions' `score`, and its `polarity`.

    `is_first` marks one row of each review.
    """
    aspects = mentions["aspect"].combine_chunks().dictionary_encode()
    width = max(1, len(aspects.dictionary))
    cells = mentions["review"].to_numpy() * width + aspects.indices.to_numpy()
    is_opinion = pc.not_equal(mentions["polarity"], "neutral").to_numpy()
    mentioned = np.flatnonzero(np.bincount(cells))
    scores = np.bincount(cells, mentions["score"].to_numpy() * is_opinion)[mentioned] + 0.0
    return pa.table(
        {
            "review": mentioned // width,
            "is_first": np.diff(mentioned // width, prepend=-1) > 0,
            "aspect": aspects.dictionary.take(mentioned % width),
            "score": scores,
            "polarity": Opinions(scores, scores != 0).polarities,
        }
    )


def _trimmed(tokens: Tokens, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each span's first and last token, leaving out punctuation, "and" and "but" at its ends."""
    vocabulary = tokens.vocabulary
    is_edge = (vocabulary.kinds >= Kind.PAUSE) | vocabulary.listed("contrasts")
    kept = np.flatnonzero(~is_edge[tokens.ids] & ~joiners(tokens))
    places = np.searchsorted(kept, offsets)
    return np.append(kept, len(tokens.ids))[places[:-1]], np.append(kept, -1)[places[1:] - 1]
