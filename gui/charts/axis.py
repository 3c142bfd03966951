"""An axis of numbers or of dates."""

from datetime import date

import pyqtgraph as pg

_LABEL_PIXELS = 80


class Axis(pg.AxisItem):
    """With `dated`, its values are day ordinals, which need no time zone and reach before 1970."""

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self.dated = False
        # Once the axis has a label, this call would itself multiply small values by 1,000.
        self.enableAutoSIPrefix(False)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[int]]]:
        if not self.dated:
            return super().tickValues(low, high, size)
        first, last = (int(min(max(1, day), date.max.toordinal())) for day in (low, high))
        wanted = (last - first) / max(1, size / _LABEL_PIXELS)
        if wanted < 14:
            step = 7 if wanted < 7 else 14
            return [(step, [day for day in range(first, last + 1) if day % step == 1])]
        months = next((n for n in (1, 2, 3, 6, 12, 24, 60, 120) if 30.4 * n >= wanted), 6000)
        years = range(date.fromordinal(first).year, date.fromordinal(last).year + 1)
        starts = (
            date(year, month + 1, 1).toordinal()
            for year in years
            for month in range(12)
            if (12 * year + month) % months == 0
        )
        return [(30.4 * months, [day for day in starts if first <= day <= last])]

    def tickStrings(self, values: list[int], scale: float, spacing: float) -> list[str]:
        if not self.dated:
            return super().tickStrings(values, scale, spacing)
        form = "%d %b" if spacing < 30 else "%b %Y" if spacing < 360 else "%Y"
        return [date.fromordinal(int(value)).strftime(form) for value in values]
