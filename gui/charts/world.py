"""The map's ground: Natural Earth's country outlines, in the Mercator projection."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPolygonF

from gui import theme

CREDIT = "Outlines: Natural Earth"
_OUTLINES = Path(__file__).parents[1] / "assets" / "countries-50m.json"
# Across fewer degrees than this, the outlines are too coarse to tell land from sea.
_NARROWEST_VIEW = 1.2


def project(degrees: np.ndarray) -> np.ndarray:
    """Longitudes and latitudes of shape (n, 2), as map units that equal degrees at the equator."""
    latitudes = np.radians(degrees[:, 1].clip(-85, 85))
    return np.column_stack([degrees[:, 0], np.degrees(np.arcsinh(np.tan(latitudes)))])


def polygon(corners: np.ndarray) -> QPolygonF:
    result = pg.functions.create_qpolygonf(len(corners))
    pg.functions.ndarray_from_qpolygonf(result)[:] = corners
    return result


@cache
def outlines() -> tuple[list[np.ndarray], np.ndarray]:
    """The projected outlines, and their bounds of shape (outlines, 4)."""
    topology = json.loads(_OUTLINES.read_bytes())
    scale, offset = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + offset for arc in topology["arcs"]]
    rings = []
    for country in topology["objects"]["countries"]["geometries"]:
        for shape in country["arcs"] if country["type"] == "MultiPolygon" else [country["arcs"]]:
            ring = np.concatenate([arcs[n] if n >= 0 else arcs[~n][::-1] for n in shape[0]])
            if ring[:, 1].max() > -60:
                ring[:, 0] = np.unwrap(ring[:, 0], period=360)
                ring[:, 0] -= 360 * np.round(ring[:, 0].mean() / 360)
                rings.append(project(ring))
    return rings, np.array([[*ring.min(axis=0), *ring.max(axis=0)] for ring in rings])


class Land(pg.GraphicsObject):
    """Paints only the outlines in view, and no finer than the pixels can show."""

    def boundingRect(self) -> QRectF:
        return QRectF(-200, -180, 400, 360)

    def paint(self, painter: QPainter, *_: object) -> None:
        view, pixel, colours = self.viewRect(), self.pixelWidth(), theme.current()
        if view is None or not pixel:
            return
        if view.width() < _NARROWEST_VIEW:
            painter.fillRect(view, pg.mkColor(colours.land))
            return
        rings, bounds = outlines()
        left, low, right, high = bounds.T
        visible = (left < view.right()) & (right > view.left())
        visible &= (low < view.bottom()) & (high > view.top())
        visible &= np.maximum(right - left, high - low) > 3 * pixel
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pg.mkPen(theme.faded(colours.muted, 0.45), width=0))
        painter.setBrush(pg.mkBrush(colours.land))
        for index in np.flatnonzero(visible):
            ring = rings[index]
            step = min(1 + int(pixel / 0.04), 1 + len(ring) // 12)
            painter.drawPolygon(polygon(ring[::step]))
