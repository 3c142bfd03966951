"""A report's tables, in the columns that the app shows them in."""

from collections.abc import Sequence
from dataclasses import dataclass

from gui.queries.scope import Row
from gui.reports.content import Report
from gui.widgets.advice import CHANGE_COLUMNS, fix_columns
from gui.widgets.cells import RATING, Column, Number, Positive
from gui.widgets.summary_view import ASPECT_COLUMNS, SCORE_COLUMNS, TRAVELLER_COLUMNS

_PLACE_COLUMNS = (
    Column("name", "Place"),
    Number("rank", "Rank", 60),
    Number("reviews", "Reviews", 70),
    RATING,
    Positive("share", "Positive", 120),
)


@dataclass(frozen=True)
class Section:
    title: str
    columns: Sequence[Column]
    rows: list[Row]
    remark: str = ""


def sections(report: Report) -> list[Section]:
    summary = report.summary
    every = []
    if place := report.place:
        fixes = place.fixes
        every += [
            Section(
                "What to fix first", fix_columns(fixes), fixes.quoting(report.quotes), fixes.remark
            ),
            Section("Changes worth a look", CHANGE_COLUMNS, place.changes),
        ]
    every += [
        Section("What guests talk about", ASPECT_COLUMNS, summary.aspects, summary.comparison.long),
        Section(
            "Scores that guests gave", SCORE_COLUMNS, report.voices.scores if report.voices else []
        ),
        Section("Traveller types", TRAVELLER_COLUMNS, summary.travellers),
        Section("Places", _PLACE_COLUMNS, report.places),
    ]
    return [section for section in every if section.rows]
