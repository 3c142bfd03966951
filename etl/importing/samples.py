"""What a column's values say about it."""

import re
from collections.abc import Callable
from functools import cached_property
from statistics import median

import pyarrow as pa
import pyarrow.compute as pc

from db.batches import PROSE
from etl.importing import cells
from etl.importing.dates import read_date
from etl.importing.names import fold, read_name
from etl.importing.ratings import read_rating
from etl.importing.texts import tidy

BODY = ("text", "liked", "disliked")

_SAMPLE_ROWS = 2_000
_SAMPLE_VALUES = 200
_SAMPLE_LENGTH = 1_000
_ROW_NUMBER = r"^\s*(?:#|[A-Za-z]{1,6}[-_ ]?)?(?P<number>[0-9]{1,6})(?:\.0?)?\s*$"
_LOWEST_ID = 10_000
_HONORIFIC = re.compile(
    r"(mrs?|ms|mx|miss|dr|prof|sir|madam|sig|sig\.?ra|signor[ae]?|dott|m|mme|mlle|monsieur|madame"
    r"|herr|frau|sra?|srta|senora?|κ|κοσ|κα)\.?"
)


def _is_words(value: str) -> bool:
    return bool(re.search(r"[^\W\d]", value)) and not value.lower().startswith(("http", "/"))


def is_prose(value: str) -> bool:
    """Anything that a guest may write, which includes an emoji alone and "No"."""
    is_flag = cells.read_flag(value) is not None and value.lower() != "no"
    is_date = len(value) < 32 and _is_date(value)
    return not (is_flag or is_date or _is_number(value) or re.fullmatch(r"(https?:/)?/\S+", value))


def _is_date(value: str) -> bool:
    return len(value) < 80 and bool(read_date(value, True) or read_date(value, False))


def is_rating(value: str) -> bool:
    rating = read_rating(value)
    return rating is not None and 0 <= rating.value <= 100


def _is_count(value: str) -> bool:
    return len(value) < 60 and cells.read_count(value) is not None


def _is_number(value: str) -> bool:
    return cells.read_number(value) is not None


VALUE_TESTS: dict[str, Callable[[str], bool]] = {
    **dict.fromkeys(PROSE, is_prose),
    "title": lambda value: is_prose(value) and not _HONORIFIC.fullmatch(fold(value)),
    **dict.fromkeys(("place_name", "room_type", "trip_type", "author_country"), _is_words),
    **dict.fromkeys(("review_date", "reply_date", "stay_date", "checkout_date"), _is_date),
    **dict.fromkeys(("rating", "place_rating", "stars"), is_rating),
    **dict.fromkeys(("latitude", "longitude", "rating_scale"), _is_number),
    **dict.fromkeys(("helpful_votes", "author_helpful_votes"), _is_count),
    **dict.fromkeys(("author_review_count", "place_review_count"), _is_count),
    **dict.fromkeys(("language", "original_language"), lambda v: bool(cells.read_language(v))),
    **dict.fromkeys(("address", "region", "country", "cuisines"), _is_words),
    "nights": lambda value: cells.read_nights(value) is not None,
    "city": lambda value: _is_words(value) and not re.search(r"\d\d", value),
    "place_kind": lambda value: bool(cells.known_kind(value)),
    "source": lambda v: _is_words(v) and not re.match("(?i)mobile|desktop|other|app$|web$", v),
    "place_url": lambda value: bool((link := cells.read_link(value)) and link.place_url),
    "review_url": lambda value: bool((link := cells.read_link(value)) and link.review_id),
}


class Column:
    """A column's name, and a sample of its values."""

    def __init__(self, header: str, cells: pa.ChunkedArray) -> None:
        self.header = header
        self.name = read_name(header)
        self.cells = cells

    @cached_property
    def head(self) -> list[str | None]:
        return list(tidy(self.cells.slice(0, _SAMPLE_ROWS)).to_pylist())

    @cached_property
    def values(self) -> list[str]:
        """Some values that are not empty, from further down if the first rows have none."""
        found = [value for value in self.head if value]
        if not found and len(self.cells) > _SAMPLE_ROWS:
            found = tidy(self.cells.drop_null().slice(0, _SAMPLE_ROWS)).drop_null().to_pylist()
        return [value[:_SAMPLE_LENGTH] for value in found[:: len(found) // _SAMPLE_VALUES + 1]]

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(value)) for value in self.values) / max(len(self.values), 1)

    def usual_length(self) -> float:
        return median(map(len, self.values or [""]))


def has_spaces(value: str) -> bool:
    return (
        value.count(" ") >= 2 and _is_words(value) and not _is_date(value) and not is_rating(value)
    )


def is_small_number(value: str) -> bool:
    return value.isascii() and value.isdigit() and len(value) < 7


def is_spelled_date(value: str) -> bool:
    return not _is_number(value) and _is_date(value)


def is_party(value: str) -> bool:
    return cells.read_stay(value).trip_type is not None


def is_spelled_rating(value: str) -> bool:
    return bool((rating := read_rating(value)) and rating.scale and re.search(r"[\d★⭐]", value))


def is_bare_rating(value: str) -> bool:
    rating = read_rating(value)
    if rating is None or not (rating.scale or _is_number(value)):
        return False
    return bool(rating.scale) or 1 <= rating.value <= 10 or rating.value in (20, 30, 40, 50)


def numbers_rows(column: Column) -> bool:
    """Whether it counts the rows of a table, which may since have been sorted or filtered."""
    if column.share(re.compile(_ROW_NUMBER).match) < 0.5:
        return False
    numbers = pc.struct_field(pc.extract_regex(column.cells, _ROW_NUMBER), 0).cast(pa.int32())
    low, high = pc.min(numbers).as_py() or 0, pc.max(numbers).as_py() or 0
    return low < _LOWEST_ID or 0 < high - low < 2 * len(numbers)


def is_counter(column: Column) -> bool:
    numbers = [str(number) for number in range(len(column.values) + 1)]
    return len(column.values) > 2 and column.values in (numbers[1:], numbers[:-1])
