"""The list of places, and what the workspace holds as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from db.errors import GuestlensError
from db.workspace import Connection
from gui.queries.scope import Row, Scope, in_memory, narrow, rows
from gui.queries.shares import ENOUGH, RATINGS, Share, mean_of, tally
from gui.wording import capitalised, joined, source_name, without_commands

_TREND_POINTS = 8
_FACTS = """
    place_id, name, kind, city, region, country, postal_code, stars, price_band, cuisines, source,
    latitude, longitude, rank, has_enough_reviews
"""
_RANKS = """
    select place_id, if(has_enough_reviews, rank, null) as rank, has_enough_reviews
    from place_rankings
"""


@dataclass(frozen=True)
class Contents:
    """What there is to choose from."""

    kinds: dict[str, int] = field(default_factory=dict)
    sources: Sequence[str] = ()
    languages: Sequence[str] = ()
    travellers: Sequence[str] = ()
    years: Sequence[int] = ()
    aspects: Sequence[str] = ()
    step_notes: Sequence[tuple[str, str]] = ()
    reviews: int = 0
    only_place: str | None = None

    @property
    def caveats(self) -> list[str]:
        """The notes that bear on every share, such as a language that could not be read."""
        return self.notes("cleaning", "sentiment")

    def notes(self, *steps: str) -> list[str]:
        """What these steps of the analysis had to say or, with none named, all of them."""
        return [
            without_commands(note) for step, note in self.step_notes if step in steps or not steps
        ]


@in_memory
def contents(connection: Connection) -> Contents:
    def column(sql: str) -> list:
        return [value for (value,) in connection.execute(sql).fetchall() if value is not None]

    return Contents(
        kinds=dict(
            connection.execute(
                "select kind, count(*) from places group by 1 order by 2 desc, 1"
            ).fetchall()
        ),
        sources=column("select distinct source from listings order by 1"),
        languages=column("select language from facts group by 1 order by count() desc"),
        travellers=column("select distinct traveller from facts order by 1"),
        years=column("select distinct year(review_date) from facts order by 1 desc"),
        reviews=column("select count(*) from facts")[0],
        aspects=column("from mentioned order by 1"),
        only_place=next(iter(column("select min(place_id) from places having count() = 1")), None),
        step_notes=connection.execute("select step, note from analysis_notes").fetchall(),
    )


@in_memory
def list_places(connection: Connection, scope: Scope, *, trends: bool = False) -> list[Row]:
    """The scope's places, with the figures of their reviews within it."""
    narrow(connection, scope)
    found = rows(
        connection,
        f"""
        with figures as (
            select
                place_id, count(*) as reviews, count(review_date) as dated, {tally()} as share,
                {RATINGS} as ratings
            from seen group by place_id
        )
        select
            {_FACTS}, ratings, share,
            coalesce(columns('^(reviews|dated)$'), 0)
        from places
        left join figures using (place_id)
        left join ({_RANKS}) using (place_id)
        where coalesce(kind = ?, true)
            and place_id in (select place_id from listings where coalesce(source = ?, true))
            and coalesce(list_contains(?, place_id), true)
        order by rank, reviews desc, name, place_id
        """,
        scope.kind,
        scope.source,
        scope.place_ids and list(scope.place_ids),
    )
    lines = _trends(connection) if trends else {}
    for row in found:
        row["share"] = Share(*row["share"] or ())
        row["ratings"] = mean_of(row["ratings"])
        row["rating"] = row["ratings"].value
        row["trend"] = lines.get(row["place_id"])
    return found


def place_facts(connection: Connection, place_id: str) -> Row:
    found = rows(
        connection,
        f"""
        select
            {_FACTS},
            (select count(*) from place_rankings where kind = places.kind) as ranked,
            (select list(source order by source) from listings where place_id = $1) as sources
        from places
        left join ({_RANKS}) using (place_id)
        where place_id = $1
        """,
        place_id,
    )
    if not found:
        raise GuestlensError("This place is no longer in the workspace. Choose another.")
    return found[0]


def class_name(stars: float | None) -> str | None:
    return f"{stars:g}-star" if stars else None


def describe(place: Row) -> str:
    return joined(
        capitalised(f"{class_name(place['stars']) or ''} {place['kind']}".strip()),
        ", ".join(place["cuisines"] or ()),
        place["price_band"],
        place["city"],
        " and ".join(map(source_name, dict.fromkeys(place["sources"]))),
    )


def _trends(connection: Connection) -> dict[str, list[float]]:
    """Each place's positive share in equal runs of its dated opinions, oldest first."""
    found = connection.execute(f"""
        with ordered as (
            select
                place_id, polarity = 'positive' as positive,
                count(*) over (partition by place_id) as total,
                rank() over (partition by place_id order by review_date) - 1 as earlier
            from seen
            where review_date is not null and polarity != 'neutral'
        ),
        runs as (
            select
                place_id, avg(positive::int) as share,
                earlier * least({_TREND_POINTS}, total // {2 * ENOUGH}) // total as run
            from ordered group by place_id, run
        )
        select place_id, list(share order by run) from runs group by place_id having count(*) > 1
    """).fetchall()
    return dict(found)
