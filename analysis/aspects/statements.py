"""Cutting texts into statements: the least words that hold a subject and the opinion of it."""

import numpy as np

from analysis.text.clauses import clause_starts, count_in, joiners
from analysis.text.tokens import Tokens


def statement_offsets(tokens: Tokens, is_subject: np.ndarray, is_opinion: np.ndarray) -> np.ndarray:
    """Like `tokens.offsets`, for statements.

    A statement always ends with its sentence and before a word like "but". It ends at a comma or
    "and" only if both sides can stand alone: "lovely room and rude staff" is two statements, while
    "the room and the staff were lovely" is one.
    """
    is_hard = np.append(tokens.vocabulary.listed("contrasts")[tokens.ids], True)
    is_hard[tokens.sentence_offsets()] = True
    pieces = np.flatnonzero(is_hard | np.append(clause_starts(tokens) | joiners(tokens), True))
    is_hard = is_hard[pieces]
    has_subject = count_in(is_subject, pieces) > 0
    opinions_before = np.searchsorted(np.flatnonzero(is_opinion), pieces)

    numbers = np.arange(len(pieces))
    last_hard = np.maximum.accumulate(np.where(is_hard, numbers, 0))[:-1]
    next_hard = np.minimum.accumulate(np.where(is_hard, numbers, len(pieces))[::-1])[::-1][1:]
    last_subject = np.roll(np.maximum.accumulate(np.where(has_subject, numbers[:-1], -1)), 1)
    follows_statement = (last_subject >= last_hard) & (
        opinions_before[:-1] > opinions_before[last_subject]
    )
    opens_statement = has_subject & (opinions_before[next_hard] > opinions_before[:-1])
    return pieces[is_hard | np.append(follows_statement & opens_statement, True)]
