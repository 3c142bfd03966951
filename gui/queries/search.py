"""Search that ignores case and accents.

Reviews are found in folded copies of their texts. To mark what was found in the text as written,
a search also becomes patterns that spell out each letter's accented forms.
"""

import re
from collections import defaultdict
from functools import cache

from analysis.text.language import fold
from gui.queries.scope import quoted

FIELDS = ("title", "text", "liked", "disliked", "tip")
_MARKS = "[\u0300-\u036f]*"
_LIGATURES = {"ss": "ß", "oe": "œ", "ae": "æ"}
_LONGEST = 200


def folded(text: str) -> str:
    """SQL that folds the SQL `text`."""
    plain = f"strip_accents(lower({text}))"
    for letters, letter in (*_LIGATURES.items(), ("σ", "ς"), ("''", "’"), (" ", "\u00a0")):
        plain = f"replace({plain}, '{letter}', '{letters}')"
    return f"if(strlen({text}) = length({text}), lower({text}), {plain})"


def holds(search: str) -> str:
    """A condition on folded `words`: that they hold each word, or "quoted phrase", of a search."""
    conditions = []
    for term in _terms(search):
        words = term.split()
        conditions += [f"contains(words, {folded(quoted(word))})" for word in words]
        if len(words) > 1:
            phrase = " || '\\s+' || ".join(f"regexp_escape({folded(quoted(w))})" for w in words)
            conditions.append(f"regexp_matches(words, {phrase})")
    return " and ".join(conditions)


def patterns(search: str) -> list[re.Pattern[str]]:
    """One pattern for each word or phrase of a search."""
    plain = (fold(term).replace("œ", "oe").replace("æ", "ae") for term in _terms(search))
    return [
        re.compile("".join(map(_pattern, re.findall(r"ss|oe|ae|\s+|.", term))), re.IGNORECASE)
        for term in plain
    ]


def matches(search: str, text: str) -> bool:
    """Whether a short text, such as a name, holds every word of a search."""
    plain = fold(text)
    return all(word in plain for word in fold(search).split())


def _terms(search: str) -> list[str]:
    found = re.findall(r'["“”]([^"“”]+)["“”]|([^\s"“”]+)', search[:_LONGEST])
    return [term for phrase, word in found if (term := (phrase or word).strip())]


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
