"""From converted columns to a batch: which rows are rejected, and what was left empty."""

import re
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from db.batches import LONGEST_TEXT, PROSE, TOO_LONG, conform
from etl.importing.conversion import Conversion
from etl.importing.names import fold
from etl.importing.options import no_place
from etl.importing.samples import BODY, Column

_SUMMARY_ROW = re.compile(
    r"(grand )?(totals?e?|sum|summe|gesamt|average|mean|media|moyenne|durchschnitt|promedio"
    r"|συνολο|μεσοσ οροσ)( score| rating)?\W*"
)


def as_batch(conversion: Conversion, need_place: bool) -> tuple[pa.Table, list[str]]:
    """The rows, and the notes for the summary."""
    table, fields = conversion.table, dict(conversion.fields)
    reasons = _reasons(conversion, need_place)
    is_review = np.ones(len(table), bool)
    is_review[list(reasons)] = False
    fields["record"] = pc.if_else(pa.array(is_review), "review", "rejected")
    if reasons:
        lines = table.lines()
        order = sorted(reasons)
        index = pa.array(np.cumsum(~is_review) - 1, mask=is_review)
        fields["line"] = pa.array([lines[row] for row in order], pa.int64()).take(index)
        fields["reason"] = pa.array([reasons[row] for row in order]).take(index)
    notes = list(conversion.notes)
    for name, column in conversion.taken.items():
        unread = _rows_where(conversion.unread[name]) if name in conversion.unread else []
        if unread := [row for row in unread if is_review[row]]:
            notes.append(
                f'{len(unread):,} {"value" if len(unread) == 1 else "values"} in "{column.header}" '
                f"could not be read and {'is' if len(unread) == 1 else 'are'} left empty"
                f"{_example(column, unread[0])}."
            )
    return conform(pa.table(fields)), notes


def _example(column: Column, row: int) -> str:
    # The end of the value, because its start may be a guest's name.
    words = column.cells[row].as_py().split()
    return f', such as "{" ".join(words[-3:])[-40:]}"'


def _reasons(conversion: Conversion, need_place: bool) -> dict[int, str]:
    """Why each row that cannot be a review cannot. The most telling reason is set last."""
    table = conversion.table
    reasons: dict[int, str] = {}

    def empty(*names: str) -> pa.Array:
        return reduce(pc.and_, (conversion.get(name).is_null() for name in names))

    if need_place:
        placeless = _rows_where(empty("place_id", "place_name"))
        if len(placeless) == len(table):
            raise no_place(table.name)
        reasons |= dict.fromkeys(placeless, "It names no place. --place would name one.")
    silent = empty("rating", *BODY)
    reasons |= dict.fromkeys(_rows_where(silent), "It has neither a text nor a rating.")
    if "rating" in conversion.unread:
        unrated = _rows_where(pc.and_(silent, conversion.unread["rating"]))
        reasons |= dict.fromkeys(unrated, "It has no text, and its rating cannot be read.")
    for name in conversion.fields.keys() & set(PROSE):
        long = _rows_where(pc.greater(pc.binary_length(conversion.fields[name]), LONGEST_TEXT))
        reasons |= dict.fromkeys(long, TOO_LONG)
    doubtful = {row for unread in conversion.unread.values() for row in _rows_where(unread)}
    for row in doubtful & set(table.short_rows):
        reasons[row] = "It lacks some cells, and the others do not fit their columns."
    if table.has_header and len(table.headers) > 1:
        alike = map(pc.equal, table.columns[:2], table.headers)
        reasons |= dict.fromkeys(_rows_where(reduce(pc.and_, alike)), "It repeats the header.")
    for row in range(max(0, len(table) - 3), len(table)):
        if _is_summary(conversion, row):
            reasons[row] = "It is a total, not a review."
    return reasons | table.faults


def _is_summary(conversion: Conversion, row: int) -> bool:
    values = [(column[row].as_py() or "").strip() for column in conversion.table.columns]
    label, *rest = [value for value in values if value] or [""]
    # "Average" is also a review's title, but a review has a date or more words.
    has_more = conversion.get("review_date")[row].is_valid or any(
        re.search(r"[^\W\d]{3}", value) for value in rest
    )
    is_text = conversion.verbatim and any(conversion.get(name)[row].is_valid for name in PROSE)
    return bool(_SUMMARY_ROW.fullmatch(fold(label))) and not (has_more or is_text)


def _rows_where(mask: pa.Array | pa.ChunkedArray) -> list[int]:
    return list(pc.indices_nonzero(mask).to_pylist())
