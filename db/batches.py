"""The batch format: the Arrow table in which observations travel to the warehouse.

`record` says what a row is. A "review" row fills the place and review columns, a "place" row the
place columns, and a "rejected" row `line` and `reason`.

`guest_mark` tells apart guests whose reviews have no id and say the same. It is a letter for what
it was made from and a 12-bit checksum, which is far too little to identify anyone.
"""

from collections.abc import Iterable
from dataclasses import fields
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from db.records import Observation, Place, Review

PROSE = ("title", "text", "liked", "disliked", "reply", "tip")
LONGEST_TEXT = 200_000
"""Bytes in each of `PROSE`."""
TOO_LONG = f"A text is past the limit of {LONGEST_TEXT:,} bytes."

_ARROW_TYPES: dict[object, pa.DataType] = {
    str | None: pa.string(),
    float | None: pa.float64(),
    int | None: pa.int32(),
    bool | None: pa.bool_(),
    date | None: pa.date32(),
    list[str] | None: pa.list_(pa.string()),
    dict[str, float] | None: pa.map_(pa.string(), pa.float64()),
}

PLACE_SCHEMA = pa.schema((field.name, _ARROW_TYPES[field.type]) for field in fields(Place))
REVIEW_SCHEMA = pa.schema((field.name, _ARROW_TYPES[field.type]) for field in fields(Review))
BATCH_SCHEMA = pa.schema(
    [
        ("record", pa.string()),
        *PLACE_SCHEMA,
        *REVIEW_SCHEMA,
        ("guest_mark", pa.string()),
        ("line", pa.int64()),
        ("reason", pa.string()),
    ]
)


def conform(table: pa.Table) -> pa.Table:
    """Give a table exactly the batch columns: missing ones are empty and others are left out."""
    columns = [
        table[field.name].cast(field.type)
        if field.name in table.column_names
        else pa.nulls(len(table), field.type)
        for field in BATCH_SCHEMA
    ]
    return pa.table(columns, schema=BATCH_SCHEMA)


def check_rows(rows: pa.Table) -> None:
    """Raise ValueError for rows that the warehouse would refuse, and all later ones with them."""
    rows.validate(full=True)
    is_placed = pc.or_(rows["place_id"].is_valid(), rows["place_name"].is_valid())
    is_sound = pc.if_else(
        pc.equal(rows["record"], "rejected"), rows["reason"].is_valid(), is_placed
    )
    if not pc.all(is_sound.fill_null(False), min_count=0).as_py():
        raise ValueError("a row names no place")


def from_observations(observations: Iterable[Observation]) -> pa.Table:
    """One batch row per observation. A rating that is not on its scale is left out."""
    return pa.Table.from_pylist(list(map(_row, observations)), schema=BATCH_SCHEMA)


def _row(seen: Observation) -> dict[str, object]:
    review = {name: getattr(seen.review, name, None) for name in REVIEW_SCHEMA.names}
    if any(len((review[name] or "").encode()) > LONGEST_TEXT for name in PROSE):
        return {"record": "rejected", "reason": TOO_LONG}
    rating, scale = review["rating"], review["rating_scale"]
    if rating is not None and scale is not None and not (0 < rating <= scale and scale > 1):
        review |= {"rating": None, "rating_scale": None}
    place = {name: getattr(seen.place, name) for name in PLACE_SCHEMA.names}
    if seen.place.place_id is None and seen.place.place_name is None:
        return {"record": "rejected", "reason": "It names no place."} | place | review
    return {"record": "review" if seen.review else "place"} | place | review
