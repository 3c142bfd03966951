"""The figures of one place or of many together: headline, aspects and traveller types."""

from dataclasses import dataclass
from datetime import date, timedelta

from analysis.aspects.lexicon import aspect_label
from db.workspace import Connection
from gui.queries.scope import Row, Scope, between, gather_opinions, narrow, rows
from gui.queries.shares import ENOUGH, RATINGS, Change, Share, difference, mean_of, tally
from gui.queries.timeline import Period, rating_timeline, timelines
from gui.wording import TRAVELLERS, period


@dataclass(frozen=True)
class Comparison:
    """The two periods that a change compares, as SQL conditions and in words."""

    now: str = "false"
    before: str = "false"
    short: str = ""
    long: str = "There are no dated reviews to compare."


@dataclass(frozen=True)
class Summary:
    scope: Scope
    comparison: Comparison
    reviews: int
    undated: int
    unread: int
    """Reviews that the analysis has not reached yet."""
    answered: int
    share: Share
    share_change: Change | None
    best_rating: int
    """Ratings are out of 10 where all were given so, and otherwise out of 5."""
    rating: float | None
    rating_change: Change | None
    reviews_change: Change | None
    timeline: list[Period]
    rating_timeline: list[Period]
    aspects: list[Row]
    aspect_timelines: dict[str, list[Period]]
    travellers: list[Row]

    def most_telling_aspect(self) -> str:
        """Of those with a line to draw, one that is falling, or else a weak one."""
        falling = [
            row
            for row in self.aspects
            if row["change"] and row["change"].clear and row["change"].amount < 0
        ]
        weak = self.extremes()[1]
        for row in (*falling, *weak):
            periods = self.aspect_timelines.get(row["aspect"], [])
            if sum(period.estimate.value is not None for period in periods) > 2:
                return row["aspect"]
        return (weak or self.aspects)[0]["aspect"]

    def extremes(self, most: int = 3) -> tuple[list[Row], list[Row]]:
        """Strengths and weaknesses: the aspects most surely above and below the general run."""
        named = [row for row in self.aspects if row["aspect"] != "other"]
        named = [row for row in named if row["share"].value is not None]
        if not named:
            return [], []
        usual = sum(row["praise"] for row in named) / sum(row["share"].count for row in named)
        strong = [row for row in named if row["share"].value >= max(usual, 0.6)]
        weak = [row for row in named if row["share"].value < max(usual, 0.5)]
        strong.sort(key=lambda row: -row["share"].interval[0])
        weak.sort(key=lambda row: row["share"].interval[1])
        return strong[:most], weak[:most]


def summarise(connection: Connection, scope: Scope) -> Summary:
    narrow(connection, scope)
    gather_opinions(connection)
    compared = _comparison(connection, scope)
    [(best,)] = connection.execute(
        "select if(bool_and(rating_scale = 10), 10, 5) from ever where rating_of_5 is not null"
    ).fetchall()
    [whole] = rows(connection, _totals("seen"))
    [now] = rows(connection, _totals(f"ever where {compared.now}"))
    [before] = rows(connection, _totals(f"ever where {compared.before}"))
    by_aspect = timelines(connection, "heard", scope, chart="aspect")
    growth = None
    if before["reviews"] >= ENOUGH:
        growth = Change(100 * (now["reviews"] / before["reviews"] - 1), "%", clear=False)
    return Summary(
        scope=scope,
        comparison=compared,
        reviews=whole["reviews"],
        undated=whole["undated"],
        unread=whole["unread"],
        answered=whole["answered"],
        share=Share(*whole["share"]),
        share_change=difference(Share(*now["share"]), Share(*before["share"])),
        best_rating=best,
        rating=mean_of(whole["ratings"], best).value,
        rating_change=difference(mean_of(now["ratings"], best), mean_of(before["ratings"], best)),
        reviews_change=growth,
        timeline=timelines(connection, "ever", scope).get("", {}).get("", []),
        rating_timeline=rating_timeline(connection, best),
        aspects=_aspects(connection, scope, compared),
        aspect_timelines={aspect: lines[""] for aspect, lines in by_aspect.items()},
        travellers=_travellers(connection, best),
    )


def _totals(source: str) -> str:
    return f"""
        select
            count(*) as reviews,
            count(*) - count(review_date) as undated,
            count(*) - count(polarity) as unread,
            count(*) filter (answered) as answered,
            {tally()} as share,
            {RATINGS} as ratings
        from {source}
    """


def _comparison(connection: Connection, scope: Scope) -> Comparison:
    """The chosen dates against as many days before them, or else the latest twelve months."""
    [(latest,)] = connection.execute("select max(review_date) from seen").fetchall()
    if latest is None:
        return Comparison()
    until: date = scope.until or latest
    since = scope.since or until - timedelta(days=364)
    earlier = (since - (until - since) - timedelta(days=1), since - timedelta(days=1))
    return Comparison(
        between(since, until),
        between(*earlier),
        "on the period before" if scope.since else "in the latest year",
        f"A change compares {period(since, until)} with {period(*earlier)}. "
        "It is grey where it could be chance.",
    )


def _aspects(connection: Connection, scope: Scope, compared: Comparison) -> list[Row]:
    found = connection.execute(f"""
        select
            aspect, {tally(between(scope.since, scope.until))} as counts,
            {tally(compared.now)}, {tally(compared.before)}
        from heard group by aspect
        having list_sum(counts) > 0
        order by aspect = 'other', list_sum(counts) desc, aspect
    """).fetchall()
    return [
        {
            "aspect": aspect,
            "name": aspect_label(aspect),
            "share": Share(*counts),
            "praise": counts[0],
            "complaints": counts[1],
            "change": difference(Share(*now), Share(*before)),
        }
        for aspect, counts, now, before in found
    ]


def _travellers(connection: Connection, best: int) -> list[Row]:
    found = rows(
        connection,
        f"select traveller, count(*) as reviews, {tally()} as share, {RATINGS} as ratings"
        " from seen where traveller is not null group by all order by reviews desc, traveller",
    )
    return [
        row
        | {
            "name": TRAVELLERS[row["traveller"]],
            "share": Share(*row["share"]),
            "rating": mean_of(row["ratings"], best).value,
        }
        for row in found
    ]
