"""Opinions over time, in periods that are long enough to say something."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

from db.workspace import Connection
from gui.queries.scope import Scope, between
from gui.queries.shares import ENOUGH, Share, tally
from gui.wording import day

_DAYS = {"week": 7, "month": 30, "quarter": 91, "year": 365}
_MOST_PERIODS = 60


@dataclass(frozen=True)
class Period:
    unit: str
    start: date
    end: date
    share: Share
    count: int
    """Its reviews or mentions, with those that hold no opinion."""

    @property
    def name(self) -> str:
        return {
            "week": f"Week of {day(self.start)}",
            "month": f"{self.start:%B %Y}",
            "quarter": f"{self.start:%b} to {self.end:%b %Y}",
            "year": str(self.start.year),
        }[self.unit]


def timelines(
    connection: Connection, table: str, scope: Scope, by: str = "''", *, alike: bool = True
) -> dict[str, list[Period]]:
    """A series for each value of the column `by`. With `alike`, all have the same periods."""
    dated = f"{table} where review_date is not null and {between(scope.since, scope.until)}"
    sizes = connection.execute(
        f"select {by}, count(*), max(review_date) - min(review_date),"
        f" count(distinct date_trunc('month', review_date)) from {dated} group by all"
    ).fetchall()
    units = {key: _unit(*size) for key, *size in sizes}
    if alike and units:
        ordered = sorted(units.values(), key=_DAYS.__getitem__)
        units = dict.fromkeys(units, ordered[len(ordered) // 2])
    series = defaultdict(list)
    for unit in set(units.values()):
        for key, start, following, counts, count in connection.execute(f"""
            select
                {by}, date_trunc('{unit}', review_date)::date as start,
                (start + interval 1 {unit})::date, {tally()}, count(*)
            from {dated} group by 1, 2 order by start
        """).fetchall():
            if units[key] == unit:
                end = following - timedelta(days=1)
                series[key].append(Period(unit, start, end, Share(*counts), count))
    return dict(series)


def _unit(count: int, span: int, active_months: int) -> str:
    """The shortest period that typically holds enough reviews, and keeps the chart legible."""
    active_days = min(span + 1, 30 * active_months)
    for unit, days in _DAYS.items():
        # Where there is little to go on, a few rough points say more than a single one.
        wanted = 2 * ENOUGH if span > 3 * days else 0
        if span / days <= _MOST_PERIODS and count * days / active_days >= wanted:
            return unit
    return "year"
