"""What a column's name says about it, in any supported language, letter case and spacing."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from etl.importing.limits import MOST_COLUMNS

_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
_LONGEST_NAME = 80


@dataclass(frozen=True)
class Pattern:
    """The meanings that a name needs and may have, and the sign that its values must bear out."""

    needs: frozenset[str]
    allows: frozenset[str]
    sign: str


@dataclass(frozen=True)
class Name:
    """The meanings of each known word of a column's name, and how many words were not known."""

    words: tuple[frozenset[str], ...]
    unknown: int

    def means(self, meaning: str) -> bool:
        return any(meaning in word for word in self.words)

    def fits(self, pattern: Pattern) -> bool:
        return (
            len(self.words) >= len(pattern.needs)
            and all(self.means(meaning) for meaning in pattern.needs)
            and all(word & pattern.allows for word in self.words)
            and self.unknown <= 2
        )


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def snake_case(header: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", header.lower()))


@cache
def patterns() -> dict[str, list[Pattern]]:
    """Each field's patterns, best first, in the order in which the fields choose."""

    def parse(text: str) -> Pattern:
        needs = frozenset(re.findall(r"(?<![?\w])\w+", text))
        allows = frozenset(re.findall(r"\w+", text)) | {"none"}
        return Pattern(needs, allows, "".join(re.findall("[=~+]", text)))

    return {field: [parse(text) for text in texts] for field, texts in _WORDS["fields"].items()}


@lru_cache(maxsize=4096)
def read_name(header: str) -> Name:
    if len(header) > _LONGEST_NAME:
        return Name((), 1)
    words, unknown = [], 0
    for run in re.findall(r"[^\W\d_]+", re.sub(r"(?i)check[\W_](?=in|out)", "check", header)):
        whole = _split(fold(run))
        parts = [whole] if whole else [_split(fold(part)) for part in _camel_parts(run)]
        unknown += sum(not part for part in parts)
        words += [_meanings()[word] for part in parts for word in part]
    return Name(tuple(words), unknown)


def count_known(cells: list[str]) -> int:
    """How many different cells of a row read as names of fields."""
    names = {read_name(cell) for cell in cells[:MOST_COLUMNS]}
    return sum(
        not name.unknown and any(name.fits(one) for some in patterns().values() for one in some)
        for name in names
        if name.words
    )


@cache
def _meanings() -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for meaning, words in _WORDS["meanings"].items():
        for word in fold(words).split():
            found[word] = found.get(word, frozenset()) | {meaning}
    return found


def _camel_parts(run: str) -> list[str]:
    return re.split("(?<=[a-z])(?=[A-Z])", run)


@lru_cache(maxsize=4096)
def _split(run: str, *, glued: bool = False) -> tuple[str, ...]:
    """The known words that make up a run of letters, as in REVIEWDATE or Bewertungsdatum."""
    if run in _meanings() and (not glued or len(run) > 2 or run in ("id", "at")):
        return (run,)
    for end in range(len(run) - 2, 1, -1):
        if run[:end] in _meanings() and (end > 2 or run[:end] in ("of", "id")):
            rest = run[end:]
            if found := _split(rest, glued=True) or _split(rest.removeprefix("s"), glued=True):
                return (run[:end], *found)
    return ()
