"""Sets of competitors, and a place's figures against theirs."""

from dataclasses import dataclass

from analysis.aspects.lexicon import aspect_label
from db.workspace import Connection
from etl.competitor_sets import saved_sets
from gui.queries.places import list_places, place_facts
from gui.queries.scope import Row, Scope, between, gather_opinions, in_memory, rows
from gui.queries.shares import Share, difference, tally
from gui.queries.timeline import Series, timelines

OVERALL = ""
_SUGGESTED, _MANY = 5, 30


@dataclass(frozen=True)
class Contest:
    """`set_name` is None where the rivals are only suggested."""

    facts: Row
    sets: list[str]
    set_name: str | None
    rival_ids: list[str]
    places: list[Row]
    """The place and then its rivals, as far as they are on the source that the filters name."""
    aspects: list[Row]
    timelines: dict[str, Series]
    """By aspect, the periods of `own` and of the `rivals` together."""


@in_memory
def candidates(connection: Connection) -> list[Row]:
    """Every place, those with the most reviews first."""
    return rows(
        connection,
        """
        select place_id, name, kind, city, coalesce(reviews, 0) as reviews
        from places
        left join (select place_id, count(*) as reviews from facts group by 1) using (place_id)
        order by reviews desc, name, place_id
        """,
    )


@in_memory
def compare(
    connection: Connection, scope: Scope, place_id: str | None, set_name: str | None
) -> Contest:
    """With a `set_name` that is none of the sets, the first set that holds the place is used.

    An empty name asks for the suggestion. If `place_id` is none of the places, as after its
    deletion, the largest is compared.
    """
    if not place_id or not rows(connection, "from places where place_id = ?", place_id):
        place_id = str(candidates(connection)[0]["place_id"])
    facts, sets = place_facts(connection, place_id), saved_sets(connection)
    if set_name != "" and set_name not in sets:
        set_name = next((name for name, members in sets.items() if place_id in members), None)
    members = sets[set_name] if set_name else _suggest(connection, place_id)
    scope = scope.at("", place_id, *members)
    places = list_places(connection, scope, trends=True)
    places.sort(key=lambda place: place["place_id"] != place_id)
    gather_opinions(connection)
    connection.execute(
        """
        create temp table said as
        select *, if(place_id = ?, 'own', 'rivals') as side
        from (from heard union all by name select '' as aspect, * from ever)
        """,
        [place_id],
    )
    series = timelines(connection, "said", scope, chart="aspect", line="side")
    aspects = _aspects(connection, scope, place_id)
    rival_ids = [each for each in members if each != place_id]
    return Contest(facts, list(sets), set_name or None, rival_ids, places, aspects, series)


def _suggest(connection: Connection, place_id: str) -> list[str]:
    """Well-reviewed places of the same kind, if possible of the same city, years and class."""
    found = connection.execute(
        f"""
        with sized as (
            from places join (
                select place_id, count(*) as reviews, year(max(review_date)) as latest
                from facts group by place_id
            ) using (place_id)
        )
        select other.place_id
        from sized as own
        join sized as other on other.kind = own.kind and other.place_id != own.place_id
        where own.place_id = $1 and other.place_id not in (
            select if(place_id = $1, other_place_id, place_id)
            from doubles where $1 in (place_id, other_place_id)
        )
        qualify coalesce(other.city = own.city, false)
            or count(*) filter (other.city = own.city) over () = 0
        order by
            other.reviews < 20, abs(other.latest - own.latest) // 2, abs(other.stars - own.stars),
            other.price_band is distinct from own.price_band, other.reviews desc, other.place_id
        limit {_SUGGESTED}
        """,
        [place_id],
    ).fetchall()
    return [each for (each,) in found]


def _aspects(connection: Connection, scope: Scope, place_id: str) -> list[Row]:
    shares: dict[str, dict[str, Share]] = {}
    for aspect, each, counts in connection.execute(
        f"select aspect, place_id, {tally()} from said"
        f" where aspect != 'other' and {between(scope.since, scope.until)} group by all"
    ).fetchall():
        shares.setdefault(aspect, {})[each] = Share(*counts)
    found: list[Row] = []
    for aspect, by_place in shares.items():
        own = by_place.pop(place_id, Share())
        rivals = sum(by_place.values(), Share())
        others = [share.value for share in by_place.values() if share.value is not None]
        position = None
        if own.value is not None and others:
            position = (1 + sum(value > own.value for value in others), 1 + len(others))
        found.append(
            {
                "aspect": aspect,
                "name": aspect_label(aspect) or "Overall",
                "own": own,
                "rivals": rivals,
                "gap": difference(own, rivals),
                "position": position,
            }
        )
    # An aspect that hardly anyone mentions, here or there, has nothing to compare.
    found = [
        row
        for row in found
        if row["aspect"] == OVERALL or row["own"].value is not None or row["rivals"].count >= _MANY
    ]
    return sorted(found, key=lambda row: (row["aspect"] != OVERALL, -row["own"].count, row["name"]))
