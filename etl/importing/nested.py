"""JSON, JSON lines and nested Parquet as a flat table. A nested key is named `outer/inner`."""

import re
from collections.abc import Iterator
from typing import Any

import orjson

from db.errors import GuestlensError
from etl.importing.limits import MOST_NESTING, check_shape
from etl.importing.names import fold, read_name
from etl.importing.tables import Table, cell_text, from_rows, text_column

Record = dict[str, Any]
_TOO_DEEP = f"it is nested past the limit of {MOST_NESTING} levels"
# The group is what must be stepped over: an escaped backslash, or both halves.
_HALF_AN_EMOJI = re.compile(rb"(?i)(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w")
_REMARK = re.compile(rb"(?m)^[ \t]*(#|//|```)[^\r\n]*")
_WORDS_OF_A_REVIEW = ("text", "review", "positive", "negative")
_REVIEWS = ("reviews", "recensioni", "avis", "bewertungen", "resenas", "κριτικεσ")


def read_json(name: str, utf8: bytes) -> Table:
    """In a document a row's line is its number among the records; in JSON lines it is its line."""
    utf8 = utf8.removeprefix(b"\xef\xbb\xbf")
    try:
        document = _loads(utf8)
    except orjson.JSONDecodeError as error:
        check_shape(name, utf8.count(b"\n"), 1)
        texts = _REMARK.sub(b"", utf8).splitlines()
        lines = [(number, _line(text)) for number, text in enumerate(texts, 1) if text.strip()]
        if 2 * sum(isinstance(value, dict) for _, value in lines) < len(lines):
            raise GuestlensError(
                f"{name} is not valid JSON (line {error.lineno}: {error.msg}). "
                "Download or export it again."
            ) from error
        return from_records(name, lines)
    if isinstance(document, list) and document and all(isinstance(r, list) for r in document):
        rows = [list(map(cell_text, row)) for row in document]
        return from_rows(name, rows, list(range(1, len(rows) + 1)), {})
    return from_records(name, list(enumerate(_items(document), 1)))


def from_records(name: str, numbered: list[tuple[int, Any]]) -> Table:
    """One row per review. A record that holds a list of reviews describes their place."""
    rows: list[dict[str, str]] = []
    lines, faults = [], {}
    for line, record in numbered:
        if not isinstance(record, dict):
            faults[len(rows)] = "It is not a JSON object."
        for row in _reviews(record if isinstance(record, dict) else {}, {}, 0):
            rows.append(row)
            lines.append(line)
    headers = list(dict.fromkeys(key for row in rows for key in row)) or ["column 1"]
    check_shape(name, len(rows), len(headers))
    if len(numbered) == 1:
        lines = list(range(1, len(rows) + 1))
    columns = [text_column([row.get(header) for row in rows]) for header in headers]
    return Table(name, headers, columns, lambda: lines, faults=faults)


def _loads(utf8: bytes) -> Any:
    try:
        return orjson.loads(utf8)
    except orjson.JSONDecodeError:
        # Python writes a missing number as NaN, and a scraper that cuts a text can halve an emoji.
        mended = re.sub(rb'(?<!\\)":\s*NaN(?=\s*[,}])', b'":null', _REMARK.sub(b"", utf8))
        return orjson.loads(_HALF_AN_EMOJI.sub(lambda found: found[1] or b"", mended))


def _line(text: bytes) -> Any:
    try:
        return _loads(text)
    except orjson.JSONDecodeError:
        return None


def _items(document: Any) -> list[Any]:
    """The records of a list, of columns as pandas writes them, or of a mapping by id."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    if not values or not all(isinstance(value, dict | list) for value in values):
        return [document]
    if _is_review(document) and not any(_holds_reviews(*item) for item in document.items()):
        columns = [v if isinstance(v, dict) else dict(enumerate(v)) for v in values]
        if all(column.keys() == columns[0].keys() for column in columns):
            return [
                {name: column[key] for name, column in zip(document, columns, strict=True)}
                for key in columns[0]
            ]
    if all(isinstance(value, dict) and _is_review(value, plain=True) for value in values):
        return values
    return [document]


def _is_review(record: Record, *, plain: bool = False) -> bool:
    return any(
        read_name(key).means(meaning)
        for key, value in record.items()
        if not plain or isinstance(value, str)
        for meaning in _WORDS_OF_A_REVIEW
    )


def _holds_reviews(key: str, value: Any, depth: int = 0) -> bool:
    if depth > MOST_NESTING:
        raise ValueError(_TOO_DEEP)
    if isinstance(value, dict):
        return any(_holds_reviews(*item, depth + 1) for item in value.items())
    if not isinstance(value, list):
        return False
    records = [item for item in value[:20] if isinstance(item, dict)]
    if fold(key) in _REVIEWS:
        return bool(records)
    return any(
        _is_review(record, plain=True) or _holds_reviews(key, record, depth + 1)
        for record in records
    )


def _reviews(record: Record, place: dict[str, str], depth: int) -> Iterator[dict[str, str]]:
    nested = {key: value for key, value in record.items() if isinstance(value, dict | list)}
    lists = [key for key, value in nested.items() if _holds_reviews(key, value, depth)]
    named = [key for key in nested if fold(key) in _REVIEWS and isinstance(nested[key], list)]
    # A review's own lists, such as its replies or photos with captions, are not more reviews.
    lists = named if named and (nested[named[0]] == [] or named[0] in lists) else lists
    if not lists or (lists is not named and _has_words(record)):
        yield place | _flat(record, "", depth)
        return
    place = place | _flat({k: v for k, v in record.items() if k not in lists}, "place/", depth)
    for key in lists:
        for item in nested[key] if isinstance(nested[key], list) else [nested[key]]:
            if isinstance(item, dict):
                yield from _reviews(item, place, depth + 1)


def _has_words(record: Record) -> bool:
    return _is_review(record, plain=True) and any(read_name(key).means("rating") for key in record)


def _flat(value: Any, prefix: str, depth: int) -> dict[str, str]:
    if depth > MOST_NESTING:
        raise ValueError(_TOO_DEEP)
    flat = {}
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, str):
            flat[f"{prefix}{key}"] = item
        elif isinstance(item, list) and not any(isinstance(part, dict | list) for part in item):
            flat[f"{prefix}{key}"] = orjson.dumps(item, default=str).decode() if item else ""
        elif isinstance(item, dict | list):
            flat |= _flat(item, f"{prefix}{key}/", depth + 1)
        else:
            flat[f"{prefix}{key}"] = cell_text(item)
    return flat
