"""Satisfaction by city, region, country, postal code or the user's own districts."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import median

from analysis.aspects.lexicon import aspect_label
from db.workspace import Connection
from gui.queries.districts import District, assign, stored_districts
from gui.queries.places import list_places
from gui.queries.scope import Row, Scope, between, gather_opinions, in_memory, narrow
from gui.queries.shares import Mean, Share, tally
from gui.queries.timeline import Series, timelines

GROUPINGS = {
    "district": "District",
    "city": "City",
    "region": "Region",
    "country": "Country",
    "postal_code": "Postal code",
}
NOWHERE = "Not stated"
MOST_LINES = 6


@dataclass(frozen=True)
class Survey:
    """Each place has its `area`, and its `share` is of the aspect that was asked for."""

    scope: Scope
    groupings: list[str]
    grouping: str
    places: list[Row]
    areas: list[Row]
    districts: list[District]
    over_time: Series


@in_memory
def survey(
    connection: Connection, scope: Scope, grouping: str | None, aspect: str | None
) -> Survey:
    places, districts = list_places(connection, scope), stored_districts(connection)
    assign(places, districts)
    groupings = [key for key in GROUPINGS if any(place[key] for place in places)] or ["city"]
    grouping = grouping if grouping in groupings else groupings[0]
    _gather(connection, aspect)
    if aspect:
        dates = between(scope.since, scope.until)
        counts = dict(
            connection.execute(f"select place_id, {tally(dates)} from said group by 1").fetchall()
        )
        for place in places:
            place["share"] = Share(*counts.get(place["place_id"], ()))
    members = defaultdict(list)
    for place in places:
        is_outside = grouping == "district" and place["latitude"] is not None
        place["area"] = place[grouping] or ("Elsewhere" if is_outside else NOWHERE)
        members[place["area"]].append(place)
    areas = [_area(name, each) for name, each in members.items()]
    areas.sort(key=lambda area: (area["area"] == NOWHERE, -area["reviews"], area["area"]))
    largest = sorted(areas, key=lambda area: -area["dated"])[:MOST_LINES]
    lines = {place_id: area["area"] for area in largest for place_id in area["place_ids"]}
    over_time = _lines(connection, scope, lines)
    shown = districts if grouping == "district" else []
    return Survey(scope, groupings, grouping, places, areas, shown, over_time)


@in_memory
def by_group(
    connection: Connection, scope: Scope, aspect: str | None, groups: dict[str, str]
) -> Series:
    """A line for each group of places. `groups` gives each place's."""
    narrow(connection, scope)
    _gather(connection, aspect)
    return _lines(connection, scope, groups)


@in_memory
def by_aspect(connection: Connection, scope: Scope) -> Series:
    """A line for each of the most mentioned aspects."""
    narrow(connection, scope)
    gather_opinions(connection)
    connection.execute(f"""
        create temp view leading_aspects as from heard where aspect in (
            select aspect from heard where aspect != 'other'
            group by 1 order by count(*) desc, 1 limit {MOST_LINES}
        )
    """)
    lines = timelines(connection, "leading_aspects", scope, line="aspect").get("", {})
    return {aspect_label(aspect): line for aspect, line in lines.items()}


def _gather(connection: Connection, aspect: str | None) -> None:
    if aspect is None:
        connection.execute("create temp view said as from ever")
    else:
        gather_opinions(connection, aspect)
        connection.execute("create temp view said as from heard")


def _lines(connection: Connection, scope: Scope, groups: dict[str, str]) -> Series:
    connection.execute(
        "create temp table groups as"
        " select unnest(?::varchar[]) as place_id, unnest(?::varchar[]) as name",
        [list(groups), list(groups.values())],
    )
    return timelines(connection, "said join groups using (place_id)", scope, line="name").get(
        "", {}
    )


def _area(name: str, places: list[Row]) -> Row:
    located = [place for place in places if None not in (place["latitude"], place["longitude"])]
    return {
        "area": name,
        "place_ids": tuple(place["place_id"] for place in places),
        "places": len(places),
        "reviews": sum(place["reviews"] for place in places),
        "dated": sum(place["dated"] for place in places),
        "rating": sum((place["ratings"] for place in places), Mean()).value,
        "share": sum((place["share"] for place in places), Share()),
        "latitude": median(place["latitude"] for place in located) if located else None,
        "longitude": median(place["longitude"] for place in located) if located else None,
    }
