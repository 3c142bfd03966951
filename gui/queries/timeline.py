"""Opinions over time, in periods that are long enough to say something."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from db.workspace import Connection
from gui.queries.scope import Scope, between
from gui.queries.shares import ENOUGH, RATINGS, Mean, Share, mean_of
from gui.wording import day

_DAYS = {"week": 7, "month": 30, "quarter": 91, "year": 365}
_MOST_PERIODS = 48
_EXTENT = "max(review_date) - min(review_date), count(distinct date_trunc('month', review_date))"


@dataclass(frozen=True)
class Period:
    unit: str
    start: date
    end: date
    estimate: Share | Mean
    count: int
    """Its reviews or mentions, with those that hold no opinion."""

    @property
    def name(self) -> str:
        match self.unit:
            case "week":
                return f"Week of {day(self.start)}"
            case "month":
                return f"{self.start:%B %Y}"
            case "quarter":
                return f"{self.start:%b} to {self.end:%b %Y}"
        return str(self.start.year)


Series = dict[str, list[Period]]
"""The lines of one chart, by name."""


def is_drawable(periods: list[Period]) -> bool:
    return any(period.estimate.value is not None for period in periods)


def timelines(
    connection: Connection, table: str, scope: Scope, *, chart: str = "''", line: str = "''"
) -> dict[str, Series]:
    """A chart for each value of the column `chart`, with a line for each value of `line`."""
    connection.execute(f"""
        create or replace temp table dated as
        select {chart} as chart, {line} as line, review_date, polarity, count(*) as n
        from {table}
        where review_date is not null and {between(scope.since, scope.until)}
        group by all
    """)
    wishes = defaultdict(list)
    # Lines that cross each other need steadier points than a line alone.
    needed = ENOUGH * (3 if line == "''" else 8)
    for key, *size in connection.execute(f"""
        select
            chart, coalesce(sum(n) filter (polarity != 'neutral'), sum(n)), {_EXTENT}
        from dated group by chart, line
    """).fetchall():
        wishes[key].append(_unit(needed, *size))
    # The lines of a chart share the period that suits the middle one.
    spans = connection.execute(
        "select chart, max(review_date) - min(review_date) from dated group by 1"
    )
    units = {}
    for key, span in spans.fetchall():
        middle = sorted(wishes[key], key=_DAYS.__getitem__)[len(wishes[key]) // 2]
        legible = next((unit for unit in _DAYS if span / _DAYS[unit] <= _MOST_PERIODS), "year")
        units[key] = max(middle, legible, key=_DAYS.__getitem__)
    charts: dict[str, Series] = {key: {} for key in units}
    for unit in set(units.values()):
        for key, name, start, end, positive, negative, count in connection.execute(
            f"""
            select
                chart, line, {_bounds(unit)},
                sum(n * (polarity = 'positive')::int), sum(n * (polarity = 'negative')::int), sum(n)
            from dated where list_contains(?, chart) group by 1, 2, 3 order by line, start
            """,
            [[key for key in units if units[key] == unit]],
        ).fetchall():
            share = Share(positive or 0, negative or 0)
            period = Period(unit, start, end, share, count)
            charts[key].setdefault(name, []).append(period)
    return charts


def rating_timeline(connection: Connection, best: int) -> list[Period]:
    """The mean rating of the reviews in `seen`, period by period."""
    rated = "from seen where review_date is not null and rating_of_5 is not null"
    [(count, *extent)] = connection.execute(f"select count(*), {_EXTENT} {rated}").fetchall()
    if not count:
        return []
    unit = _unit(3 * ENOUGH, count, *extent)
    found = connection.execute(
        f"select {_bounds(unit)}, {RATINGS}, count(*) {rated} group by 1 order by start"
    ).fetchall()
    return [
        Period(unit, start, end, mean_of(sums, best), count) for start, end, sums, count in found
    ]


def _bounds(unit: str) -> str:
    """SQL for the first and last day of a review's period."""
    return (
        f"date_trunc('{unit}', review_date)::date as start, (start + interval 1 {unit})::date - 1"
    )


def _unit(needed: int, count: int, span: int, active_months: int) -> str:
    """The shortest period that typically holds enough reviews, and keeps the chart legible."""
    active_days = min(span + 1, 30 * active_months)
    for unit, days in _DAYS.items():
        # Where there is little to go on, a few rough points say more than a single one.
        wanted = needed if span > 12 * days else ENOUGH if span > 3 * days else 0
        if span / days <= _MOST_PERIODS and count * days / active_days >= wanted:
            return unit
    return "year"
