"""The kinds of table column: how each writes, sorts, exports and paints its values."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from gui import theme
from gui.queries.scope import Row
from gui.queries.shares import Change, Mean, Share
from gui.widgets.cards import change_colour
from gui.wording import TOO_FEW, count_of, number_text, percent

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Column:
    """Text. With no `width`, it shares the spare room. A `link` opens on a single click."""

    key: str
    title: str
    width: int = 0
    write: Callable[[Any], str] = str
    missing: str = ""
    link: bool = False
    about: str = ""

    align = LEFT

    def text(self, value: Any) -> str:
        return self.missing if value is None else self.write(value)

    def tip(self, value: Any) -> str:
        return text if len(text := self.text(value)) > 12 else ""

    def plain(self, value: Any) -> Any:
        """The value to sort by."""
        return value

    def exported(self, value: Any) -> Any:
        plain = self.plain(value)
        return self.text(value) if isinstance(plain, tuple | list) else plain

    def colour(self, value: Any) -> str:
        colours = theme.current()
        if self.plain(value) is None:
            return colours.muted
        return colours.accent if self.link else colours.text

    def paint(self, painter: QPainter, box: QRectF, value: Any) -> None:
        text = " ".join(self.text(value)[:300].split())
        shown = painter.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideRight, int(box.width())
        )
        painter.setPen(QColor(self.colour(value)))
        painter.drawText(box, self.align, shown)


@dataclass(frozen=True)
class Number(Column):
    write: Callable[[Any], str] = "{:,}".format
    missing: str = "–"

    align = RIGHT


@dataclass(frozen=True)
class Rating(Number):
    write: Callable[[Any], str] = "{:.1f}".format

    align = Qt.AlignmentFlag.AlignCenter

    def tip(self, value: Any) -> str:
        return "Too few ratings to say" if value is None else ""


RATING = Rating(
    "rating",
    "Rating / 5",
    88,
    about="The guests' mean rating, out of 5 whatever the source's scale.",
)


@dataclass(frozen=True)
class Difference(Number):
    write: Callable[[Any], str] = str

    def plain(self, value: Change | None) -> float | None:
        return value.amount if value else None

    def colour(self, value: Change | None) -> str:
        return change_colour(value) if value else theme.current().muted

    def tip(self, value: Change | None) -> str:
        if value is None:
            return "Too few to say"
        verdict = "More than chance" if value.clear else "Could be chance"
        return f"{value.between}\n{verdict}".strip()


@dataclass(frozen=True)
class Tick(Column):
    def text(self, value: bool) -> str:
        return "Ticked" if value else "Not ticked"

    def paint(self, painter: QPainter, box: QRectF, value: bool) -> None:
        mark = (
            theme.icon("checkbox-marked", theme.current().accent)
            if value
            else theme.icon("checkbox-blank-outline")
        )
        mark.paint(painter, box.toRect())


def _bar(painter: QPainter, box: QRectF, beside: str, part: float, colour: str | QColor) -> None:
    """Fill a `part` of the room that a figure as wide as `beside` leaves."""
    left = box.left() + painter.fontMetrics().horizontalAdvance(beside)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(
        QRectF(left, box.center().y() - 3, (box.right() - left) * part, 6), 3, 3
    )


def in_words(estimate: Share | Mean, counted: str = "opinion", measured: str = "positive") -> str:
    """An estimate, what it rests on, and its likely range."""
    if isinstance(estimate, Mean):
        basis, figure = count_of(estimate.count, "rating"), f"{estimate} out of {estimate.best}"
    else:
        basis, figure = count_of(estimate.count, counted), f"{percent(estimate.value)} {measured}"
    if estimate.value is None:
        return f"{basis}: {TOO_FEW}"
    write = "{:.1f}".format if isinstance(estimate, Mean) else percent
    return f"{figure}, of {basis}\nLikely between {' and '.join(map(write, estimate.interval))}"


@dataclass(frozen=True)
class Positive(Column):
    """A share, as a figure and a bar of praise against complaint."""

    about: str = "Of the opinions that are positive or negative, the share that is positive."

    def text(self, value: Share | None) -> str:
        return str(value) if value and value.count else "–"

    def tip(self, value: Share | None) -> str:
        return in_words(value or Share())

    def plain(self, value: Share | None) -> float | None:
        return value.value if value else None

    def paint(self, painter: QPainter, box: QRectF, value: Share | None) -> None:
        super().paint(painter, box, value)
        if (share := self.plain(value)) is None:
            return
        painter.setOpacity(0.45 if value and value.rough else 1)
        _bar(painter, box, "8 of 8  ", 1, theme.faded(theme.current().bad, 0.55))
        _bar(painter, box, "8 of 8  ", share, theme.current().good)
        painter.setOpacity(1)


@dataclass(frozen=True)
class Effect(Column):
    """A signed amount with a bar. Its value is the amount, and the bar's length from -1 to 1."""

    def text(self, value: tuple[float, float]) -> str:
        return f"{value[0]:+z.3f}"

    def plain(self, value: tuple[float, float]) -> float:
        return value[0]

    def paint(self, painter: QPainter, box: QRectF, value: tuple[float, float]) -> None:
        super().paint(painter, box, value)
        half = (box.width() - painter.fontMetrics().horizontalAdvance("+0.000  ")) / 2
        bar = QRectF(box.right() - half, box.center().y() - 4, half * value[1], 8)
        colours = theme.current()
        painter.fillRect(QRectF(bar.left(), box.top(), 1, box.height()), QColor(colours.line))
        painter.fillRect(bar.normalized(), QColor(colours.good if value[0] > 0 else colours.bad))


