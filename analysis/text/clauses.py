"""Clauses, and the reach of a negation within one."""

import numpy as np

from analysis.text.cleaning import Kind
from analysis.text.phrases import find
from analysis.text.tokens import Tokens

_NEGATION_REACH = 4


def count_in(marked: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """How many marked tokens each span has."""
    return np.diff(np.searchsorted(np.flatnonzero(marked), offsets))


def clause_starts(tokens: Tokens) -> np.ndarray:
    """Which tokens start a clause: a text's first, one after punctuation, or a word like "but"."""
    is_mark = (tokens.vocabulary.kinds >= Kind.PAUSE)[tokens.ids]
    starts = np.append(tokens.vocabulary.listed("contrasts")[tokens.ids], False)
    starts[1:-1] |= is_mark[:-1] & ~is_mark[1:]
    starts[tokens.offsets] = True
    return starts[:-1]


def joiners(tokens: Tokens) -> np.ndarray:
    """Which tokens are "and". Accents count here: Italian "è" is no "e"."""
    listed = set(tokens.vocabulary.language.words("joiners"))
    return np.array([word in listed for word in tokens.vocabulary.words], bool)[tokens.ids]


def negated(tokens: Tokens, starts: np.ndarray) -> np.ndarray:
    """Which words a negation applies to: the next few of its clause, up to any "and".

    One that ends its clause applies to the words before it, as in "gefiel uns nicht".
    """
    vocabulary, ids = tokens.vocabulary, tokens.ids
    is_negation = vocabulary.is_negation[ids]
    exceptions = vocabulary.language.words("false_negations")
    negations = np.flatnonzero(is_negation & ~find(tokens, exceptions, exact=True, whole=True))
    is_word = (vocabulary.kinds == Kind.WORD)[ids]
    # Whether a negation's reach passes from the token before to this one.
    is_linked = np.append(
        ~starts & (vocabulary.kinds <= Kind.NUMBER)[ids] & ~joiners(tokens), False
    )

    reached = np.zeros(len(ids), bool)
    forward = negations
    is_trailing = vocabulary.listed("trailing_negations")[ids[negations]]
    backward = negations[is_trailing & ~is_linked[negations + 1]]
    for _ in range(_NEGATION_REACH):
        forward = forward[is_linked[forward + 1]] + 1
        backward = backward[is_linked[backward]] - 1
        reached[forward] = reached[backward] = True
    return reached & is_word & ~is_negation
