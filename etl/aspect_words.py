"""The words that name each aspect in a workspace: the shipped lists, as users have edited them."""

from itertools import chain

from analysis.aspects.lexicon import OTHER, WordEdit, lexicon
from analysis.text.language import language
from db.errors import GuestlensError
from db.progress import Progress, silent
from db.workspace import Connection, Workspace
from etl.sentiment.models import STEPS_THAT_USE_IT
from etl.settings import changing

_LONGEST_ENTRY = 60
_REVIEWS_FOR_VECTORS = 40_000
_SUGGESTIONS = 25


def word_edits(connection: Connection) -> list[WordEdit]:
    rows = connection.execute(
        "select kind, language, aspect, word, is_included from own.aspect_words order by all"
    ).fetchall()
    return [WordEdit(*row) for row in rows]


def aspect_words(connection: Connection, kind: str, code: str) -> dict[str, list[str]]:
    """The words and phrases of each aspect of a kind of place, in one language."""
    words = lexicon(kind.lower(), language(_checked(code)), word_edits(connection))
    return {aspect: sorted(w.lstrip("=") for w in entries) for aspect, entries in words.items()}


def edit_aspect(
    workspace: Workspace, kind: str, code: str, aspect: str, words: list[str], *, include: bool
) -> None:
    """Add words to an aspect, which may be a new one, or take them from it.

    The next analysis reads every review again.
    """
    from analysis.text.phrases import entry_words

    kind, aspect, *words = (" ".join(text.lower().split()) for text in (kind, aspect, *words))
    code = _checked(code)
    if not aspect or aspect == OTHER:
        raise GuestlensError(f'Give the aspect a name other than "{OTHER}".')
    if any(not word or len(word) > _LONGEST_ENTRY for word in words):
        raise GuestlensError(f"Give words or phrases of 1 to {_LONGEST_ENTRY} characters.")
    for word, cleaned in zip(words, entry_words(tuple(words), language(code)), strict=True):
        if not cleaned:
            raise GuestlensError(f'Cleaning drops "{word}" from reviews. Give plain words.')
    with changing(workspace, *STEPS_THAT_USE_IT) as connection:
        kinds = {
            "hotel",
            "restaurant",
            *chain(*connection.sql("select kind from places").fetchall()),
        }
        if kind not in kinds:
            raise GuestlensError(f'No place is a "{kind}". Choose from {", ".join(sorted(kinds))}.')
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


def suggest_words(
    workspace: Workspace, kind: str, code: str, aspect: str, progress: Progress = silent
) -> list[tuple[str, float]]:
    """Words of no aspect yet that guests use like this aspect's, with their similarity."""
    from analysis.errors import TooFewReviews
    from analysis.vectors import UnreadableVectors, word_vectors
    from etl.helpfulness.settings import read_settings
    from etl.sentiment.samples import sample_corpus

    code, aspect = _checked(code), aspect.lower()
    with workspace.read() as connection:
        listed = aspect_words(connection, kind, code)
        file = read_settings(connection).vector_files.get(code)
    if aspect not in listed:
        raise GuestlensError(f'There is no aspect "{aspect}". Choose from {", ".join(listed)}.')
    progress("Learning which words your guests use alike")
    corpus = sample_corpus(workspace, _REVIEWS_FOR_VECTORS, code, kind.lower())
    try:
        vectors = word_vectors(corpus, file)
    except (TooFewReviews, UnreadableVectors) as error:
        raise GuestlensError(f"{error} Import more reviews, or name another file.") from error
    known = corpus.language
    taken = [*chain(*listed.values()), *chain(*map(known.words, ("stop", "positive", "negative")))]
    stems = set(known.stem(word.lstrip("=") for word in taken))
    found = []
    for word, similarity in vectors.nearest(listed[aspect], 20 * _SUGGESTIONS):
        [stem] = known.stem([word])
        if stem not in stems and word.isalpha():
            stems.add(stem)
            found.append((word, similarity))
    return found[:_SUGGESTIONS]


def _checked(code: str) -> str:
    if not (code.isascii() and code.isalpha() and len(code) == 2):
        raise GuestlensError(f'"{code}" is no language code. Give two letters, such as en or it.')
    return code.lower()
