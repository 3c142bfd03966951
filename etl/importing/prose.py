"""Columns of prose: which hold what guests wrote, where their names do not say."""

import re
from collections.abc import Mapping

from etl.importing.names import fold, patterns
from etl.importing.samples import BODY, Column, has_spaces
from etl.importing.tables import Table

LONGEST_TITLE = 80
USUAL_TITLE = 30
_TO_A_GUEST = re.compile(
    r"(dear|gentil[ei]|cher|chere|liebe[r]?|sehr geehrter?|estimad[oa]|αγαπητ\w+) "
    r"|(thank you|thanks|grazie|merci|vielen dank|gracias|ευχαριστουμε)\b.{0,30}"
    r"\b(your|su[ao]?|tu[ao]?|votre|ihren?|σασ) "
)
_NOT_A_GUESTS_WORDS = ("reply", "other", "address", "name", "kind", "tags", "url", "date")


def rival_text(
    table: Table, taken: dict[str, Column], corrections: Mapping[str, str]
) -> str | None:
    """The header of an unused column of prose that may as well hold the guests' words."""
    body = [taken[field] for field in BODY if field in taken]
    is_settled = "text" in corrections.values() or taken.keys() >= {"liked", "disliked"}
    if not body or is_settled:
        return None
    longest = max(column.usual_length() for column in body)
    # Beside a text that its name vouches for, prose is a reply or a memo, unless it is the review
    # and that text only its title.
    is_vouched = "text" in taken and is_named_text(taken["text"])
    words = [taken[field] for field in (*BODY, "title") if field in taken]
    used = {column.header for column in taken.values()}
    for column in map(Column, table.headers, table.columns):
        if column.header in used or column.header.lower() in corrections or not is_writing(column):
            continue
        is_fuller = longest < min(LONGEST_TITLE, column.usual_length() / 2) and (
            all(column.head) or (is_named_text(column) and not column.name.unknown)
        )
        if (is_fuller or not is_vouched) and not repeats(column, words):
            return column.header
    return None


def is_named_text(column: Column) -> bool:
    return any(map(column.name.fits, patterns()["text"]))


def addresses_guests(column: Column) -> bool:
    """Whether most of its values open as an owner's reply does."""
    return column.share(lambda value: _TO_A_GUEST.match(fold(value[:80]))) > 0.6


def is_wordy(column: Column) -> bool:
    return column.usual_length() >= 15 and column.share(has_spaces) >= 0.6


def is_writing(column: Column) -> bool:
    """Whether many of its values are sentences that differ, and its name is nobody else's.

    What guests disliked is as often "Nothing".
    """
    if any(map(column.name.means, _NOT_A_GUESTS_WORDS)):
        return False
    sentences = set(filter(_is_sentence, column.values))
    return 3 * len(sentences) > len(column.values)


def _is_sentence(value: str) -> bool:
    """Unlike a name, an address or a list, it has mostly plain words in lower case."""
    words = value.split()[1:40]
    is_plain = value[0] not in "[{" and 2 * sum(word[0].islower() for word in words) > len(words)
    return is_plain and len(value) >= 15 and has_spaces(value)


def is_heading(column: Column, text: Column) -> bool:
    """Whether every review has one, and it is never long."""
    is_short = 3 * column.usual_length() < text.usual_length()
    is_bounded = max(map(len, column.values)) <= 2 * LONGEST_TITLE
    return is_short and is_bounded and 10 * column.head.count(None) <= len(column.head)


def repeats(whole: Column, parts: list[Column]) -> bool:
    """Whether most values of `parts` stand in `whole` again."""
    pairs = [pair for part in parts for pair in zip(part.head, whole.head, strict=True) if pair[0]]
    return 2 * sum(part[:20] in (text or "") for part, text in pairs if part) > len(pairs)
