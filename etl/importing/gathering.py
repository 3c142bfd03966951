"""Values that an export spread over columns: `subratings/0/name`, or a year, a month and a day."""

import re
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from etl.importing.names import fold, read_name
from etl.importing.tables import Table, unique_headers
from etl.importing.texts import tidy

_LABEL = re.compile(r"(?i)(.+)[/.](\d+)[/.](?:name|label)")
_ITEM = re.compile(r"(?i)(.*(?:tags|cuisines?))[/.]\d+")
_DATE_PARTS = (
    "(review.?)?year|anno|annee|jahr|ano|ετοσ",
    "(review.?)?month|mese|mois|monat|mes|μηνασ",
    "(review.?)?day|giorno|jour|tag|dia|ημερα",
)
_MOST_LABELS = 40


def gather(table: Table) -> Table:
    return _gather_date(_gather_lists(table))


def _gather_date(table: Table) -> Table:
    cells = dict(zip(table.headers, table.columns, strict=True))
    year, month, day = (
        next((header for header in cells if re.fullmatch(part, fold(header))), None)
        for part in _DATE_PARTS
    )
    if not (year and month) or any(read_name(h).means("date") for h in cells.keys() - {month, day}):
        return table
    parts = [cells.pop(header) for header in (year, month, day) if header]
    # A month's name needs spaces around it, and its number hyphens.
    is_named = pc.match_substring_regex(parts[1], r"\pL")
    named = pc.binary_join_element_wise(*parts[::-1], " ")
    cells["date"] = pc.if_else(is_named, named, pc.binary_join_element_wise(*parts, "-"))
    return replace(table, headers=list(cells), columns=list(cells.values()))


def _gather_lists(table: Table) -> Table:
    """A column per name in a list of names and scores, and one column for a list of tags."""
    cells = dict(zip(table.headers, table.columns, strict=True))
    by_lower_case = {header.lower(): header for header in cells}
    gathered: dict[str, pa.ChunkedArray] = {}
    for header in table.headers:
        if header not in cells:
            continue
        if item := _ITEM.fullmatch(header):
            parts = [gathered[item[1]]] if item[1] in gathered else []
            gathered[item[1]] = pc.binary_join_element_wise(
                *parts, cells.pop(header).fill_null(""), "|"
            )
        elif label := _LABEL.fullmatch(header):
            entry = header[: label.end(2) + 1].lower()
            values = [by_lower_case.get(entry + word) for word in ("value", "score", "rating")]
            labels = tidy(cells[header])
            names = pc.unique(labels).drop_null().to_pylist()
            if (value := next(filter(None, values), None)) and len(names) <= _MOST_LABELS:
                scores = cells[value]
                cells = {key: c for key, c in cells.items() if not key.lower().startswith(entry)}
                for name in names:
                    key = f"{label[1]}/{name}"
                    these = pc.if_else(pc.equal(labels, name), scores, None)
                    gathered[key] = pc.coalesce(gathered.get(key, these), these)
    if not gathered:
        return table
    cells |= gathered
    return replace(table, headers=unique_headers(list(cells)), columns=list(cells.values()))
