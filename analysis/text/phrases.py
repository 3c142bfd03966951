"""Finding the entries of a word list in tokenised texts."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from analysis.text.language import ANY_WORD, Language
from analysis.text.tokens import Tokens, tokenize


@lru_cache(maxsize=512)
def entry_words(entries: tuple[str, ...], language: Language) -> list[list[str]]:
    """The words of each entry, cleaned as a review's would be."""
    tokens = tokenize(entries, language)
    words = [tokens.vocabulary.words[word] for word in tokens.ids.tolist()]
    return [
        words[start:end] for start, end in zip(tokens.offsets, tokens.offsets[1:], strict=False)
    ]


def find(
    tokens: Tokens, entries: Iterable[str], *, exact: bool = False, whole: bool = False
) -> np.ndarray:
    """Which tokens start an entry or, with `whole`, are part of one.

    Entries match by stem, unless they start with "=" or all are to be `exact`.
    """
    entries = tuple(entries)
    ids, vocabulary = tokens.ids, tokens.vocabulary
    single = np.zeros(len(vocabulary.words), bool)
    opens_phrase = single.copy()
    phrases = []
    for entry, words in zip(entries, entry_words(entries, vocabulary.language), strict=True):
        forms = vocabulary.forms(words, exact=exact or entry.startswith("="))
        if len(forms) == 1:
            single[forms[0]] = True
        elif forms:
            steps = {step: forms[step] for step, word in enumerate(words) if word != ANY_WORD}
            if all(steps.values()):
                opens_phrase[forms[0]] = True
                phrases.append((len(words), steps))
    found = single[ids]
    openings = np.flatnonzero(opens_phrase[ids]) if phrases else np.zeros(0, int)
    offsets = tokens.offsets
    room = offsets[np.searchsorted(offsets, openings, side="right")] - openings
    opening_ids = ids[openings]
    for length, steps in phrases:
        at = openings[np.isin(opening_ids, steps.pop(0)) & (room >= length)]
        for step, choices in steps.items():
            at = at[np.isin(ids[at + step], choices)]
        for step in range(length if whole else 1):
            found[at + step] = True
    return found
