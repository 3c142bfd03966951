"""Which aspects a kind of place has, and the words that name each."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from analysis.text.language import Language

OTHER = "other"
_KINDS = tomllib.loads(Path(__file__).with_name("kinds.toml").read_text(encoding="utf-8"))
_LABELS = {name: about["label"] for kind in _KINDS.values() for name, about in kind.items()}

Lexicon = dict[str, tuple[str, ...]]


class WordEdit(NamedTuple):
    """A word that a user added to an aspect, or took from it. A new name makes a new aspect."""

    kind: str
    language: str
    aspect: str
    word: str
    is_included: bool


def aspect_label(aspect: str) -> str:
    """An aspect's name as shown to users."""
    return _LABELS.get(aspect) or aspect.capitalize()


def lexicon(kind: str, language: Language, edits: Iterable[WordEdit] = ()) -> Lexicon:
    """The words of each aspect but "other"."""
    words = {
        aspect: [word for name in about["lists"] for word in language.aspects.get(name, ())]
        for aspect, about in _KINDS.get(kind, _KINDS["general"]).items()
    }
    for edit in edits:
        if (edit.kind, edit.language) == (kind, language.code):
            kept = [word for word in words.get(edit.aspect, []) if word.lstrip("=") != edit.word]
            words[edit.aspect] = [*kept, edit.word] if edit.is_included else kept
    return {aspect: tuple(entries) for aspect, entries in words.items()}
