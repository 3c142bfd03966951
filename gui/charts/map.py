"""A map of places, areas and districts, coloured by their positive share."""

import math
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem

from gui import theme
from gui.charts.chart import Chart, Mark
from gui.charts.world import CREDIT, Land, polygon, project
from gui.queries.districts import District
from gui.queries.scope import Row
from gui.queries.shares import Share
from gui.widgets.cells import in_words
from gui.wording import TOO_FEW, percent

_MOST_LABELS = 25


@dataclass(frozen=True)
class _Scale:
    """Orange below the share of all the opinions on the map, and blue above it."""

    middle: float
    reach: float

    def colour(self, value: float | None) -> QColor:
        colours = theme.current()
        if value is None:
            return theme.faded(colours.muted, 0.12)
        lead = max(-1, min(1, (value - self.middle) / self.reach))
        middle = np.array(QColor(colours.middle).getRgb())
        end = np.array(QColor(colours.good if lead > 0 else colours.bad).getRgb())
        return QColor(*(middle + abs(lead) * (end - middle)).astype(int).tolist())


def _title(row: Row) -> str:
    return row.get("name") or row["area"]


class MapChart(Chart):
    """A click emits the row of a place or an area."""

    reach = 14

    def __init__(self) -> None:
        super().__init__("Map")
        self._shapes: list[tuple[QPainterPath, int]] = []
        self._labels: list[tuple[Mark, int]] = []
        self._framed: object = None
        self.left.hide()
        self.bottom.hide()
        self.view.setAspectLocked()
        self.view.setMouseMode(pg.ViewBox.PanMode)
        self.view.setLimits(minXRange=0.002, maxXRange=900)

    def present(self, rows: list[Row], districts: list[tuple[District, Row | None]]) -> None:
        """Draw places or areas as dots, over districts that each have their area's row."""
        rows = [row for row in rows if None not in (row["latitude"], row["longitude"])]
        self._shapes, self._labels = [], []
        if not rows and not districts:
            self.decline("None of these places has coordinates, so there is nothing to map.")
            return
        self.begin()
        self.view.setBackgroundColor(theme.current().sea)
        self.draw(Land())
        filled = [area for _, area in districts if area]
        scale = _scale([row["share"] for row in rows or filled])
        points = project(np.array([(r["longitude"], r["latitude"]) for r in rows]).reshape(-1, 2))
        marks = [self._mark(row, *point) for row, point in zip(rows, points, strict=True)]
        sizes = self._draw_dots(rows, points, scale) if rows else []
        largest = sorted(
            zip(marks, sizes, strict=True), key=lambda pair: -pair[0].target["reviews"]
        )
        self._labels = largest[: _MOST_LABELS if len(rows) < 60 else 3]
        extents = [points]
        for district, area in districts:
            rings = [project(ring) for ring in district.rings]
            path = self._draw_district(rings, scale, area)
            if area:
                self._shapes.append((path, len(marks)))
                marks.append(self._mark(area, *max(rings, key=len).mean(axis=0)))
                self._labels.append((marks[-1], 0))
            if not rows or district.name == rows[0]["area"]:
                extents += rings
        steps = [scale.middle + step * scale.reach for step in (-1, -0.5, 0, 0.5, 1)]
        entries = [(percent(each), scale.colour(each).name()) for each in steps if 0 <= each <= 1]
        self.name_series([*entries, (f"hollow: {TOO_FEW}", "transparent")])
        shown = [mark.target for mark in marks]
        self.table = {
            "Name": [_title(row) for row in shown],
            "Latitude": [row["latitude"] for row in shown],
            "Longitude": [row["longitude"] for row in shown],
            "Reviews": [row["reviews"] for row in shown],
            "Positive share": [row["share"].value for row in shown],
        }
        self._frame(marks, np.concatenate(extents))

    def mark_at(self, position: QPoint) -> int | None:
        nearest = super().mark_at(position)
        if nearest is not None:
            return nearest
        point = self.view.mapSceneToView(self.mapToScene(position))
        return next((index for path, index in self._shapes if path.contains(point)), None)

    def drawForeground(self, painter: QPainter, _: QRectF) -> None:
        """The names that have room, a scale, and the outlines' credit."""
        if not self.marks:
            return
        colours, frame = theme.current(), self.view.sceneBoundingRect()
        painter.setFont(self.font())
        painter.setPen(QColor(colours.text))
        taken: list[QRectF] = []
        for mark, size in self._labels:
            name = self.fontMetrics().elidedText(
                _title(mark.target), Qt.TextElideMode.ElideRight, 160
            )
            box = QRectF(self.fontMetrics().boundingRect(name)).adjusted(-3, 0, 3, 0)
            box.moveCenter(self.position_of(mark).toPointF())
            box.translate(0, size and size / 2 + box.height() / 2 + 1)
            if frame.contains(box.center()):
                box.moveLeft(min(max(box.left(), frame.left()), frame.right() - box.width()))
            if frame.contains(box) and not any(box.intersects(other) for other in taken):
                taken.append(box)
                painter.fillRect(box, theme.faded(colours.card, 0.7))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
        painter.setPen(QColor(colours.muted))
        inner, bottom = frame.adjusted(8, 4, -8, -4), Qt.AlignmentFlag.AlignBottom
        painter.drawText(inner, Qt.AlignmentFlag.AlignRight, CREDIT)
        stretch = math.cosh(math.radians(self.view.viewRect().center().y()))
        per_pixel = 111.3 * self.view.viewPixelSize()[0] / stretch
        kilometres = float(f"{70 * per_pixel:.1g}")
        bar = QRectF(inner.left(), inner.bottom() - 8, kilometres / per_pixel, 2)
        painter.fillRect(bar, QColor(colours.muted))
        painter.drawText(inner.adjusted(bar.width() + 6, 0, 0, 0), bottom, f"{kilometres:,g} km")

    def _mark(self, row: Row, x: float, y: float) -> Mark:
        return Mark(x, y, f"{_title(row)}\n{in_words(row['share'])}", row)

    def _draw_dots(self, rows: list[Row], points: np.ndarray, scale: _Scale) -> list[int]:
        reviews = np.array([row["reviews"] for row in rows])
        largest = 26 if len(rows) < 60 else 16
        sizes = (8 + (largest - 8) * np.sqrt(reviews / max(1, reviews.max()))).astype(int)
        values = [row["share"].value and round(row["share"].value, 2) for row in rows]
        brushes = {value: pg.mkBrush(scale.colour(value)) for value in set(values)}
        # Those with too few opinions go underneath.
        order = np.argsort([value is not None for value in values], kind="stable")
        dots = pg.ScatterPlotItem(
            pos=points[order],
            size=sizes[order],
            brush=[brushes[values[index]] for index in order],
            pen=pg.mkPen(theme.current().muted),
        )
        dots.setZValue(10)
        self.draw(dots)
        return sizes.tolist()

    def _draw_district(
        self, rings: list[np.ndarray], scale: _Scale, area: Row | None
    ) -> QPainterPath:
        path = QPainterPath()
        for ring in rings:
            path.addPolygon(polygon(ring))
            path.closeSubpath()
        shape = QGraphicsPathItem(path)
        shape.setPen(pg.mkPen(theme.current().muted))
        shape.setBrush(scale.colour(area["share"].value if area else None))
        self.draw(shape)
        return path

    def _frame(self, marks: list[Mark], points: np.ndarray) -> None:
        # Among many places, a few far ones should not shrink the rest to a blot.
        low, high = np.percentile(points, (2, 98) if len(marks) > 100 else (0, 100), axis=0)
        margin = 0.12 * (high - low).max() or 1.5
        x, y = ((low[axis] - margin, high[axis] + margin) for axis in (0, 1))
        self.finish(marks, x, y)
        if self._framed != (x, y):
            self._framed = (x, y)
            self.reset_zoom()


def _scale(shares: list[Share]) -> _Scale:
    values = [share.value for share in shares if share.value is not None]
    middle = round(sum(shares, Share()).value or 0.5, 2)
    reach = np.percentile([abs(value - middle) for value in values] or [0], 85)
    return _Scale(middle, max(0.04, 2 * round(float(reach) / 2, 2)))
