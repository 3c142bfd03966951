"""Search that ignores case and accents.

A search becomes patterns that spell out each letter's accented forms. They mean the same to DuckDB
and to Python, and matching them costs far less than stripping the accents from every review.
"""

import re
from collections import defaultdict
from functools import cache

from analysis.text.language import fold

_MARKS = "[\u0300-\u036f]*"
_LIGATURES = {"ss": "ß", "oe": "œ", "ae": "æ"}
_LONGEST = 200


def patterns(search: str) -> list[str]:
    """One pattern for each word, or "quoted phrase", that a review must hold."""
    folded = fold(search[:_LONGEST]).replace("œ", "oe").replace("æ", "ae")
    terms = re.findall(r'["“”]([^"“”]+)["“”]|([^\s"“”]+)', folded)
    return [
        "(?i)" + "".join(map(_pattern, re.findall(r"ss|oe|ae|\s+|.", term)))
        for phrase, word in terms
        if (term := (phrase or word).strip())
    ]


def matches(search: str, text: str) -> bool:
    """Whether a short text, such as a name, holds every word of a search."""
    folded = fold(text)
    return all(word in folded for word in fold(search).split())


def _pattern(piece: str) -> str:
    if piece in _LIGATURES:
        return f"(?:{_pattern(piece[0])}{_pattern(piece[1])}|{_LIGATURES[piece]})"
    if piece.isspace():
        return "[\\s\u00a0]+"
    if piece in "'’":
        return "['’]"
    return f"[{_forms()[piece]}]{_MARKS}" if piece in _forms() else re.escape(piece)


@cache
def _forms() -> dict[str, str]:
    """The Latin and Greek letters that fold to each plain letter."""
    forms: dict[str, str] = defaultdict(str)
    for code in (*range(0x41, 0x250), *range(0x386, 0x3CF), *range(0x1E00, 0x2000)):
        if (letter := chr(code)).islower():
            forms[fold(letter)] += letter
    return dict(forms)
