"""The report as an Excel workbook, with its figures as numbers and a native chart."""

from collections.abc import Mapping, Sequence
from datetime import date
from io import BytesIO
from typing import Any

import xlsxwriter

from analysis.aspects.lexicon import aspect_label
from gui.charts.timeline import tabulate
from gui.queries.headline import headline, rank_figure
from gui.queries.search import FIELDS
from gui.reports.content import Report
from gui.reports.sections import sections
from gui.theme import LIGHT
from gui.widgets.cells import Positive
from gui.wording import TOO_FEW

_SHARES = ("Value", "Likely from", "Likely to")
_LONGEST_CELL = 32_767


class _Book:
    def __init__(self, file: BytesIO) -> None:
        self.book = xlsxwriter.Workbook(file, {"in_memory": True})
        self._head = self.book.add_format({"bold": True, "bg_color": LIGHT.selected})
        self._text = self.book.add_format({"text_wrap": True, "valign": "top"})
        self._numbers = {
            form: self.book.add_format({"num_format": form, "valign": "top"})
            for form in ("0%", "0.00", "#,##0", "yyyy-mm-dd")
        }

    def sheet(
        self, name: str, table: Mapping[str, Sequence[Any]], shares: Sequence[str] = ()
    ) -> Any:
        """Every text is written as a string, so that none can become a formula or a link."""
        sheet = self.book.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        for x, (title, values) in enumerate(table.items()):
            texts = [title, *(value for value in values if isinstance(value, str))]
            sheet.set_column(x, x, min(70, max(13, 3 + max(map(len, texts)))))
            sheet.write_string(0, x, title, self._head)
            for y, value in enumerate(values, 1):
                if isinstance(value, date):
                    sheet.write_datetime(y, x, value, self._numbers["yyyy-mm-dd"])
                elif isinstance(value, int | float):
                    form = (
                        "0%" if title in shares else "#,##0" if isinstance(value, int) else "0.00"
                    )
                    sheet.write_number(y, x, value, self._numbers[form])
                elif value is not None:
                    sheet.write_string(y, x, str(value)[:_LONGEST_CELL], self._text)
        return sheet


def as_workbook(report: Report) -> bytes:
    file, summary = BytesIO(), report.summary
    book = _Book(file)
    figures = list(headline(summary).values())
    if report.place:
        figures.append(rank_figure(report.place.facts, summary.scope))
    lines = [
        (report.subtitle, None, report.conditions),
        *(
            (each.name, each.value, f"{each.change or ''} {each.remark}".strip())
            for each in figures
        ),
        ("Changes", None, summary.comparison.long),
        ("Empty figures", None, f"An empty share or rating means {TOO_FEW}."),
        *(("Note", None, note) for note in report.notes),
    ]
    names, values, remarks = zip(*lines, strict=True)
    first = book.sheet(
        "Summary", {f"Report: {report.title}": names, "Figure": values, "Remark": remarks}
    )
    for section in sections(report):
        table = {
            column.title: [column.exported(row[column.key]) for row in section.rows]
            for column in section.columns
        }
        shares = [column.title for column in section.columns if isinstance(column, Positive)]
        book.sheet(section.title, table, shares)
    if summary.timeline:
        series = {aspect_label(name): each for name, each in summary.aspect_timelines.items()}
        book.sheet("Over time", tabulate({"All reviews": summary.timeline} | series), _SHARES)
        first.insert_chart(len(lines) + 2, 0, _chart(book.book, len(summary.timeline)))
    if summary.rating_timeline:
        book.sheet(
            "Rating over time",
            tabulate({f"Rating out of {summary.best_rating}": summary.rating_timeline}),
        )
    keys = {"Aspect": "name", "Opinion": "polarity", "Date": "day", "Quote": "quote"}
    quotes = [each | {"name": aspect_label(each["aspect"])} for each in report.quotes]
    quotes.sort(key=lambda each: (each["name"], each["polarity"]))
    book.sheet("Quotes", {title: [each[key] for each in quotes] for title, key in keys.items()})
    if report.voices:
        keys = {"Date": "review_date", "Rating": "rating", "Out of": "rating_scale"}
        keys |= {name.capitalize(): name for name in FIELDS}
        for name, reviews in (
            ("Most useful reviews", report.voices.useful),
            ("Negative without a reply", report.voices.to_answer.reviews),
        ):
            book.sheet(
                name, {title: [each[key] for each in reviews] for title, key in keys.items()}
            )
    book.book.close()
    return file.getvalue()


def _chart(book: Any, periods: int) -> Any:
    chart = book.add_chart({"type": "line"})
    chart.add_series(
        {
            "categories": ["Over time", 1, 1, periods, 1],
            "values": ["Over time", 1, 4, periods, 4],
            "line": {"color": LIGHT.accent},
            "marker": {"type": "circle"},
        }
    )
    chart.set_title({"name": "Positive reviews over time"})
    chart.set_legend({"none": True})
    chart.set_x_axis({"date_axis": True, "num_format": "mmm yyyy"})
    chart.set_y_axis({"min": 0, "max": 1, "num_format": "0%"})
    chart.set_size({"width": 760, "height": 320})
    return chart
