"""From a file to rows in the batch format, with an account of how it was read."""

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from db.batches import BATCH_SCHEMA
from db.errors import GuestlensError
from db.workspace import Workspace
from etl.importing.cells import known_kind, read_kind
from etl.importing.columns import corrections_by_header, is_review_table, recognise
from etl.importing.conversion import UNSAID_KIND, Conversion
from etl.importing.files import PAGE_SUFFIXES, Document, documents_in, files_in, reporting_faults
from etl.importing.formats import tables_in
from etl.importing.gathering import gather
from etl.importing.names import count_known
from etl.importing.options import (
    EACH_SHEET,
    IGNORE,
    Options,
    Unsettled,
    no_place,
    no_place_for_sheet,
    overlay,
    recall,
    shape_of,
)
from etl.importing.places import check_cities, names_a_place
from etl.importing.prose import rival_text
from etl.importing.rejection import as_batch
from etl.importing.samples import BODY, Column
from etl.importing.tables import Table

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
    checksum: str = ""
    """The same whenever this table of these very bytes is read, however it is understood."""
    empty_rows: list[int] = field(default_factory=list)
    """For each row without any filled cell, which `rows` lacks, how many of `rows` precede it."""
    joins_sources: bool = False
    """Whether a name means one place, whichever source each of its reviews is from."""


def read_reviews(
    path: Path | str, *, place: str | None = None, kind: str | None = None
) -> pa.Table:
    """The batch rows of a file or folder, in order. A row that is no review is "rejected"."""
    return _joined(reading.rows for reading in _settled(path, Options(place, kind), True))


def read_to_score(path: Path | str, options: Options | None = None) -> pa.Table:
    """One batch row per row of the file, even an empty one. Nothing but a text is needed."""
    parts = []
    for reading in _settled(path, options or Options(), False):
        order = np.insert(np.arange(len(reading.rows)), reading.empty_rows, -1)
        parts.append(reading.rows.take(pa.array(order, mask=order < 0)))
    return _joined(parts)


def read_file(
    path: Path, options: Options, workspace: Workspace | None = None, *, need_place: bool = True
) -> Iterator[Reading]:
    """A reading per table or saved page in the file, by what `workspace` remembers."""
    remembered = workspace.corrections if workspace else None
    is_empty = True
    for document in documents_in(path):
        if page := _read_page(document, options, workspace):
            readings = [page]
        else:
            tables = [gather(table) for table in tables_in(document) if len(table)]
            readings = _read_tables(tables, options, remembered, need_place)
        digest = f"{zlib.crc32(document.content):08x}{len(document.content):x}"
        # A workbook's other sheets, such as its notes or totals, hold no reviews.
        skipped = [each.name for each in readings if not _has_words(each)]
        skipped = skipped if len(skipped) < len(readings) else []
        notes = [f"{name} holds no reviews, and was left out." for name in skipped]
        for number, reading in enumerate(readings):
            if reading.name not in skipped:
                yield replace(reading, notes=reading.notes + notes, checksum=f"{digest}-{number}")
                is_empty, notes = False, []
    if is_empty:
        raise GuestlensError(f"{path.name} has no rows. Check that it is the right file.")


def check_corrections(options: Options, readings: list[Reading]) -> None:
    """A mistyped header must not pass for a correction that was applied."""
    if all(len(reading.corrections.columns) < len(options.columns) for reading in readings):
        headers = ", ".join(column.header for column in readings[0].columns)
        raise GuestlensError(
            f"--column names a column that {readings[0].name} does not have. It has: {headers}."
        )


def _settled(path: Path | str, options: Options, need_place: bool) -> list[Reading]:
    files = files_in([path])
    readings = [each for file in files for each in read_file(file, options, need_place=need_place)]
    check_corrections(options, readings)
    for reading in readings:
        if reading.question:
            raise reading.question
    return readings


def _joined(parts: Iterable[pa.Table]) -> pa.Table:
    return pa.concat_tables([BATCH_SCHEMA.empty_table(), *parts])


