"""The report as a PDF, laid out by Qt's text engine."""

import math
import os
import sys
from collections.abc import Iterable

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextDocument,
)
from PySide6.QtWidgets import QApplication

from gui import theme
from gui.charts.timeline import TimeChart
from gui.display import require_display
from gui.queries.headline import Figure, headline, rank_figure
from gui.queries.scope import Row
from gui.queries.timeline import Period, is_drawable
from gui.reports.content import Report
from gui.reports.sections import Section, sections
from gui.widgets.cards import change_colour
from gui.widgets.cells import RIGHT, Difference
from gui.widgets.review_text import facts_of, quotation, rating_of, words_of
from gui.wording import as_html, count_of, joined

Pictures = dict[str, QImage]
_DOTS_PER_INCH, _CHART_WIDTH, _FOOTER, _GAP, _MOST_ROWS = 96, 320, 28, 14, 30
_STYLE = """
    body {{ color: {text}; font-size: 12px; }}
    h1 {{ font-size: 26px; font-weight: 600; margin: 0; }}
    h2 {{ font-size: 15px; font-weight: 600; margin-top: 0; margin-bottom: 4px; }}
    p {{ margin-top: 3px; margin-bottom: 3px; }}
    th {{ color: {muted}; font-weight: normal; }}
    .figure {{ font-size: 22px; font-weight: 600; }}
    .muted {{ color: {muted}; }}
    .ruled {{ border-bottom: 1px solid {line}; padding-left: 6px; padding-right: 6px; }}
"""
_METHOD = (
    "Positive is the share of positive opinions among those that are positive or negative, judged "
    "from the guests' words alone. Shaded bands are 95% intervals, and grey bars count reviews."
)


def as_pdf(report: Report) -> bytes:
    _start_qt()
    pictures: Pictures = {}
    summary, (strong, weak) = report.summary, report.summary.extremes()
    figures = list(headline(summary).values())[:3]
    if report.place:
        figures.append(rank_figure(report.place.facts, summary.scope))
    undated = _muted(f"Leaves out {count_of(summary.undated, 'undated review')}.")
    courses = [
        f"<h2>{title} over time</h2>{_chart(pictures, periods)}"
        for title, periods in (
            ("Positive reviews", summary.timeline),
            ("Guest rating", summary.rating_timeline),
        )
        if is_drawable(periods)
    ]
    blocks = [
        f"<h1>{as_html(report.title)}</h1>" + _muted(f"{report.subtitle}\n{report.conditions}"),
        _figures(figures),
        f'<table width="100%">{_side_by_side(courses)}</table>' + undated * bool(summary.undated)
        if courses
        else "",
        _extremes(report, strong, weak),
        *map(_table, sections(report)),
        _aspect_charts(pictures, report, [*weak, *strong][:4]),
        *_reviews("Most useful reviews", report.voices.useful if report.voices else []),
        _muted("\n".join([_METHOD, *report.notes])),
    ]
    return _print([block for block in blocks if block], pictures, report.title)


def _start_qt() -> None:
    if not QApplication.instance():
        if sys.platform == "linux":
            # Nothing is shown, so a report can be made on a machine with no screen.
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        os.environ["QT_SCALE_FACTOR"] = "3"
        require_display()
        QApplication(["guestlens"])
        theme.start()


def _muted(text: str) -> str:
    return f'<p class="muted">{as_html(text)}</p>'


def _side_by_side(cells: list[str], attributes: str = "") -> str:
    width = 100 // len(cells)
    line = "".join(f'<td width="{width}%" {attributes}>{cell}</td>' for cell in cells)
    return f"<tr>{line}</tr>"


def _figures(figures: Iterable[Figure]) -> str:
    cells = []
    for figure in figures:
        change = figure.change
        shown = f'<b style="color: {change_colour(change)}">{change}</b> ' if change else ""
        cells.append(
            f'{_muted(figure.name)}<p class="figure">{figure.value or "–"}</p>'
            f'<p class="muted" style="font-size: 10px">{shown}{as_html(figure.remark)}</p>'
        )
    line = _side_by_side(cells, f'bgcolor="{theme.current().page}"')
    return f'<table width="100%" cellpadding="9" cellspacing="0">{line}</table>'


def _chart(pictures: Pictures, periods: list[Period]) -> str:
    chart = TimeChart("")
    chart.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    chart.setFixedSize(_CHART_WIDTH + 80, 220)
    chart.show()
    chart.present({"": periods}, "")
    # The first painting sizes the axes.
    chart.grab()
    QApplication.processEvents()
    name = f"chart-{len(pictures)}"
    pictures[name] = chart.grab().toImage()
    chart.close()
    return f'<p><img src="{name}" width="{_CHART_WIDTH}"></p>'


