"""A short reason for each score, such as "covers five aspects in detail"."""

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from analysis.helpfulness.content import Content

_NUMBER_WORDS = dict(enumerate(["three", "four", "five", "six", "seven", "eight", "nine"], 3))
_NO_WORDS, _FEW_WORDS, _BRIEF, _FAIR, _DETAILED = range(5)
_TERMS_FOR_DEPTH = (1, 8, 25, 55)
_DEPTHS = {_FEW_WORDS: " in a few words", _BRIEF: " briefly", _FAIR: "", _DETAILED: " in detail"}
_LENGTHS = {
    _FEW_WORDS: "has only a few words",
    _BRIEF: "is brief",
    _FAIR: "is of a fair length",
    _DETAILED: "is long",
}
_NOTABLE_WORDING = 0.04


def reasons(content: Content, wording: np.ndarray | None = None) -> ExtensionArray:
    """`wording` is the effect of each review's choice of words on its score."""
    reviews = content.corpus.reviews
    count = reviews["aspect_count"].to_numpy()
    is_named = count < min(_NUMBER_WORDS)
    names = reviews["first_aspect"].cat.categories.tolist()
    traits = np.array(
        [
            reviews["first_aspect"].cat.codes.to_numpy() * is_named,
            reviews["last_aspect"].cat.codes.to_numpy() * is_named,
            count,
            np.digitize(content.terms, _TERMS_FOR_DEPTH),
            content.is_partial,
            content.figures >= 2,
            np.zeros(len(count)) if wording is None else wording >= _NOTABLE_WORDING,
        ],
        int,
    )
    keys = np.ravel_multi_index(tuple(traits), traits.max(axis=1) + 1)
    _, examples, kinds = np.unique(keys, return_index=True, return_inverse=True)
    knows_aspects = bool(content.corpus.language.aspects)
    distinct = [
        _reason(knows_aspects, names[first], names[last], *others)
        for first, last, *others in traits[:, examples].T.tolist()
    ]
    return pd.array(distinct, dtype="str").take(kinds)


def _reason(
    knows_aspects: bool,
    first: str,
    last: str,
    count: int,
    depth: int,
    is_partial: bool,
    has_figures: bool,
    is_favoured: bool,
) -> str:
    if depth == _NO_WORDS:
        return "has no text"
    if count >= min(_NUMBER_WORDS):
        subject = f"{_NUMBER_WORDS.get(count, count)} aspects"
    else:
        subject = first if first == last else f"{first} and {last}"
    if is_partial:
        reason = "goes on beyond the stored text"
        reason = f"covers {subject}, and {reason}" if count else reason
    elif count:
        reason = f"covers {subject}{_DEPTHS[depth]}"
        reason += ", with figures" if has_figures else ""
    else:
        reason = _LENGTHS[depth] + (" and names no aspect" if knows_aspects else "")
    return reason + (", in words that readers here vote for" if is_favoured else "")