def _read_page(document: Document, options: Options, workspace: Workspace | None) -> Reading | None:
    """None unless the document is a page or a response that was saved from a browser."""
    name = re.sub(r"\.(gz|bz2|xz|zst)$", "", document.name.rpartition("/")[2])
    if not name.lower().endswith((*PAGE_SUFFIXES, ".json")):
        return None
    from crawler.pages.saved import NamesNoPlace, is_saved_page, read_saved

    with TemporaryDirectory() as folder:
        path = document.path or Path(folder, re.sub(r"[^\w. -]", "_", name)[-100:])
        if not document.path:
            path.write_bytes(document.content)
        if not is_saved_page(path):
            return None
        kind = read_kind(options.kind) if options.kind else None
        profiles = workspace.folder / "profiles" if workspace else None
        try:
            with reporting_faults(document.name):
                rows = read_saved(path, place=options.place, kind=kind, profiles=profiles)
        except NamesNoPlace:
            return Reading(
                document.name, BATCH_SCHEMA.empty_table(), question=no_place(document.name)
            )
    places = len(
        rows.group_by(["place_id", "place_name"])
        .aggregate([])
        .filter(pc.field("place_id").is_valid() | pc.field("place_name").is_valid())
    )
    note = f"A saved page, with {places} {'place' if places == 1 else 'places'}."
    is_unsaid = rows["place_kind"].null_count == len(rows)
    return Reading(document.name, rows, notes=[note, UNSAID_KIND] if is_unsaid else [note])


def _has_words(reading: Reading) -> bool:
    fields = {column.field for column in reading.columns}
    return bool(fields & set(BODY)) or fields >= {"rating", "review_date"}


def _read_tables(
    tables: list[Table], said: Options, remembered: Path | None, need_place: bool
) -> list[Reading]:
    """Several sheets that name no place are each a place if their own names say so."""
    readings = [_read_table(table, said, remembered, need_place) for table in tables]
    placeless = [
        index
        for index, each in enumerate(readings)
        if each.question and each.question.option == "place" and _has_words(each)
    ]
    if len(placeless) < 2:
        return readings
    are_places = all(names_a_place(tables[index].sheet) for index in placeless)
    for index in placeless:
        table = tables[index]
        readings[index] = (
            _read_table(table, replace(said, place=EACH_SHEET), remembered, need_place)
            if are_places
            else replace(readings[index], question=no_place_for_sheet(table.name))
        )
    return readings


def _read_table(table: Table, said: Options, remembered: Path | None, need_place: bool) -> Reading:
    if said.place == EACH_SHEET:
        said = replace(said, place=table.sheet, kind=said.kind or known_kind(table.sheet))
    said = replace(said, columns=corrections_by_header(table, said.columns))
    # Without headers, only the values can tell one shape from another.
    shape = shape_of(table.headers + ([] if table.has_header else list(recognise(table, {}))))
    earlier = recall(remembered, shape) if remembered else Options()
    options = overlay(earlier, said)
    taken = recognise(table, options.columns, to_store=need_place)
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
        # Lines of prose alone may as well be a read-me that lay in the same folder.
        is_bare = len(taken) == 1 and not options.columns and not count_known(table.headers)
        if not taken.keys() & {*BODY, "rating"} or (is_bare and need_place):
            raise Unsettled(
                f"It is unclear which column of {table.name} has the reviews' texts or ratings.",
                "Give its header or number, as in --column 1=text.",
                "columns",
            )
        is_foreign = need_place and not is_review_table(table)
        if is_foreign and (rival := rival_text(table, taken, options.columns)):
            raise Unsettled(
                f'It is unclear what "{rival}" in {table.name} holds, and it may be reviews.',
                f'Add --column "{rival}=FIELD", where FIELD is text, title, liked, disliked, '
                f"reply or {IGNORE}.",
                "columns",
            )
        if is_foreign:
            check_cities(table.name, taken, options.columns)
        conversion = Conversion(table, taken, options, strict=need_place)
        conversion.run()
        rows, notes = as_batch(conversion, need_place)
    except Unsettled as question:
        return replace(reading, question=question)
    if earlier != Options():
        notes.append("Your earlier corrections for files of this shape were applied.")
    if not table.has_header:
        notes.append("There is no header row, so the columns were told by their values.")
    joins = is_foreign and ("source" in taken or bool(said.place and "place_name" not in taken))
    return replace(
        reading, rows=rows, notes=notes, empty_rows=table.empty_rows, joins_sources=joins
    )
