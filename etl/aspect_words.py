"""The words that name each aspect in a workspace: the shipped lists, as users have edited them."""

from analysis.aspects.lexicon import OTHER, WordEdit, lexicon
from analysis.text.language import language
from db.errors import GuestlensError
from db.workspace import Connection, Workspace
from etl.settings import changing

_LONGEST_ENTRY = 60


def word_edits(connection: Connection) -> list[WordEdit]:
    rows = connection.execute(
        "select kind, language, aspect, word, is_included from own.aspect_words order by all"
    ).fetchall()
    return [WordEdit(*row) for row in rows]


def aspect_words(connection: Connection, kind: str, code: str) -> dict[str, list[str]]:
    """The words and phrases of each aspect of a kind of place, in one language."""
    words = lexicon(kind, language(code), word_edits(connection))
    return {aspect: sorted(w.lstrip("=") for w in entries) for aspect, entries in words.items()}


def edit_aspect(
    workspace: Workspace, kind: str, code: str, aspect: str, words: list[str], *, include: bool
) -> None:
    """Add words to an aspect, which may be a new one, or take them from it.

    The next analysis reads every review again.
    """
    aspect, *words = (" ".join(text.lower().split()) for text in (aspect, *words))
    if not aspect or aspect == OTHER:
        raise GuestlensError(f'Give the aspect a name other than "{OTHER}".')
    if any(not word or len(word) > _LONGEST_ENTRY for word in words):
        raise GuestlensError(f"Give words or phrases of 1 to {_LONGEST_ENTRY} characters.")
    with changing(workspace, "sentiment", "helpfulness") as connection:
        listed = aspect_words(connection, kind, code).get(aspect, [])
        for word in words:
            if not include and word not in listed:
                raise GuestlensError(f'"{word}" is not one of the words of {aspect}.')
            entry = [kind, code, aspect, word]
            connection.execute(
                "delete from own.aspect_words where (kind, language, aspect, word) = (?, ?, ?, ?)",
                entry,
            )
            connection.execute(
                "insert into own.aspect_words values (?, ?, ?, ?, ?)", [*entry, include]
            )
