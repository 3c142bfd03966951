"""Each aspect that a review mentions, with the opinion and the words of its statement."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from analysis.aspects.lexicon import OTHER, Lexicon, WordEdit, lexicon
from analysis.aspects.statements import statement_offsets
from analysis.sentiment.model import STRONG_WEIGHT, Opinions
from analysis.sentiment.reading import Reading
from analysis.text.clauses import count_in, joiners
from analysis.text.cleaning import Kind
from analysis.text.corpus import DISLIKED, LIKED, PARTS
from analysis.text.phrases import find
from analysis.text.tokens import Tokens

# A statement under "liked" or "disliked" starts this far on that side.
_BOX_LEAN = np.zeros(len(PARTS))
_BOX_LEAN[[LIKED, DISLIKED]] = 2.0, -2.0


def find_mentions(reading: Reading, edits: Sequence[WordEdit] = ()) -> pa.Table:
    """One row per statement and aspect, in reading order.

    The columns are `review` (its number in the corpus), `aspect`, `score`, `polarity` and `quote`.
    """
    corpus = reading.corpus
    tokens = corpus.tokens
    kinds = corpus.reviews["kind"]
    naming: dict[str, np.ndarray] = {}
    for kind in kinds.unique():
        is_of_kind = np.repeat((kinds == kind).to_numpy(), np.diff(corpus.review_offsets))
        for aspect, found in _naming(tokens, lexicon(kind, corpus.language, edits)).items():
            naming[aspect] = naming.get(aspect, False) | (found & is_of_kind)

    is_subject = np.logical_or.reduce(list(naming.values()))
    offsets = statement_offsets(tokens, is_subject, np.abs(reading.weights) >= STRONG_WEIGHT)
    texts = np.searchsorted(tokens.offsets, offsets[:-1], side="right") - 1
    said = reading.model.opinions(reading.weights, offsets)
    lean = _BOX_LEAN[texts % len(PARTS)]
    opinions = Opinions(said.scores + lean, said.is_opinion | (lean != 0))

    about = {aspect: count_in(found, offsets) > 0 for aspect, found in naming.items()}
    about[OTHER] = said.is_opinion & (count_in(is_subject, offsets) == 0)
    first, last = _trimmed(tokens, offsets)
    is_quotable = reading.counts[texts] & (first <= last)
    statements, aspects = np.nonzero(np.stack(list(about.values()), axis=1) & is_quotable[:, None])
    return pa.table(
        {
            "review": texts[statements] // len(PARTS),
            "aspect": pa.array(list(about)).take(aspects),
            "score": opinions.scores[statements],
            "polarity": opinions.polarities.take(statements),
            "quote": pa.array(tokens.quotes(first[statements], last[statements]), pa.string()),
        }
    )


def _naming(tokens: Tokens, words: Lexicon) -> dict[str, np.ndarray]:
    return {aspect: find(tokens, entries) for aspect, entries in words.items()}


def _trimmed(tokens: Tokens, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each span's first and last token, leaving out punctuation, "and" and "but" at its ends."""
    vocabulary = tokens.vocabulary
    is_edge = (vocabulary.kinds >= Kind.PAUSE) | vocabulary.listed("contrasts")
    kept = np.flatnonzero(~is_edge[tokens.ids] & ~joiners(tokens))
    places = np.searchsorted(kept, offsets)
    return np.append(kept, len(tokens.ids))[places[:-1]], np.append(kept, -1)[places[1:] - 1]
