"""Rows out: the review table, or any other, as CSV, Parquet, Excel or JSON lines."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from decimal import Decimal
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from db.errors import GuestlensError
from db.files import written_whole
from db.progress import Progress, silent
from db.workspace import Workspace
from etl.models import model

if TYPE_CHECKING:
    from xlsxwriter import Workbook

_EXCEL_ROWS, _EXCEL_CELL = 1_048_575, 32_767
_ROWS_PER_REPORT = 2_000


def review_table(workspace: Workspace) -> pa.Table:
    """Every review in the format that `import` reads back exactly."""
    with workspace.read() as connection:
        rows = connection.sql(model("export/review_table")).to_arrow_table()
    for column, prefix in (("sub_ratings", "rating_"), ("place_scores", "place_score_")):
        scores = rows[column].combine_chunks()
        rows = rows.drop_columns(column)
        for name in sorted(pc.unique(scores.keys).to_pylist()):
            rows = rows.append_column(prefix + name, pc.map_lookup(scores, name, "first"))
    return rows


def check_format(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise GuestlensError(
            f"The name {path.name} does not tell the format. End it in {', '.join(_WRITERS)}."
        )


def write_table(rows: pa.Table, path: Path | str, progress: Progress = silent) -> None:
    """Write rows in the format that the suffix names. The file appears whole or not at all."""
    path = Path(path)
    check_format(path)
    progress(f"Writing {path.name}")
    try:
        with written_whole(path) as unfinished:
            unfinished.touch()
            _WRITERS[path.suffix.lower()](rows, unfinished, progress)
    except (OSError, duckdb.IOException) as error:
        raise GuestlensError(
            f"Cannot write {path} ({getattr(error, 'strerror', None) or error}). "
            "Check the folder and the free disk space, and close the file if it is open."
        ) from error


def _write_parquet(rows: pa.Table, path: Path, _: Progress) -> None:
    import pyarrow.parquet as pq

    pq.write_table(rows, path, compression="zstd")


def _write_json_lines(rows: pa.Table, path: Path, _: Progress) -> None:
    with duckdb.connect() as connection:
        connection.register("given", rows)
        connection.execute("copy given to ? (format json, use_tmp_file false)", [str(path)])


def _write_csv(rows: pa.Table, path: Path, _: Progress) -> None:
    import pyarrow.csv

    columns = [_guarded(c) if pa.types.is_string(c.type) else c for c in _plain_columns(rows)]
    names = _guarded(pa.array(rows.column_names)).to_pylist()
    with path.open("wb") as file:
        # Without the byte order mark, Excel garbles every letter outside ASCII.
        file.write("\ufeff".encode())
        pyarrow.csv.write_csv(pa.table(columns, names=names), file)


def _guarded(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """With an apostrophe before what a spreadsheet would run as a formula. Import takes it off."""
    return pc.replace_substring_regex(texts, r"^('*[=+\-@\t\r])", r"'\1", max_replacements=1)


class _Exact(float):
    """XlsxWriter formats a number to 16 digits, one too few to read every one back."""

    def __format__(self, spec: str) -> str:
        return repr(float(self))


def _write_excel(rows: pa.Table, path: Path, progress: Progress) -> None:
    import xlsxwriter

    columns = _plain_columns(rows)
    lengths = [pc.max(pc.utf8_length(c)).as_py() for c in columns if pa.types.is_string(c.type)]
    if len(rows) > _EXCEL_ROWS or max(filter(None, lengths), default=0) > _EXCEL_CELL:
        raise GuestlensError(
            f"An Excel sheet holds {_EXCEL_ROWS:,} rows and {_EXCEL_CELL:,} characters in a cell, "
            "and this table needs more. Export it as .csv or .parquet."
        )
    options = {"constant_memory": True, "remove_timezone": True, "nan_inf_to_errors": True}
    # Packed in memory, because XlsxWriter does not survive a file that cannot be written.
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        _closing(xlsxwriter.Workbook(packed := BytesIO(), options | {"tmpdir": scratch})) as book,
    ):
        sheet = book.add_worksheet()
        bold = book.add_format({"bold": True})
        day = book.add_format({"num_format": "yyyy-mm-dd"})
        moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns) - 1, 18)
        for x, name in enumerate(rows.column_names):
            sheet.write_string(0, x, name, bold)
        for y, row in enumerate(zip(*(c.to_pylist() for c in columns), strict=True), 1):
            if y % _ROWS_PER_REPORT == 0:
                progress(f"Writing row {y:,} of {len(rows):,}")
            for x, value in enumerate(row):
                if isinstance(value, bool):
                    sheet.write_boolean(y, x, value)
                elif isinstance(value, int | float | Decimal):
                    sheet.write_number(y, x, _Exact(value))
                elif isinstance(value, date):
                    sheet.write_datetime(y, x, value, moment if type(value) is datetime else day)
                elif value is not None:
                    sheet.write_string(y, x, str(value))
    path.write_bytes(packed.getbuffer())


@contextmanager
def _closing(book: "Workbook") -> Iterator["Workbook"]:
    """Closes the book only if it was written, and lets a failure of its temporary files be one."""
    from xlsxwriter.exceptions import FileCreateError

    yield book
    try:
        book.close()
    except FileCreateError as error:
        # That frees its unfinished archive now, which would complain if it were freed at exit.
        traceback.clear_frames(error.args[0].__traceback__)
        raise error.args[0] from error


def _plain_columns(rows: pa.Table) -> list[pa.ChunkedArray]:
    """Numbers, flags and times as they are, lists and maps as JSON, and the rest as text."""

    def plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
        kind = column.type
        if (pa.types.is_primitive(kind) and not pa.types.is_interval(kind)) or kind == pa.string():
            return column
        if pa.types.is_decimal(kind):
            return column
        with duckdb.connect() as connection:
            connection.register("given", pa.table({"cell": column}))
            cell = "to_json(cell)" if pa.types.is_nested(kind) else "cell"
            return connection.sql(f"select {cell}::varchar from given").to_arrow_table()[0]

    return [plain(column) for column in rows.columns]


_WRITERS: dict[str, Callable[[pa.Table, Path, Progress], None]] = {
    ".csv": _write_csv,
    ".parquet": _write_parquet,
    ".xlsx": _write_excel,
    ".jsonl": _write_json_lines,
}
