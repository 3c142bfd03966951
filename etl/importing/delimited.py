"""CSV and its relatives, with any separator, line end and rows above the header."""

import codecs
import csv
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from io import StringIO
from itertools import islice
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from etl.importing.limits import LONGEST_LINE, MOST_BYTES, MOST_LINES, check_shape, refuse
from etl.importing.names import count_known
from etl.importing.tables import (
    HEAD_ROWS,
    Table,
    find_header,
    from_rows,
    is_blank,
    meant_rows,
    unique_headers,
)

# In a tie the comma comes last, because it is also a decimal mark.
_SEPARATORS = "\t;|,"
_HEAD_BYTES = 300_000
_SMALL_BYTES = 2_000_000
_MOST_REREADINGS = 20
_BAD_QUOTE = "A quotation mark opens a cell and is never closed."

csv.field_size_limit(MOST_BYTES)


def check_lines(name: str, content: bytes) -> None:
    """Refuse too many lines or too long a one. It takes only samples of a sound file."""
    step, breaks = LONGEST_LINE // 2, 0
    for start in range(0, len(content), step):
        sample = content[start : start + step // 100]
        breaks += 100 * max(map(sample.count, b"\n\r"))
        end = start + LONGEST_LINE
        if end < len(content) and all(content.find(byte, start, end) < 0 for byte in b"\n\r"):
            raise refuse(name, f"a line of more than {LONGEST_LINE // 10**6} MB")
    if 2 * breaks > MOST_LINES:
        check_shape(name, max(map(content.count, b"\n\r")), 1)


def read_delimited(name: str, text: str) -> Table:
    separator = _separator(text[:_HEAD_BYTES])
    lines, rows, faults = [], [], {}
    for line, row, fault in _rows(text, separator):
        lines.append(line)
        rows.append(row)
        if fault:
            faults[line] = fault
    return replace(from_rows(name, rows, lines, faults), is_csv=True)


def _separator(head: str) -> str:
    if stated := re.match(r'\ufeff?"?sep=(.)', head):
        return stated[1]

    def merit(separator: str) -> tuple[int, bool, int]:
        rows = [row for _, row, _ in islice(_filled_rows(head, separator), HEAD_ROWS)] or [[]]
        [(width, alike)] = Counter(map(len, rows)).most_common(1)
        known = max(map(count_known, rows))
        is_one_column = len(rows[0]) == 1 and count_known(rows[0]) > 0
        is_grid = width > 1 and 3 * alike >= 2 * len(rows) - 2 and not is_one_column
        return known if known > 1 else 0, is_grid, alike

    return max(_SEPARATORS, key=merit)


def _filled_rows(text: str, separator: str) -> Iterator[tuple[int, list[str], str]]:
    return (row for row in _rows(text, separator) if not is_blank(row[1]))


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str], str]]:
    """Each row's first line, its cells, and what is wrong with it. A blank line is no row.

    A stray quotation mark spoils only its own line, and never swallows the rows after it.
    """
    lines = StringIO(text.removeprefix("\ufeff"), newline="").readlines()
    at = reread = 0
    while at < len(lines):
        start = at
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, strict=True)
        try:
            for row in reader:
                if len(row) > 1 or not lines[at].isspace():
                    yield at + 1, row, ""
                at = start + reader.line_num
        except csv.Error:
            reread += start + reader.line_num - at
            if reread > _MOST_REREADINGS * max(len(lines), _HEAD_BYTES // 10):
                raise ValueError(f"its quotation marks are broken from line {at + 1} on") from None
            at += 1
            row = next(csv.reader([lines[at - 1].rstrip("\r\n")], delimiter=separator))
            yield at, row, _BAD_QUOTE if lines[at - 1].count('"') % 2 else ""


def read_large_and_regular(name: str, utf8: bytes, path: Path | None) -> Table | None:
    """The same table several times as fast, or None unless DuckDB's strict reader takes it whole.

    `path` is a file that holds exactly these bytes, if there is one.
    """
    if len(utf8) < _SMALL_BYTES:
        return None
    try:
        head = codecs.getincrementaldecoder("utf-8")().decode(utf8[:_HEAD_BYTES])
    except UnicodeDecodeError:
        return None
    separator = _separator(head)
    first = list(islice(_filled_rows(head, separator), HEAD_ROWS))
    if not first:
        return None
    start, has_header = find_header([row for _, row, _ in first])
    line, cells, _ = first[start]
    headers = unique_headers(cells if has_header else [""] * len(cells))
    check_shape(name, 1, len(headers))
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as connection:
        # DuckDB would take these characters in a name for wildcards.
        if path is None or re.search(r"[*?\[]", str(path)):
            path = Path(folder, "table.csv")
            path.write_bytes(utf8)
        try:
            rows = connection.sql(
                f"""
                from read_csv(
                    $path, auto_detect = false, compression = 'none', hive_partitioning = false,
                    delim = $separator, quote = '"', escape = '"', strict_mode = true,
                    skip = {line - 1}, header = {has_header},
                    columns = { {f"c{number}": "varchar" for number in range(len(headers))} }
                )
                """,
                params={"path": str(path.resolve()), "separator": separator},
            ).to_arrow_table()
        except (duckdb.Error, pa.ArrowException, OSError):
            return None

    def lines() -> list[int]:
        return [line for line, _, _ in _filled_rows(utf8.decode(), separator)][start + has_header :]

    check_shape(name, len(rows), len(headers))
    empty = []
    if (blank := _blank_rows(rows)).any():
        # In a single column, DuckDB does not tell a blank line from an empty cell.
        if len(headers) == 1:
            return None
        rows = rows.filter(~blank)
        empty = meant_rows(np.cumsum(~blank)[blank].tolist(), len(rows), len(headers))
    return Table(name, headers, rows.columns, lines, has_header, empty_rows=empty, is_csv=True)


def _blank_rows(rows: pa.Table) -> np.ndarray:
    blank = np.ones(len(rows), bool)
    for column in sorted(
        rows.columns, key=lambda column: (column.null_count, column.get_total_buffer_size())
    ):
        if blank.any():
            blank &= pc.equal(pc.utf8_trim_whitespace(column), "").fill_null(True).to_numpy()
    return blank
