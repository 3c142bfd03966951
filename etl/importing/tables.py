"""A table as a file holds it: headers, and cells as text. Nothing is interpreted yet."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import pyarrow as pa

from etl.importing.limits import check_shape
from etl.importing.names import count_known

HEAD_ROWS = 60
"""How many rows are searched for the header."""

_VALUE = re.compile(r"[\W\d]+|.*\d{4}.*|.{60,}|.*[.!]", re.DOTALL)
_FIGURE = re.compile(r"[\d.,/-]*\d( .*)?|.*\d{4}.*", re.DOTALL)


@dataclass(frozen=True)
class Table:
    """`lines()` gives each row's line in the file. It can be slow, so it is asked for only when a
    row is rejected. `faults` has the reason for each row that could not be split into cells, and
    `short_rows` those that lacked cells at their end. Rows without any filled cell are left out,
    and `empty_rows` has the index of the row after each.
    """

    name: str
    headers: list[str]
    columns: list[pa.ChunkedArray]
    lines: Callable[[], Sequence[int]]
    has_header: bool = True
    faults: dict[int, str] = field(default_factory=dict)
    short_rows: list[int] = field(default_factory=list)
    empty_rows: list[int] = field(default_factory=list)
    is_csv: bool = False
    sheet: str = ""

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0


def is_blank(row: list[str]) -> bool:
    return not any(map(str.strip, row))


def find_header(rows: list[list[str]]) -> tuple[int, bool]:
    """Where the table starts, below any title rows, and whether that row is a header."""
    head = rows[:HEAD_ROWS]
    filled = [[cell for cell in row if cell.strip()] for row in head]
    usual = Counter(len(row) for row in filled).most_common(1)[0][0]
    known = [_names_in(row) if 2 * len(row) > usual else 0 for row in filled]
    if max(known) >= 2:
        return known.index(max(known)), True
    start = next(index for index, row in enumerate(filled) if 2 * len(row) > usual)
    # A review without its other cells is not a title.
    start = next((i for i, row in enumerate(filled[:start]) if len("".join(row)) > 100), start)
    return start, bool(known[start]) or not any(_VALUE.fullmatch(c.strip()) for c in filled[start])


def _names_in(row: list[str]) -> int:
    """A review's own cells can read as names too, as "Good" and "5 of 5 bubbles" do."""
    words = [cell for cell in row if not _FIGURE.fullmatch(cell.strip())]
    known = count_known(words)
    return known if known > len(row) - len(words) else 0


def unique_headers(cells: Sequence[str]) -> list[str]:
    """Headers by which a user can name every column, whether blank or repeated."""
    headers: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        header = " ".join(cell.split()) or f"column {number}"
        while header in headers:
            header = f"{header} ({number})"
        headers[header] = None
    return list(headers)


def from_rows(name: str, rows: list[list[str]], lines: list[int], faults: dict[int, str]) -> Table:
    """The table in a sheet's rows. `faults` is keyed by line."""
    blank = {line for line, row in zip(lines, rows, strict=True) if is_blank(row)}
    rows = [row for line, row in zip(lines, rows, strict=True) if line not in blank]
    lines = [line for line in lines if line not in blank]
    if not rows:
        return Table(name, [], [], list)
    start, has_header = find_header(rows)
    below = sorted(line for line in blank if line > lines[start])
    if has_header:
        headers = unique_headers(rows[start])
        start += 1
    else:
        headers = unique_headers([""] * Counter(map(len, rows[start:])).most_common(1)[0][0])
    rows, lines, width = rows[start:], lines[start:], len(headers)
    check_shape(name, len(rows), width)
    reasons = {index: faults[line] for index, line in enumerate(lines) if line in faults}
    short = []
    for index, row in enumerate(rows):
        if len(row) == width:
            continue
        if not is_blank(row[width:]) or (len(row) == 1 and width > 2):
            reasons.setdefault(index, f"The table has {width} columns, and this row {len(row)}.")
        elif len(row) < width:
            short.append(index)
        rows[index] = (row + [""] * width)[:width]
    columns = [text_column([row[index] for row in rows]) for index in range(width)]
    empty = meant_rows([bisect(lines, line) for line in below], len(rows), width)
    return Table(name, headers, columns, lambda: lines, has_header, reasons, short, empty)


def meant_rows(empty_rows: list[int], length: int, width: int) -> list[int]:
    """Without the rows of bare separators that spreadsheets leave below a table."""
    return [index for index in empty_rows if index < length or width == 1]


def text_column(cells: Sequence[str | None]) -> pa.ChunkedArray:
    return pa.chunked_array([[cell or None for cell in cells]], pa.string())


def cell_text(value: object) -> str:
    """A spreadsheet's or JSON's value as a CSV file would have it."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
