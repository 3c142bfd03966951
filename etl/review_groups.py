"""The groups of reviews that each have their own topics and tone, and when to fit those again."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import numpy as np

from analysis.text.corpus import Corpus
from analysis.text.language import language
from db.progress import Progress

_GROWTH = 1.25
ALWAYS_REFIT_BELOW = 10_000
"""So few are quick to learn from, and results then do not depend on their order of arrival."""

_Key = TypeVar("_Key")


class Group(NamedTuple):
    """Languages are kept apart, or each would become a topic."""

    kind: str
    language: str

    @property
    def is_readable(self) -> bool:
        """Without a list of stop words, every topic would be made of them."""
        return bool(language(self.language).words("stop"))

    def reporter(self, side: str, progress: Progress) -> Progress:
        """Says what is being done about a side's topics."""
        topics = f"{side} topics of {self.kind} reviews in {language(self.language).name}"
        return lambda doing: progress(f"Finding the {topics}: {doing}")

    def rows(self, corpus: Corpus) -> np.ndarray:
        """The group's reviews in the corpus of its language."""
        return np.flatnonzero(corpus.reviews["kind"] == self.kind)


def outgrown(sizes: Mapping[_Key, int], fitted_on: Mapping[_Key, int]) -> list[_Key]:
    """The groups that have grown by a quarter since they were fitted, or shrunk as much."""
    return [
        group
        for group in {**sizes, **fitted_on}
        if not fitted_on.get(group, 0) / _GROWTH
        < sizes.get(group, 0)
        < fitted_on.get(group, 0) * _GROWTH
    ]
