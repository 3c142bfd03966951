"""A share or the mean rating over time: one series with its uncertainty and volume, or several."""

import math
from itertools import pairwise

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from gui import theme
from gui.charts.chart import Chart, Mark
from gui.queries.shares import Mean
from gui.queries.timeline import Period, Series, is_drawable
from gui.widgets.cells import in_words


def _middle(period: Period) -> float:
    return (period.start.toordinal() + period.end.toordinal() + 1) / 2


def _ticks(shares: list[float], *, to_the_top: bool) -> list[float]:
    """Round shares that span these, over a range wide enough that no wobble looks like a fall."""
    low, high = min(shares, default=0), max(shares, default=1)
    low, high = (min(low, 0.7), 1) if to_the_top else (0, max(high, 0.04))
    step = next(step for step in (0.01, 0.02, 0.05, 0.1, 0.2) if (high - low) / step <= 5)
    return [
        step * n for n in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
    ]


def _rating_ticks(ratings: list[float], best: int) -> list[float]:
    low = min([*ratings, 0.7 * best])
    step = best / 10 if low >= best / 2 else best / 5
    return list(np.arange(low // step * step, best + 0.01, step))


class TimeChart(Chart):
    """A click emits the series' name and the period."""

    def __init__(self, name: str, counted: str = "opinion", measured: str = "positive") -> None:
        super().__init__(name)
        self.bottom.dated = True
        # One item for the points of all the lines, since each takes long to make and to paint.
        self._dots = pg.ScatterPlotItem(size=6, pen=None)
        self._dots.setZValue(10)
        self._counted, self._measured = counted, measured
        self.view.setMouseEnabled(y=False)
        self.left.setWidth(42)

    def present(self, series: Series, otherwise: str, *, named: bool = False) -> None:
        """Draw the series, or say `otherwise` if they are empty. `named` ones get a legend."""
        periods = [period for each in series.values() for period in each]
        if not periods:
            self.decline(otherwise)
            return
        self.begin()
        alone, colours = not named, theme.current().series
        sure = [period.estimate for period in periods if period.estimate.value is not None]
        heights = [
            each for share in sure for each in (share.interval if alone else [share.value or 0])
        ]
        best = first.best if isinstance(first := periods[0].estimate, Mean) else None
        ticks = (
            _rating_ticks(heights, best)
            if best
            else _ticks(heights, to_the_top=self._measured == "positive")
        )
        floor, top = ticks[0], ticks[-1]
        rules = ticks if sure else []
        self.left.setTicks([[(y, f"{y:.1f}" if best else f"{y:.0%}") for y in rules]])
        bottom = floor - (top - floor) * (0.24 if alone else 0.04)
        lines = [(name, colours[index % len(colours)]) for index, name in enumerate(series)]
        self._dots.clear()
        self.draw(self._dots)
        marks = []
        for name, colour in lines:
            self._draw_line(series[name], colour, band=alone)
            marks += [
                self._mark(name, period, bottom, alone)
                for period in series[name]
                if alone or period.estimate.value is not None
            ]
        if alone:
            self._draw_volume(periods, bottom, 0.8 * (floor - bottom))
        if not sure:
            few = f"Too few {self._counted}s in any {periods[0].unit} to say."
            judged = any(period.estimate.count for period in periods)
            self.message.setText(few if judged else "No opinions have been read in these yet.")
            self.message.show()
        self.name_series([line for line in lines if is_drawable(series[line[0]]) and named])
        self.table = tabulate(series)
        x = (
            min(period.start for period in periods).toordinal() - 2,
            max(period.end for period in periods).toordinal() + 3,
        )
        pen = self.line_pen(theme.faded(theme.current().line, 0.7), 1)
        grid = pg.PlotCurveItem(
            np.tile(x, len(rules)), np.repeat(rules, 2), connect="pairs", pen=pen
        )
        grid.setZValue(-10)
        self.draw(grid)
        y = (bottom, top + 0.06 * (top - floor))
        self.view.setLimits(xMin=x[0], xMax=x[1], minXRange=7)
        self.view.setLimits(yMin=y[0], yMax=y[1], minYRange=y[1] - y[0])
        self.finish(marks, x, y)

    def distances(self, offsets: np.ndarray) -> np.ndarray:
        """The date matters most, so that anywhere above or below a point means it."""
        return np.hypot(offsets[:, 0], offsets[:, 1] / 10)

    def _mark(self, name: str, period: Period, bottom: float, alone: bool) -> Mark:
        heading = period.name if alone else f"{name}, {period.name}"
        tip = f"{heading}\n{in_words(period.estimate, self._counted, self._measured)}"
        height = bottom if period.estimate.value is None else period.estimate.value
        return Mark(_middle(period), height, tip, (name, period))

    def _draw_line(self, periods: list[Period], colour: str, *, band: bool) -> None:
        sure = [period for period in periods if period.estimate.value is not None]
        if not sure:
            return
        x, y = np.array([(_middle(period), period.estimate.value) for period in sure]).T
        if band:
            low, high = np.array([period.estimate.interval for period in sure]).T
            if len(sure) == 1:
                wide = self.line_pen(theme.faded(colour, 0.2), 8)
                self.draw(pg.PlotCurveItem([x[0], x[0]], [low[0], high[0]], pen=wide))
            edges = (pg.PlotCurveItem(x, low), pg.PlotCurveItem(x, high))
            self.draw(pg.FillBetweenItem(*edges, brush=theme.faded(colour, 0.16)))
        # A dotted line bridges the periods that have too few opinions.
        adjacent = [(later.start - earlier.end).days == 1 for earlier, later in pairwise(sure)]
        if not all(adjacent):
            dotted = self.line_pen(colour, 1)
            dotted.setStyle(Qt.PenStyle.DotLine)
            self.draw(pg.PlotCurveItem(x, y, pen=dotted))
        joins = np.array([*adjacent, False])
        self.draw(pg.PlotCurveItem(x, y, pen=self.line_pen(colour), connect=joins))
        self._dots.addPoints(x, y, brush=colour)

    def _draw_volume(self, periods: list[Period], bottom: float, tallest: float) -> None:
        counts = np.array([period.count for period in periods])
        bars = pg.BarGraphItem(
            x=[_middle(period) for period in periods],
            width=[0.7 * ((period.end - period.start).days + 1) for period in periods],
            y0=bottom,
            height=tallest * counts / counts.max(),
            pen=pg.mkPen(None),
            brush=theme.faded(theme.current().muted, 0.3),
        )
        self.draw(bars)


def tabulate(series: Series) -> dict[str, list]:
    pairs = [(name, period) for name, periods in series.items() for period in periods]
    estimates = [period.estimate for _, period in pairs]
    ranges = [(None, None) if each.value is None else each.interval for each in estimates]
    return {
        "Series": [name for name, _ in pairs],
        "From": [period.start for _, period in pairs],
        "To": [period.end for _, period in pairs],
        "Based on": [period.estimate.count for _, period in pairs],
        "Value": [period.estimate.value for _, period in pairs],
        "Likely from": [low for low, _ in ranges],
        "Likely to": [high for _, high in ranges],
    }
