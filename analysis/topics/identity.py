"""Recognising an earlier topic among newly fitted ones, so that it keeps its id and its name."""

from collections.abc import Sequence

import numpy as np

from analysis.topics.model import TopicModel

Signature = dict[str, float]
"""A topic's commonest terms, as spelt, with their chances."""

_SIGNATURE_TERMS = 25
_LEAST_LIKENESS = 0.4


def signatures(model: TopicModel) -> list[Signature]:
    tops = np.argsort(-model.phi, axis=0, kind="stable")[:_SIGNATURE_TERMS].T
    return [
        {str(model.terms.spellings[term]): float(model.phi[term, topic]) for term in top}
        for topic, top in enumerate(tops)
    ]


def likeness(one: Signature, other: Signature) -> float:
    """The Bhattacharyya coefficient: 0 for no term in common, 1 for the same topic."""
    shared = sum((chance * other.get(term, 0)) ** 0.5 for term, chance in one.items())
    return shared / (sum(one.values()) * sum(other.values())) ** 0.5


def match(
    earlier: Sequence[Signature], precedence: Sequence[int], topics: Sequence[Signature]
) -> dict[int, int]:
    """For each of `topics` that continues an earlier one, which.

    Earlier topics with a lower `precedence` choose first, and among them the likest pairs.
    """
    pairs = sorted(
        (precedence[old], -score, old, new)
        for old, signature in enumerate(earlier)
        for new, topic in enumerate(topics)
        if (score := likeness(signature, topic)) >= _LEAST_LIKENESS
    )
    matches: dict[int, int] = {}
    for *_, old, new in pairs:
        if new not in matches and old not in matches.values():
            matches[new] = old
    return matches
