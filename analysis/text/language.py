"""What is known about a language.

A fully supported language is a file `languages/<code>.toml`, whose lists are words separated by
white space, with `_` inside a phrase and `*` for up to three
words of any kind. Opinion and aspect words stand for every word with their
stem, unless they start with `=`. Any other language gets a Snowball stemmer and a public stop
word list where those exist, and nothing that belongs to another language.
"""

import tomllib
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import Stemmer

FOLDER = Path(__file__).with_name("languages")
SUPPORTED = tuple(sorted(path.stem for path in FOLDER.glob("*.toml")))
UNKNOWN = "und"
ANY_WORD = "000"

# The accents of the Latin and Greek alphabets. Other scripts' marks carry more, and stay.
_WITHOUT_ACCENTS = dict.fromkeys(range(0x300, 0x370))


def fold(word: str) -> str:
    """A word without case or accents, which hurried guests and Greek capitals leave out."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFD", word.casefold()).translate(_WITHOUT_ACCENTS)


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    name: str
    lists: dict[str, tuple[str, ...]] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)
    aspects: dict[str, tuple[str, ...]] = field(default_factory=dict)
    capitalises_nouns: bool = False

    def words(self, list_name: str) -> tuple[str, ...]:
        return self.lists.get(list_name, ())

    def stem(self, words: Iterable[str]) -> list[str]:
        """The folded stems of lower-case words."""
        with suppress(KeyError):  # Snowball has no stemmer for this language.
            words = Stemmer.Stemmer(self.code, 0).stemWords(list(words))
        return [fold(word) for word in words]


@cache
def language(code: str) -> Language:
    if code not in SUPPORTED:
        import stopwordsiso

        return Language(code, code, {"stop": tuple(stopwordsiso.stopwords(code))})
    data = tomllib.loads((FOLDER / f"{code}.toml").read_text(encoding="utf-8"))
    lists, aspects = _split(data["words"]), _split(data["aspects"])
    return Language(
        code,
        data["name"],
        lists,
        data.get("spellings", {}),
        aspects,
        data.get("capitalises_nouns", False),
    )


def _split(lists: dict[str, str]) -> dict[str, tuple[str, ...]]:
    return {
        name: tuple(phrase for entry in entries.split() for phrase in _phrases(entry))
        for name, entries in lists.items()
    }


def _phrases(entry: str) -> list[str]:
    gaps = range(4) if "*" in entry else [0]
    return [entry.replace("*_", f"{ANY_WORD}_" * gap).replace("_", " ") for gap in gaps]
