"""Any figures as lines, points or bars: evaluations, and the results of queries."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import numpy as np
import pyqtgraph as pg

from gui import theme
from gui.charts.chart import Chart, Mark
from gui.wording import as_html, number_text, shortened

_MOST_BARS = 25
Points = Sequence[tuple[Any, Any]]


def _is_drawable(value: Any) -> bool:
    return value is not None and (not isinstance(value, float) or math.isfinite(value))


def _padded(values: Sequence[float]) -> tuple[float, float]:
    margin = 0.05 * (max(values) - min(values)) or 0.5
    return min(values) - margin, max(values) + margin


class CurveChart(Chart):
    """Numbers and dates along x give lines or points, and anything else gives bars."""

    def present(
        self, series: Mapping[str, Points], x_name: str, y_name: str, otherwise: str = ""
    ) -> None:
        kept = {
            name: drawable
            for name, points in series.items()
            if (drawable := [point for point in points if all(map(_is_drawable, point))])
        }
        if not kept:
            self.decline(otherwise)
            return
        first = next(iter(kept.values()))[0][0]
        self.bottom.dated = isinstance(first, date)
        self.begin()
        colours = theme.current().series
        lines = [(name, colours[index % len(colours)]) for index, name in enumerate(kept)]
        if isinstance(first, int | float | date):
            marks, names = self._draw_lines(kept, lines), (x_name, y_name)
            x, y = _padded([mark.x for mark in marks]), _padded([mark.y for mark in marks])
        else:
            cut = len({at for points in kept.values() for at, _ in points}) > _MOST_BARS
            names = (f"{y_name} (the first {_MOST_BARS})" if cut else y_name, "")
            marks = self._draw_bars(kept, lines)
            x, y = _padded([0, *(mark.x for mark in marks)]), (min(m.y for m in marks) - 0.6, 0.6)
        for axis, name in zip((self.bottom, self.left), names, strict=True):
            axis.setLabel(name and as_html(name), color=theme.current().muted)
        self.name_series(lines if len(lines) > 1 else [])
        self.table = {
            "Series": [name for name, points in kept.items() for _ in points],
            f"x: {x_name}": [point[0] for points in kept.values() for point in points],
            f"y: {y_name}": [point[1] for points in kept.values() for point in points],
        }
        self.finish(marks, x, y)

    def _draw_lines(self, series: Mapping[str, Points], lines: list[tuple[str, str]]) -> list[Mark]:
        self.left.setTicks(None)
        marks = []
        for name, colour in lines:
            points = series[name]
            x = np.array(
                [at.toordinal() if isinstance(at, date) else at for at, _ in points], float
            )
            y = np.array([value for _, value in points], float)
            steps = np.diff(x)
            joined = (steps >= 0).all() or (steps <= 0).all()
            if joined:
                pen = self.line_pen(colour, 2 if len(x) < 300 else 1)
                self.draw(pg.PlotCurveItem(x, y, pen=pen))
            if not joined or len(x) < 40:
                self.draw(pg.ScatterPlotItem(x, y, size=6, pen=None, brush=colour))
            marks += [
                Mark(x[n], y[n], f"{name}\n{number_text(at)}: {number_text(value)}")
                for n, (at, value) in enumerate(points)
            ]
        return marks

    def _draw_bars(self, series: Mapping[str, Points], lines: list[tuple[str, str]]) -> list[Mark]:
        every = dict.fromkeys(str(at) for points in series.values() for at, _ in points)
        heights = {name: -index for index, name in enumerate(list(every)[:_MOST_BARS])}
        ticks = [(height, shortened(name, 28)) for name, height in heights.items()]
        self.left.setTicks([ticks])
        self.setMinimumHeight(max(210, 50 + len(ticks) * self.fontMetrics().height()))
        marks, thickness = [], 0.7 / len(lines)
        for index, (name, colour) in enumerate(lines):
            shift = 0.35 - (index + 0.5) * thickness
            bars = [
                Mark(value, heights[str(at)] + shift, f"{at}\n{name}: {number_text(value)}")
                for at, value in series[name]
                if str(at) in heights
            ]
            widths, middles = [bar.x for bar in bars], [bar.y for bar in bars]
            self.draw(
                pg.BarGraphItem(
                    x0=0,
                    width=widths,
                    y=middles,
                    height=thickness,
                    brush=colour,
                    pen=pg.mkPen(None),
                )
            )
            marks += bars
        return marks
