"""What every chart does: values on hover, zoom, click-through, the keyboard, and export."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QToolTip

from gui import theme
from gui.charts.axis import Axis
from gui.widgets.basics import Markup, button, column, label
from gui.wording import as_html, shortened

pg.setConfigOptions(antialias=True)
_ZOOM_KEYS = {Qt.Key.Key_Plus: 0.7, Qt.Key.Key_Equal: 0.7, Qt.Key.Key_Minus: 1 / 0.7}
_STEP_KEYS = {Qt.Key.Key_Right: 1, Qt.Key.Key_Left: -1}


@dataclass(frozen=True)
class Mark:
    """A point that can be hovered over. Clicking it emits its `target`, if it has one."""

    x: float
    y: float
    tip: str
    target: Any = None


class Chart(pg.GraphicsView):
    """Subclasses draw between `begin` and `finish`, or give the reason why not to `decline`."""

    picked = Signal(object)
    reach = 40
    """How many pixels from a mark the pointer still means it."""

    def __init__(self, name: str) -> None:
        super().__init__()
        # pyqtgraph's PlotWidget would also build a hidden menu, which takes several times as long.
        self.view = pg.ViewBox(enableMenu=False)
        self.left, self.bottom = Axis("left"), Axis("bottom")
        for axis, cell in ((self.left, (0, 0)), (self.bottom, (1, 1))):
            axis.linkToView(self.view)
            self.centralLayout.addItem(axis, *cell)
        self.centralLayout.addItem(self.view, 0, 1)
        self.centralLayout.setContentsMargins(1, 1, 1, 1)
        self.centralLayout.setSpacing(0)
        self._drawn: list[QGraphicsItem] = []
        self.marks: list[Mark] = []
        self.table: dict[str, list[Any]] = {}
        self.legend = Markup()
        self.message = label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._home = ((0.0, 1.0), (0.0, 1.0))
        self._positions = np.empty((0, 2))
        self._pointed: int | None = None
        self._pressed = QPoint()
        self._theme: theme.Theme | None = None
        self._ring = pg.ScatterPlotItem(size=14, brush=None)
        self._ring.setZValue(100)
        self.view.addItem(self._ring, ignoreBounds=True)
        self._unzoom = button("Reset zoom", self.reset_zoom)
        self._unzoom.setParent(self)
        self._unzoom.move(52, 4)
        self._unzoom.hide()
        self.setLayout(column(self.message, margin=24))
        self.setAccessibleName(name)
        self.setAccessibleDescription("Arrow keys move, Enter opens, plus and minus zoom.")
        self.setMinimumHeight(210)
        self.view.setMouseMode(pg.ViewBox.RectMode)
        self.view.disableAutoRange()
        self.view.sigRangeChangedManually.connect(self._unzoom.show)
        self.centralWidget.hide()
        self.restyle()

    def sizeHint(self) -> QSize:
        return QSize(400, self.minimumHeight())

    def begin(self) -> None:
        while self._drawn:
            self.view.removeItem(self._drawn.pop())
        self.centralWidget.show()
        self.message.hide()
        if theme.current() is not self._theme:
            self.restyle()

    def restyle(self) -> None:
        self._theme = colours = theme.current()
        self.setBackground(colours.card)
        for axis in (self.left, self.bottom):
            axis.setPen(colours.line)
            axis.setTickPen(colours.line)
            axis.setTextPen(colours.muted)
            axis.setStyle(tickLength=0, tickTextOffset=6, tickAlpha=255)

    def decline(self, reason: str) -> None:
        self.begin()
        self.marks, self.table, self._positions = [], {}, np.empty((0, 2))
        self.centralWidget.hide()
        self._unzoom.hide()
        self.name_series([])
        self.message.setText(reason)
        self.message.show()

    def finish(self, marks: list[Mark], x: tuple[float, float], y: tuple[float, float]) -> None:
        """Show the ranges `x` and `y`, unless the user has zoomed in."""
        self.marks, self._home, self._pointed = marks, (x, y), None
        self._positions = np.array([(mark.x, mark.y) for mark in marks]).reshape(-1, 2)
        self._ring.setData([], [])
        if self._unzoom.isHidden():
            self.reset_zoom()

    def name_series(self, series: list[tuple[str, str]]) -> None:
        """Fill the legend with each name and its colour."""
        entries = (
            f'<nobr><span style="color: {colour}">●</span> {as_html(shortened(name, 40))}</nobr>'
            for name, colour in series
        )
        self.legend.setText(" &nbsp;&nbsp; ".join(entries))
        if self.legend.parent():
            self.legend.setVisible(bool(series))

    def line_pen(self, colour: str | QColor, width: float = 2) -> QPen:
        """pyqtgraph counts the screen's own pixels, which makes lines faint on a dense screen."""
        return pg.mkPen(colour, width=width * self.devicePixelRatioF())

    def draw(self, item: QGraphicsItem) -> None:
        self._drawn.append(item)
        self.view.addItem(item, ignoreBounds=True)

    def tabulate(self) -> dict[str, list[Any]]:
        return self.table

    def zoom(self, factor: float) -> None:
        self.view.scaleBy((factor, factor))
        self._unzoom.show()

    def reset_zoom(self) -> None:
        self._unzoom.hide()
        self.view.setRange(xRange=self._home[0], yRange=self._home[1], padding=0)

    def position_of(self, mark: Mark) -> QPoint:
        return self.mapFromScene(self.view.mapViewToScene(QPointF(mark.x, mark.y)))

    def mark_at(self, position: QPoint) -> int | None:
        if not self.marks:
            return None
        point = self.view.mapSceneToView(self.mapToScene(position))
        offsets = (self._positions - (point.x(), point.y())) / self.view.viewPixelSize()
        distances = self.distances(offsets)
        return int(distances.argmin()) if distances.min() <= self.reach else None

    def distances(self, offsets: np.ndarray) -> np.ndarray:
        return np.hypot(*offsets.T)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if not event.buttons():
            self._point_at(self.mark_at(event.position().toPoint()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        position = event.position().toPoint()
        still = (position - self._pressed).manhattanLength() < 5
        if still and event.button() == Qt.MouseButton.LeftButton:
            self._pick(self.mark_at(position))

    def viewportEvent(self, event: QEvent) -> bool:
        """Qt's own look for a tooltip would find none, and hide the mark's."""
        return event.type() == QEvent.Type.ToolTip or super().viewportEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._point_at(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel alone scrolls the page."""
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _STEP_KEYS and self.marks:
            start = -1 if self._pointed is None else self._pointed
            self._point_at((start + _STEP_KEYS[key]) % len(self.marks))
        elif key in _ZOOM_KEYS:
            self.zoom(_ZOOM_KEYS[key])
        elif key == Qt.Key.Key_0:
            self.reset_zoom()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pick(self._pointed)
        else:
            event.ignore()

    def _point_at(self, index: int | None) -> None:
        if index == self._pointed:
            return
        self._pointed = index
        if index is None:
            self._ring.setData([], [])
            self.viewport().unsetCursor()
            QToolTip.hideText()
            return
        mark = self.marks[index]
        pen = self.line_pen(theme.current().text, 1.5)
        self._ring.setData([mark.x], [mark.y], pen=pen)
        if mark.target is not None:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        where = self.mapToGlobal(self.position_of(mark))
        QToolTip.showText(where, f"<nobr>{as_html(mark.tip)}</nobr>", self)

    def _pick(self, index: int | None) -> None:
        if index is not None and self.marks[index].target is not None:
            QToolTip.hideText()
            self.picked.emit(self.marks[index].target)
