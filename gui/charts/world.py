"""The map's ground: Natural Earth's country outlines, in the Mercator projection."""

from functools import cache
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPolygonF

from gui import theme

CREDIT = "Outlines: Natural Earth"
OUTLINES = Path(__file__).parents[1] / "assets" / "outlines.npz"
STEPS_PER_DEGREE = 500
# Across fewer degrees than this, the outlines are too coarse to tell land from sea.
_NARROWEST_VIEW = 0.3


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
    with np.load(OUTLINES, allow_pickle=False) as stored:
        corners = project(stored["moves"].cumsum(axis=0) / STEPS_PER_DEGREE)
        starts = stored["lengths"].cumsum() - stored["lengths"]
    bounds = [extreme.reduceat(corners, starts) for extreme in (np.minimum, np.maximum)]
    return np.split(corners, starts[1:]), np.hstack(bounds)


def _shapes(view: QRectF, pixel: float) -> list[QPolygonF]:
    """The outlines in view, cut to it, and no finer than the pixels can show."""
    rings, bounds = outlines()
    margin = 4 * pixel
    low = np.array([view.left(), view.top()]) - margin
    high = np.array([view.right(), view.bottom()]) + margin
    visible = ((bounds[:, :2] < high) & (bounds[:, 2:] > low)).all(axis=1)
    visible &= (bounds[:, 2:] - bounds[:, :2]).max(axis=1) > margin
    shapes = []
    for index in np.flatnonzero(visible):
        ring = rings[index]
        ring = ring[:: min(1 + int(pixel / 0.012), 1 + len(ring) // 12)]
        if (bounds[index, :2] < low).any() or (bounds[index, 2:] > high).any():
            ring = ring.clip(low, high)
            ring = ring[np.r_[True, (ring[1:] != ring[:-1]).any(axis=1)]]
            # A corner in a straight run along the view's edge is not needed.
            straight = (ring[:-2] == ring[1:-1]) & (ring[1:-1] == ring[2:])
            ring = np.delete(ring, 1 + np.flatnonzero(straight.any(axis=1)), axis=0)
        shapes.append(polygon(ring))
    return shapes


class Land(pg.GraphicsObject):
    def __init__(self) -> None:
        super().__init__()
        self.setCacheMode(self.CacheMode.DeviceCoordinateCache)

    def boundingRect(self) -> QRectF:
        return QRectF(-200, -180, 400, 360)

    def paint(self, painter: QPainter, *_: object) -> None:
        view, pixel, colours = self.viewRect(), self.pixelWidth(), theme.current()
        if view is None or not pixel:
            return
        if view.width() < _NARROWEST_VIEW:
            painter.fillRect(view, pg.mkColor(colours.land))
            return
        shapes = _shapes(view.normalized(), pixel)
        # Smoothing the fill takes many times longer than smoothing its edge, and shows no more.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(pg.mkPen(None))
        painter.setBrush(pg.mkBrush(colours.land))
        for shape in shapes:
            painter.drawPolygon(shape)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pg.mkPen(theme.faded(colours.muted, 0.45), width=0))
        for shape in shapes:
            painter.drawPolyline(shape)
