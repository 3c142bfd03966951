"""From a file to rows in the batch format, with an account of how it was read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from db.batches import BATCH_SCHEMA, conform
from db.errors import GuestlensError
from etl.importing.columns import corrections_by_header, recognise
from etl.importing.conversion import Conversion
from etl.importing.files import documents_in, files_in, tables_in
from etl.importing.limits import LONGEST_TEXT
from etl.importing.lists import gather_lists
from etl.importing.names import fold
from etl.importing.options import IGNORE, Options, Unsettled, overlay, recall, shape_of
from etl.importing.samples import BODY, Column
from etl.importing.tables import Table
from etl.importing.values import PROSE

_SUMMARY_ROW = re.compile(
    r"(grand )?(totals?e?|sum|summe|gesamt|average|mean|media|moyenne|durchschnitt|promedio"
    r"|συνολο|μεσοσ οροσ)( score| rating)?\W*"
)
_EXAMPLES = 3


@dataclass(frozen=True)
class TakenColumn:
    """A column of the file, the field that it was taken for or "ignore", and some of its values."""

    header: str
    field: str
    examples: list[str]


@dataclass(frozen=True)
class Reading:
    """One table as it was understood. While a `question` is open, there are no `rows`."""

    name: str
    rows: pa.Table
    columns: list[TakenColumn] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    question: Unsettled | None = None
    shape: str = ""
    corrections: Options = field(default_factory=Options)
    """What the user said that applies to this table, to be remembered for its `shape`."""


def read_reviews(
    path: Path | str, *, place: str | None = None, kind: str | None = None, need_place: bool = True
) -> pa.Table:
    """One batch row per row of the file, in order. A row that is no review is "rejected"."""
    found = [BATCH_SCHEMA.empty_table()]
    for file in files_in([path]):
        for reading in read_file(file, Options(place, kind), need_place=need_place):
            if reading.question:
                raise reading.question
            found.append(reading.rows)
    return pa.concat_tables(found)


def read_file(
    path: Path, options: Options, *, remembered: Path | None = None, need_place: bool = True
) -> Iterator[Reading]:
    """A reading per table in the file. `remembered` is the folder of earlier corrections."""
    is_empty = True
    for document in documents_in(path):
        tables = [gather_lists(table) for table in tables_in(document) if len(table)]
        readings = [_read_table(table, options, remembered, need_place) for table in tables]
        # A workbook's other sheets, such as its notes or totals, hold no reviews.
        wanted = [reading for reading in readings if _has_words(reading)] or readings
        for reading in wanted:
            is_empty = False
            skipped = [other.name for other in readings if all(other is not w for w in wanted)]
            notes = [f"{name} holds no reviews, and was left out." for name in skipped]
            yield replace(reading, notes=reading.notes + notes) if reading is wanted[0] else reading
    if is_empty:
        raise GuestlensError(f"{path.name} has no rows. Check that it is the right file.")


def _has_words(reading: Reading) -> bool:
    fields = {column.field for column in reading.columns}
    return bool(fields & set(BODY)) or fields >= {"rating", "review_date"}


def _read_table(table: Table, said: Options, remembered: Path | None, need_place: bool) -> Reading:
    said = replace(said, columns=corrections_by_header(table, said.columns))
    # Without headers, only the values can tell one shape from another.
    shape = shape_of(table.headers + ([] if table.has_header else list(recognise(table, {}))))
    earlier = recall(remembered, shape) if remembered else Options()
    options = overlay(earlier, said)
    taken = recognise(table, options.columns)
    fields = {column.header: name for name, column in taken.items()}
    columns = [
        TakenColumn(
            header, fields.get(header, IGNORE), Column(header, cells[:50]).values[:_EXAMPLES]
        )
        for header, cells in zip(table.headers, table.columns, strict=True)
    ]
    reading = Reading(
        table.name, BATCH_SCHEMA.empty_table(), columns, shape=shape, corrections=said
    )
    try:
        if not taken.keys() & {*BODY, "rating"}:
            raise Unsettled(
                f"No column of {table.name} looks like a review's text or rating.",
                f'Name it with --column, as in --column "{table.headers[0][:40]}=text".',
                "columns",
            )
        conversion = Conversion(table, taken, options, strict=need_place)
        conversion.run()
        rows, notes = _batch(conversion, need_place)
    except Unsettled as question:
        return replace(reading, question=question)
    if earlier != Options():
        notes.append("Your earlier corrections for files of this shape were applied.")
    if not table.has_header:
        notes.append("There is no header row, so the columns were told by their values.")
    return replace(reading, rows=rows, notes=notes)


def _batch(conversion: Conversion, need_place: bool) -> tuple[pa.Table, list[str]]:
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
            raise Unsettled(
                f"{table.name} does not say which place its reviews are of.",
                'Add --place "NAME".',
                "place",
            )
        reasons |= dict.fromkeys(placeless, "It names no place. --place would name one.")
    silent = empty("rating", *BODY)
    reasons |= dict.fromkeys(_rows_where(silent), "It has neither a text nor a rating.")
    if "rating" in conversion.unread:
        unrated = _rows_where(pc.and_(silent, conversion.unread["rating"]))
        reasons |= dict.fromkeys(unrated, "It has no text, and its rating cannot be read.")
    for name in conversion.fields.keys() & set(PROSE):
        long = _rows_where(pc.greater(pc.binary_length(conversion.fields[name]), LONGEST_TEXT))
        reasons |= dict.fromkeys(long, f"A text is past the limit of {LONGEST_TEXT:,} bytes.")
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
    return not conversion.verbatim and bool(_SUMMARY_ROW.fullmatch(fold(label))) and not has_more


def _rows_where(mask: pa.Array | pa.ChunkedArray) -> list[int]:
    return list(pc.indices_nonzero(mask).to_pylist())
