"""Places against topics: the deeper the colour, the more a place's reviews are about the topic."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from gui import theme
from gui.charts.chart import Chart, Mark
from gui.queries.scope import Row
from gui.wording import shortened

_LABEL_WIDTH = 150


class HeatMap(Chart):
    """A click emits the rows of a place and a topic."""

    def __init__(self) -> None:
        super().__init__("Heat map of places and topics")
        self._topics: list[Row] = []
        self.view.invertY()
        self.bottom.setTicks([[]])
        self.bottom.setHeight(_LABEL_WIDTH * 0.8)
        self.setMinimumHeight(370)

    def present(self, places: list[Row], topics: list[Row], shares: np.ndarray) -> None:
        self._topics = topics
        if not shares.size:
            self.decline("There are no topics to show.")
            return
        self.begin()
        colours = theme.current()
        sides = {"positive": colours.good, "negative": colours.bad}
        full = np.array([pg.mkColor(sides[topic["side"]]).getRgb() for topic in topics])
        blank = np.array(pg.mkColor(colours.page).getRgb())
        depth = np.zeros((*shares.shape, 1))
        for side in {topic["side"] for topic in topics}:
            own = np.array([topic["side"] == side for topic in topics])
            depth[:, own, 0] = (shares[:, own] / (np.percentile(shares[:, own], 98) or 1)).clip(
                0, 1
            )
        pixels = (blank + depth * (full - blank)).astype(np.uint8)
        self.draw(pg.ImageItem(pixels, axisOrder="row-major", levels=(0, 255)))
        names = [
            (y + 0.5, f"{each['rank']}. {shortened(each['name'], 26)}")
            for y, each in enumerate(places)
        ]
        self.left.setTicks([names])
        self.name_series([("Praise", colours.good), ("Complaint", colours.bad)])
        marks = [
            Mark(
                x + 0.5,
                y + 0.5,
                f"{place['name']}\n{topic['label']}: {shares[y, x]:.0%} of its "
                + ("praise" if topic["side"] == "positive" else "complaints"),
                (place, topic),
            )
            for y, place in enumerate(places)
            for x, topic in enumerate(topics)
        ]
        self.table = {
            "Place": [mark.target[0]["name"] for mark in marks],
            "Side": [mark.target[1]["side"] for mark in marks],
            "Topic": [mark.target[1]["label"] for mark in marks],
            "Share": shares.ravel().tolist(),
        }
        self.finish(marks, (0, len(topics)), (0, len(places)))

    def drawForeground(self, painter: QPainter, _: QRectF) -> None:
        """The topics' names, aslant."""
        frame = self.view.sceneBoundingRect()
        painter.setFont(self.font())
        painter.setPen(QColor(theme.current().muted))
        for mark, topic in zip(self.marks, self._topics, strict=False):
            if frame.left() <= (x := self.position_of(mark).x()) <= frame.right():
                painter.save()
                painter.translate(x, frame.bottom() + 8)
                painter.rotate(-42)
                name = self.fontMetrics().elidedText(
                    topic["label"], Qt.TextElideMode.ElideRight, _LABEL_WIDTH
                )
                painter.drawText(
                    QRectF(-_LABEL_WIDTH, -10, _LABEL_WIDTH, 20), Qt.AlignmentFlag.AlignRight, name
                )
                painter.restore()
