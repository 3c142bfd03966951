"""What a place should fix first, and which of its aspects changed."""

from dataclasses import dataclass

from analysis.aspects.lexicon import OTHER, aspect_label
from db.workspace import Connection
from gui.queries.scope import Row, Scope, rows
from gui.queries.shares import ENOUGH, Change
from gui.queries.summary import Summary

_MOST = 6


@dataclass(frozen=True)
class Fixes:
    """Where too few reviews tell what a complaint costs, `rows` are the commonest complaints."""

    rows: list[Row]
    costed: bool
    best_rating: int

    @property
    def remark(self) -> str:
        if self.costed:
            return f"How much higher the rating out of {self.best_rating} would be without these"
        return "The commonest complaints. There are too few to tell what each costs you"

    def quoting(self, quotes: list[Row]) -> list[Row]:
        """The rows, each with a guest's complaint as its `quote`."""
        said = {q["aspect"]: q["quote"] for q in reversed(quotes) if q["polarity"] == "negative"}
        return [row | {"quote": said.get(row["aspect"])} for row in self.rows]


def fixes(connection: Connection, place_id: str, summary: Summary) -> Fixes:
    """After `summarise`. A complaint's cost comes from all reviews, and its rate from `seen`."""
    complained = {row["aspect"]: row for row in summary.aspects if row["complaints"]}
    complained.pop(OTHER, None)
    costed = rows(
        connection,
        f"""
        with rated as (
            select key, aspect, opinions.polarity
            from opinions join seen using (key) where rating_of_5 is not null
        ),
        rates as (
            select aspect, count(*) as heard, (select count(distinct key) from rated) as among
            from rated where polarity = 'negative' group by aspect
        )
        select
            aspect,
            columns('^rating_loss') * (heard / among) / (complaints / reviews) * $2
        from aspect_impacts join rates using (aspect)
        where place_id = $1 and among >= {4 * ENOUGH}
        order by loss_per_complaint * heard desc, aspect
        """,
        place_id,
        (summary.best_rating - 1) / 4,
    )
    costed = [row for row in costed if row["rating_loss"] >= 0.005 and row["aspect"] in complained]
    if not costed:
        commonest = sorted(complained.values(), key=lambda row: (-row["complaints"], row["praise"]))
        return Fixes(commonest[:_MOST], False, summary.best_rating)
    found = [
        complained[row["aspect"]]
        | {
            "gain": (row["rating_loss"], row["rating_loss"] / costed[0]["rating_loss"]),
            "range": _range(row["rating_loss_low"], row["rating_loss_high"]),
        }
        for row in costed[:_MOST]
    ]
    return Fixes(found, True, summary.best_rating)


def changes(connection: Connection, place_id: str, scope: Scope) -> list[Row]:
    """Those that touch the scope's dates, newest first. Of one seen twice, the clearer is kept."""
    found = rows(
        connection,
        f"""
        from aspect_changes
        where place_id = ?
            and coalesce(period_end >= ?::date, true) and coalesce(period_start <= ?::date, true)
        qualify row_number() over (
            partition by aspect, direction, year(period_end) order by p_value, against
        ) = 1
        order by period_end desc, p_value limit {_MOST}
        """,
        place_id,
        scope.since,
        scope.until,
    )
    for number, row in enumerate(found):
        now, before = row["positive_share"], row["positive_share_before"]
        row["id"], row["name"] = number, aspect_label(row["aspect"])
        start, end = row["period_start"], row["period_end"]
        months = (
            f"{start:%b}–{end:%b %Y}" if start.year == end.year else f"{start:%b %y}–{end:%b %y}"
        )
        row["when"] = (
            f"{months} vs {'before' if row['against'] == 'previous period' else 'last year'}"
        )
        row["shares"] = f"{before:.0%} → {now:.0%}"
        row["change"] = Change(100 * (now - before), " pts", clear=True)
    return found


def _range(low: float, high: float) -> str:
    return f"up to {high:.2f}" if low < 0.005 else f"{low:.2f} to {high:.2f}"
