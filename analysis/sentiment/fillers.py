"""Texts that say less than they seem to: "Nothing", and the titles that Booking makes up."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analysis.text.clauses import clause_starts, count_in
from analysis.text.cleaning import Kind
from analysis.text.corpus import PARTS, TEXT, TITLE, Corpus
from analysis.text.language import SUPPORTED, language
from analysis.text.phrases import find
from analysis.text.tokens import Tokens

_LONGEST_FILLER = 12


def says_nothing(tokens: Tokens) -> np.ndarray:
    """Which texts are a short way to say "nothing" or "nothing to complain about"."""
    vocabulary = tokens.vocabulary
    is_word = vocabulary.kinds == Kind.WORD
    found = _made_of(tokens, vocabulary.listed("no_complaint") | ~is_word, "nothing")
    # "No good" and "nothing was good" are complaints, but not "nothing all good".
    short = tokens.take(np.flatnonzero(found))
    follows_negation = np.roll(vocabulary.is_negation[short.ids], 1) & ~clause_starts(short)
    passes_on = follows_negation & (is_word & ~vocabulary.listed("everything"))[short.ids]
    is_denied = follows_negation | (np.roll(passes_on, 1) & ~clause_starts(short))
    is_praise = find(short, vocabulary.language.words("positive"))
    found[found] = count_in(is_praise & is_denied, short.offsets) == 0
    return found


def says_all_was_well(tokens: Tokens) -> np.ndarray:
    """Which texts are a short way to say "everything was fine"."""
    vocabulary = tokens.vocabulary
    is_word = vocabulary.kinds == Kind.WORD
    allowed = (vocabulary.listed("no_complaint") & ~vocabulary.is_negation) | ~is_word
    return _made_of(tokens, allowed, "everything", "positive")


def has_made_up_title(corpus: Corpus) -> np.ndarray:
    """Which reviews have Booking's word for their rating as a title. It is not the guest's."""
    texts = corpus.tokens.texts
    titles = texts.take(np.arange(TITLE, len(texts), len(PARTS)))
    # NFKC also makes a no-break space a plain one.
    plain = pc.utf8_lower(pc.utf8_trim_whitespace(pc.utf8_normalize(titles, "NFKC")))
    is_listed = pc.is_in(plain, _score_titles()).to_numpy(zero_copy_only=False)
    return is_listed & (np.diff(corpus.tokens.offsets)[TEXT :: len(PARTS)] == 0)


def _made_of(tokens: Tokens, allowed: np.ndarray, *needed: str) -> np.ndarray:
    sizes = np.diff(tokens.offsets)
    numbers = np.flatnonzero((sizes > 0) & (sizes <= _LONGEST_FILLER))
    short = tokens.take(numbers)
    fits = count_in(~allowed[short.ids], short.offsets) == 0
    for list_name in needed:
        fits &= count_in(tokens.vocabulary.listed(list_name)[short.ids], short.offsets) > 0
    found = np.zeros(len(tokens), bool)
    found[numbers[fits]] = True
    return found


@cache
def _score_titles() -> pa.Array:
    """In every language, since the title follows the reader's and not the guest's."""
    titles = [title for code in SUPPORTED for title in language(code).words("score_titles")]
    return pa.array(titles, pa.large_string())
