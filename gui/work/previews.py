"""How a file would be imported, in plain values that the window can take without Arrow."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from db.workspace import Workspace
from gui.wording import without_commands

_SHOWN = (
    *("place_name", "review_date", "rating", "rating_scale", "title", "text", "liked", "disliked"),
    *("trip_type", "reply", "reason"),
)


@dataclass(frozen=True)
class Preview:
    fields: list[str]
    columns: list[dict[str, Any]]
    rows: list[dict[str, Any]]
    notes: list[str]
    question: str
    option: str
    """The option that settles the question."""


def preview_file(workspace: Workspace, path: Path, options: dict[str, Any]) -> Preview:
    from etl.importing import FIELDS, Options, preview

    readings = preview(workspace, path, Options(**options))
    reading = next((each for each in readings if each.question), readings[0])
    filled = [name for name in _SHOWN if reading.rows[name].null_count < len(reading.rows)]
    return Preview(
        list(FIELDS),
        [vars(column) for column in reading.columns],
        [row | {"row": n} for n, row in enumerate(reading.rows.select(filled).to_pylist())],
        [without_commands(note, advice=False) for note in reading.notes],
        reading.question.cause if reading.question else "",
        reading.question.option if reading.question else "",
    )
