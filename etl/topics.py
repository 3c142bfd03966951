"""What users choose about the topics."""

from collections.abc import Iterable

from db.errors import GuestlensError
from db.workspace import Connection, Workspace
from etl.settings import changing, setting, store_setting

_IGNORED = "topic_stop_words"
_LONGEST_NAME = 100


def ignored_words(connection: Connection) -> list[str]:
    """The user's own stop words."""
    return setting(connection, _IGNORED, [])


def ignore_words(workspace: Workspace, words: Iterable[str], *, ignored: bool = True) -> None:
    """Keep words out of the topics, or let them back in. The next refresh fits topics again."""
    from analysis.text.language import UNKNOWN, language
    from analysis.text.phrases import entry_words

    given = {word for entry in entry_words(tuple(words), language(UNKNOWN)) for word in entry}
    with changing(workspace, "topics", "ranking") as connection:
        before = set(ignored_words(connection))
        store_setting(connection, _IGNORED, sorted(before | given if ignored else before - given))


def refit_topics(workspace: Workspace) -> None:
    """Have the next refresh search for the number of topics, and fit them again."""
    with changing(workspace, "topics", "ranking"):
        pass


def rename_topic(workspace: Workspace, topic_id: str, name: str | None) -> None:
    """Give a topic a name of one's own or, with no name, its automatic label back."""
    name = " ".join((name or "").split()) or None
    if name and len(name) > _LONGEST_NAME:
        raise GuestlensError(
            f"That name is too long. Give one of up to {_LONGEST_NAME} characters."
        )
    with workspace.write() as connection:
        [(renamed,)] = connection.execute(
            "update own.topics set name = ? where topic_id = ?", [name, topic_id]
        ).fetchall()
    if not renamed:
        raise GuestlensError(
            f"There is no topic {topic_id}. See their ids with guestlens topics list."
        )
