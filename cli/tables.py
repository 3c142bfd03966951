"""Printing rows as a table, CSV or JSON."""

import csv
import re
import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Any

import typer

_WIDEST_CELL = 80
# Control characters in a review could otherwise move the cursor or retitle the terminal.
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the rows.")]


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], form: Format) -> None:
    if form is Format.csv:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(rows)
    elif form is Format.json:
        lines = [to_json(dict(zip(columns, row, strict=True))) for row in rows]
        print("[" + ",\n ".join(lines) + "]")
    else:
        _print_table(columns, list(rows))


def to_json(value: Any) -> str:
    import orjson

    return orjson.dumps(
        value,
        default=lambda other: float(other) if isinstance(other, Decimal) else str(other),
        option=orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY,
    ).decode()


def _print_table(columns: Sequence[str], rows: list[Sequence[Any]]) -> None:
    padded = []
    for index, name in enumerate(columns):
        values = [row[index] for row in rows]
        cells = [_cell(value) for value in (name, *values)]
        width = max(map(len, cells))
        numeric = any(isinstance(value, int | float | Decimal) for value in values)
        cells = [cell.rjust(width) if numeric else cell.ljust(width) for cell in cells]
        padded.append([cells[0], "-" * width, *cells[1:]])
    for line in zip(*padded, strict=True):
        print("  ".join(line).rstrip())


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1 else str(round(value, 4))
    text = _UNPRINTABLE.sub(" ", str(value))
    return text if len(text) <= _WIDEST_CELL else text[: _WIDEST_CELL - 1] + "…"
