"""Finding the entries of a word list in tokenised texts."""

from collections.abc import Iterable
from functools import lru_cache, reduce

import numpy as np

from analysis.text.language import ANY_WORD, Language
from analysis.text.remembering import remembered
from analysis.text.tokens import Tokens, Vocabulary, tokenize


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
    return _finder(tokens.vocabulary, tuple(entries), exact).find(tokens, whole)


class _Finder:
    """Some entries, in the ids of one vocabulary.

    All phrases are followed at once, a word at a time, each as one bit: `fits[step, word]` has the
    bits of those that allow the word there, and `ends[step]` of those that end there.
    """

    def __init__(self, vocabulary: Vocabulary, entries: tuple[str, ...], exact: bool) -> None:
        self.is_single = np.zeros(len(vocabulary.words), bool)
        phrases = []
        for entry, words in zip(entries, entry_words(entries, vocabulary.language), strict=True):
            forms = vocabulary.forms(words, exact=exact or entry.startswith("="))
            if len(forms) == 1:
                self.is_single[forms[0]] = True
            elif forms:
                steps = [None if w == ANY_WORD else f for w, f in zip(words, forms, strict=True)]
                if [] not in steps:
                    phrases.append(steps)

        # Words in no phrase all have the number 0.
        used = sorted({word for steps in phrases for forms in steps for word in forms or ()})
        self.numbers = np.zeros(len(vocabulary.words), np.min_scalar_type(len(used)))
        self.numbers[used] = np.arange(1, len(used) + 1)
        longest, width = max(map(len, phrases), default=1), len(phrases) // 64 + 1
        self.fits = np.zeros((longest, len(used) + 1, width), np.uint64)
        self.ends = np.zeros((longest, width), np.uint64)
        for number, steps in enumerate(phrases):
            column, bit = number // 64, np.uint64(1 << number % 64)
            self.ends[len(steps) - 1, column] |= bit
            for step, choices in enumerate(steps):
                self.fits[step, self.numbers[choices] if choices else slice(None), column] |= bit
        self.opens = self.fits[0].any(axis=1)[self.numbers]

    def find(self, tokens: Tokens, whole: bool) -> np.ndarray:
        ids, offsets = tokens.ids, tokens.offsets
        found = self.is_single[ids]
        if len(self.fits) == 1:
            return found
        at = np.flatnonzero(self.opens[ids])
        alive = self.fits[0].take(self.numbers[ids[at]], axis=0)
        for step in range(1, len(self.fits)):
            alive &= self.fits[step].take(self.numbers[ids.take(at + step, mode="clip")], axis=0)
            kept = np.flatnonzero(reduce(np.bitwise_or, alive.T))
            at, alive = at[kept], alive[kept]
            done = at[(alive & self.ends[step]).any(axis=1)]
            done = done[done + step < offsets[np.searchsorted(offsets, done, side="right")]]
            for within in range(step + 1 if whole else 1):
                found[done + within] = True
        return found


@remembered
def _finder(vocabulary: Vocabulary, entries: tuple[str, ...], exact: bool) -> _Finder:
    return _Finder(vocabulary, entries, exact)
