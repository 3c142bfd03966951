"""Clauses, and the reach of a negation within one."""

import numpy as np

from analysis.text.cleaning import Kind
from analysis.text.phrases import find
from analysis.text.remembering import remembered
from analysis.text.tokens import Tokens, Vocabulary

_NEGATION_REACH = 4


def count_in(marked: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """How many marked tokens each span has."""
    return np.diff(np.searchsorted(np.flatnonzero(marked), offsets))


def sum_in(values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The sum of each span's values."""
    spans = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    return np.bincount(spans, values, len(offsets) - 1)


@remembered
def clause_starts(tokens: Tokens) -> np.ndarray:
    """Which tokens start a clause: the first of a sentence or after a comma, or a "but"."""
    is_mark = (tokens.vocabulary.kinds >= Kind.PAUSE)[tokens.ids]
    starts = np.append(tokens.vocabulary.listed("contrasts")[tokens.ids], False)
    starts[1:-1] |= is_mark[:-1] & ~is_mark[1:]
    starts[tokens.sentence_offsets()] = True
    return starts[:-1]


def joiners(tokens: Tokens) -> np.ndarray:
    """Which tokens are "and". Accents count here: Italian "è" is no "e"."""
    return _is_joiner(tokens.vocabulary)[tokens.ids]


@remembered
def _is_joiner(vocabulary: Vocabulary) -> np.ndarray:
    listed = set(vocabulary.language.words("joiners"))
    return np.array([word in listed for word in vocabulary.words], bool)


@remembered
def opinion_sides(tokens: Tokens) -> np.ndarray:
    """1 for each token in the language's list of praise, -1 in that of complaint, and else 0."""
    words = tokens.vocabulary.language.words
    return find(tokens, words("positive")).astype(np.int8) - find(tokens, words("negative"))


def idiom_sides(tokens: Tokens) -> np.ndarray:
    """Like `opinion_sides`, for every token of a set phrase such as "cannot fault"."""
    words = tokens.vocabulary.language.words
    praise, complaint = (
        find(tokens, words(name), exact=True, whole=True)
        for name in ("praising_idioms", "complaining_idioms")
    )
    return np.where(praise, 1, -complaint.astype(np.int8))


def negated(tokens: Tokens, starts: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """Which words a negation applies to: the next few of its clause, up to "and" or a cause.

    One that ends its clause applies to the words before it, as in "gefiel uns nicht". Negating a
    complaint, as in "not too noisy", is no complaint itself: there the complaint and the negation
    are marked, and the words between are not. Idioms such as "not only" negate nothing, and are
    marked so that their words are not taken at face value.
    """
    vocabulary, ids = tokens.vocabulary, tokens.ids
    is_negation = vocabulary.is_negation[ids]
    idioms = vocabulary.language.words("false_negations") + vocabulary.language.words(
        "praising_idioms"
    )
    is_false = find(tokens, idioms, exact=True, whole=True)
    in_phrase = find(tokens, vocabulary.language.words("negating_phrases"), exact=True, whole=True)
    ends_phrase = in_phrase & ~np.roll(in_phrase, -1)
    negations = np.flatnonzero((is_negation & ~is_false) | ends_phrase)
    # Whether a negation's reach passes from the token before to this one.
    passes = (vocabulary.kinds <= Kind.NUMBER) & ~vocabulary.listed("causes")
    is_linked = np.append(~starts & passes[ids] & ~joiners(tokens), False)
    is_trailing = (
        vocabulary.listed("trailing_negations")[ids[negations]] & ~is_linked[negations + 1]
    )

    # One row per negation, and one column per step of its reach.
    steps = np.arange(1, _NEGATION_REACH + 1)
    places = negations[:, None] + np.where(is_trailing[:, None], -steps, steps)
    crossings = (places + is_trailing[:, None]).clip(0, len(ids))
    places = places.clip(0, len(ids) - 1)
    within = np.logical_and.accumulate(is_linked[crossings], axis=1)
    is_complaint = (sides[places] < 0) & within
    is_praise = (sides[places] > 0) & within
    is_denied = is_complaint & ~np.logical_or.accumulate(is_praise, axis=1)
    denies = is_denied.sum(axis=1) > 0

    marked = np.zeros(len(ids), bool)
    marked[places[np.where(denies[:, None], is_denied, within)]] = True
    marked &= (vocabulary.kinds == Kind.WORD)[ids] & ~is_negation
    marked[negations[denies]] = True
    return marked | is_false
