"""What a report says. The PDF and the workbook are two layouts of it."""

from dataclasses import dataclass, replace
from datetime import date

from analysis.text.language import fold
from db.errors import GuestlensError
from db.workspace import Connection
from gui.queries.districts import assign, stored_districts
from gui.queries.place import Profile, Voices, profile, voices
from gui.queries.places import contents, describe, list_places
from gui.queries.reviews import aspect_quotes
from gui.queries.scope import Row, Scope
from gui.queries.summary import Summary, summarise
from gui.wording import TRAVELLERS, count_of, day, joined, kind_name, period, source_name


@dataclass(frozen=True)
class Report:
    """`place` and `voices` are None for an area, and `places` is empty for a place."""

    title: str
    subtitle: str
    conditions: str
    summary: Summary
    place: Profile | None
    voices: Voices | None
    places: list[Row]
    quotes: list[Row]
    notes: list[str]


def named_scope(connection: Connection, scope: Scope, name: str | None) -> Scope:
    """The scope in the area of that name, or else labelled for its one place or for them all."""
    places = list_places(connection, scope)
    if not name and len(places) == 1:
        return scope.at(places[0]["name"], places[0]["place_id"])
    if not name:
        return replace(scope, label=f"All {kind_name(scope.kind or 'place').lower()}")
    assign(places, stored_districts(connection))
    for key in ("district", "city", "region", "country", "postal_code"):
        if inside := [place for place in places if fold(place[key] or "") == fold(name.strip())]:
            return scope.at(inside[0][key] or name, *(place["place_id"] for place in inside))
    raise GuestlensError(
        f'No {scope.kind or "place"} is in an area named "{name}". For the cities, run: '
        'guestlens sql "select distinct city from places"'
    )


def gather_report(connection: Connection, scope: Scope) -> Report:
    place, places = None, list_places(connection, scope)
    if len(places) == 1 and scope.label == places[0]["name"]:
        place, places = profile(connection, scope, places[0]["place_id"]), []
    summary = place.summary if place else summarise(connection, scope)
    if not summary.reviews:
        raise GuestlensError(
            "There are no reviews to report on. Import some, or widen the dates and other filters."
        )
    conditions = joined(
        period(scope.since, scope.until),
        scope.source and source_name(scope.source),
        scope.language and f"Language: {scope.language}",
        TRAVELLERS.get(scope.traveller or ""),
        f"Made on {day(date.today())}",
    )
    heard = voices(connection, scope, place.facts["place_id"]) if place else None
    return Report(
        title=scope.label,
        subtitle=describe(place.facts) if place else count_of(len(places), scope.kind or "place"),
        conditions=conditions,
        summary=summary,
        place=place,
        voices=heard,
        places=places,
        quotes=heard.quotes if heard else aspect_quotes(connection),
        notes=contents(connection).caveats,
    )
