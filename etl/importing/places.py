"""What makes the rows of a table one place or several, where no id says so."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import groupby

import pyarrow as pa
import pyarrow.compute as pc

from etl.importing.cells import known_kind, read_address
from etl.importing.dates import read_date
from etl.importing.names import read_name
from etl.importing.options import IGNORE, Unsettled
from etl.importing.samples import Column

WHEREABOUTS = ("city", "address", "postal_code", "region")


def is_the_places(field: str, taken: Mapping[str, Column]) -> bool | None:
    """Whether a field of `WHEREABOUTS` is the place's and not the guest's. None if it is open."""
    column, place = taken.get(field), taken.get("place_id") or taken.get("place_name")
    if not column or column.name.means("place") or (place and place.header == "place_name"):
        return True
    place = place or taken.get("place_url")
    names = place.head if place else [""] * len(column.head)
    pairs = [
        ((name or "").lower(), value.lower())
        for name, value in zip(names, column.head, strict=True)
        if value
    ]
    rows, spots = Counter(name for name, _ in pairs), Counter(name for name, _ in set(pairs))
    changes, chances = spots.total() - len(spots), rows.total() - len(rows)
    if not changes:
        return True
    if not place or (changes > 2 and 2 * changes > chances):
        return False
    # Namesakes in different towns are a few among many places, or are listed one after the other.
    are_few = 4 * sum(n > 1 for n in spots.values()) <= sum(n > 1 for n in rows.values())
    in_turn = len(list(groupby(pairs))) == spots.total() and min(Counter(pairs).values()) > 1
    return True if are_few or in_turn else None


def check_cities(name: str, taken: Mapping[str, Column], corrections: Mapping[str, str]) -> None:
    """Ask before a city that may be the guest's parts the reviews of one name."""
    field = "city" if "city" in taken else "address"
    if taken.keys() & {"place_id", "place_url"} or field in corrections.values():
        return
    if is_the_places(field, taken) is not None:
        return
    column = taken[field]
    if field == "city" or len({read_address(value).city for value in column.values} - {None}) > 1:
        raise Unsettled(
            f'"{column.header}" in {name} differs within one place, so it is unclear whether it '
            "is the guest's or tells apart places of one name.",
            f'Add --column "{column.header}={IGNORE}" or --column "{column.header}={field}".',
            "columns",
        )


def filled_cities(names: pa.ChunkedArray, cities: pa.ChunkedArray) -> pa.ChunkedArray:
    """Each blank city as the only one that the other rows of that name give."""
    rows = pa.table({"name": pc.utf8_lower(names), "city": cities, "key": pc.utf8_lower(cities)})
    found = (
        rows.drop_null().group_by("name").aggregate([("key", "count_distinct"), ("city", "min")])
    )
    only = found.filter(pc.field("key_count_distinct") == 1)
    return pc.coalesce(cities, only["city_min"].take(pc.index_in(rows["name"], only["name"])))


def names_a_place(sheet: str) -> bool:
    """As "Hotel Aurora" does, unlike "Hotel reviews", "Hotel 2024" and "Hotel March"."""
    is_part = re.search(r"(?i)\d|booking|tripadvisor|google|expedia|airbnb", sheet) or any(
        read_date(f"{word} 2000") for word in sheet.split()
    )
    return bool(known_kind(sheet) and read_name(sheet).unknown and " " in sheet and not is_part)