@dataclass(frozen=True)
class Gain(Effect):
    """An effect that is never negative, so its bar can start at the left."""

    def text(self, value: tuple[float, float]) -> str:
        return f"{value[0]:+.2f}"

    def paint(self, painter: QPainter, box: QRectF, value: tuple[float, float]) -> None:
        Column.paint(self, painter, box, value)
        _bar(painter, box, "+0.00  ", value[1], theme.current().bad)


@dataclass(frozen=True)
class Score(Column):
    """A mean rating, with a bar as long as its part of the best."""

    def text(self, value: Mean) -> str:
        return f"{value} / {value.best}"

    def tip(self, value: Mean) -> str:
        return in_words(value)

    def plain(self, value: Mean) -> float | None:
        return value.value

    def paint(self, painter: QPainter, box: QRectF, value: Mean) -> None:
        super().paint(painter, box, value)
        _bar(painter, box, "10.0 / 10 ", 1, theme.current().line)
        _bar(painter, box, "10.0 / 10 ", (value.value or 0) / value.best, theme.current().good)


@dataclass(frozen=True)
class Trend(Column):
    """A small line of shares. All lines have one scale, so that a steep one means a big move."""

    missing: str = "–"
    about: str = "The positive share from the oldest reviews to the newest."

    def text(self, value: list[float] | None) -> str:
        return f"From {percent(value[0])} to {percent(value[-1])}" if value else self.missing

    def tip(self, value: list[float] | None) -> str:
        return self.text(value) if value else "Too few dated reviews to say"

    def plain(self, value: list[float] | None) -> float | None:
        return value[-1] - value[0] if value else None

    def paint(self, painter: QPainter, box: QRectF, value: list[float] | None) -> None:
        if not value:
            super().paint(painter, box, value)
            return
        middle, spread = (max(value) + min(value)) / 2, max(0.5, max(value) - min(value))
        step, scale = box.width() / (len(value) - 1), (box.height() - 10) / spread
        points = [
            QPointF(box.left() + index * step, box.center().y() - (share - middle) * scale)
            for index, share in enumerate(value)
        ]
        painter.setPen(QPen(QColor(theme.current().accent), 1.4))
        painter.drawPolyline(points)
        painter.setBrush(QColor(theme.current().accent))
        painter.drawEllipse(points[-1], 1.6, 1.6)


def columns_for(titles: dict[str, str], rows: list[Row], missing: str = "") -> list[Column]:
    """Columns for rows of any shape, by the title of each key, as wide as their first values."""
    columns = []
    for key, title in titles.items():
        values = [row[key] for row in rows]
        kind = Number if any(type(value) in (int, float) for value in values) else Column
        longest = max(len(number_text(value)) for value in [title, *values[:50]])
        columns.append(kind(key, title, min(40 + 7 * longest, 380), number_text, missing))
    return columns