def _aspect_charts(pictures: Pictures, report: Report, aspects: list[Row]) -> str:
    cells = [
        f"<p><b>{as_html(aspect['name'])}</b></p>{_chart(pictures, periods)}"
        for aspect in aspects
        if is_drawable(periods := report.summary.aspect_timelines.get(aspect["aspect"], []))
    ]
    lines = "".join(_side_by_side([*cells[n : n + 2], ""][:2]) for n in range(0, len(cells), 2))
    return lines and f'<h2>Aspects over time</h2><table width="100%">{lines}</table>'


def _extremes(report: Report, strong: list[Row], weak: list[Row]) -> str:
    cells, colours = [], theme.current()
    for title, aspects, colour, side in (
        ("Strengths", strong, colours.good, "positive"),
        ("Weaknesses", weak, colours.bad, "negative"),
    ):
        cell = f"<h2>{title}</h2>" + _muted("Too few opinions to say.") * (not aspects)
        for aspect in aspects:
            share = aspect["share"]
            basis = "" if share.rough else f", of {share.count:,} opinions"
            cell += (
                f'<p style="margin-top: 8px"><b style="color: {colour}">'
                f"{as_html(aspect['name'])}</b>"
                f" {share} positive{basis}</p>"
            )
            said = [
                each
                for each in report.quotes
                if (each["aspect"], each["polarity"]) == (aspect["aspect"], side)
            ]
            cell += "".join(_muted(quotation(each)) for each in said[:2])
        cells.append(cell)
    line = _side_by_side(cells, 'style="padding-right: 14px"')
    return f'<table width="100%">{line}</table>'


def _table(section: Section) -> str:
    def cell(tag: str, index: int, text: str, colour: str = "") -> str:
        side = "right" if index and section.columns[index].width else "left"
        # Qt drops the rule of a cell that has a style of its own.
        words = f'<font color="{colour}">{as_html(text)}</font>' if colour else as_html(text)
        return f'<{tag} class="ruled" align="{side}">{words}</{tag}>'

    head = "".join(cell("th", n, column.title) for n, column in enumerate(section.columns))
    lines = [
        "".join(
            cell(
                "td",
                n,
                column.text(row[column.key]),
                column.colour(row[column.key]) if isinstance(column, Difference) else "",
            )
            for n, column in enumerate(section.columns)
        )
        for row in section.rows[:_MOST_ROWS]
    ]
    cut = f"The first {_MOST_ROWS} of {len(section.rows):,}. The Excel report has them all."
    remark = cut if len(section.rows) > _MOST_ROWS else section.remark
    return (
        f"<h2>{section.title}</h2>"
        '<table width="100%" cellpadding="3" style="border-collapse: collapse">'
        f"<tr>{head}</tr><tr>{'</tr><tr>'.join(lines)}</tr></table>"
    ) + _muted(remark) * bool(remark)


def _reviews(title: str, reviews: list[Row]) -> list[str]:
    return [
        f"<h2>{title}</h2>" * (review is reviews[0])
        + _muted(joined(rating_of(review), facts_of(review)))
        + words_of(review, 700)[0]
        for review in reviews
    ]


def _print(blocks: list[str], pictures: Pictures, title: str) -> bytes:
    """Each block is kept whole, on the first page that has room for it."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Guestlens")
    writer.setResolution(_DOTS_PER_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(17, 16, 17, 10), QPageLayout.Unit.Millimeter)
    width, height = writer.width(), writer.height() - _FOOTER
    pages: list[list[tuple[float, QTextDocument]]] = []
    top = math.inf
    for block in blocks:
        document = QTextDocument(documentMargin=0, textWidth=width)
        document.setDefaultStyleSheet(_STYLE.format(**vars(theme.current())))
        for name, picture in pictures.items():
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
        document.setHtml(f"<body>{block}</body>")
        if top + document.size().height() > height:
            pages.append([])
            top = 0
        pages[-1].append((top, document))
        top += document.size().height() + _GAP
    with QPainter(writer) as painter:
        for number, page in enumerate(pages, 1):
            if number > 1:
                writer.newPage()
            for top, document in page:
                painter.translate(0, top)
                document.drawContents(painter)
                painter.translate(0, -top)
            painter.setPen(QColor(theme.current().muted))
            footer = joined("Guestlens", title[:60], f"{number} of {len(pages)}")
            painter.drawText(QRectF(0, height + 8, width, _FOOTER - 8), RIGHT, footer)
    return bytes(buffer.data().data())
