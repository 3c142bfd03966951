"""Turning recognised columns into typed ones. Each distinct value is read once."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from db.batches import BATCH_SCHEMA
from etl.importing import cells, dates, texts
from etl.importing.limits import LONGEST_VALUE
from etl.importing.options import Unsettled
from etl.importing.ratings import Rating, are_shares, read_rating, scale_of_values

DATES = ("review_date", "reply_date", "stay_date", "checkout_date")
_MANY_VALUES = 10_000


def _within(read: Callable[[str], float | None], low: float, high: float) -> Callable[[str], Any]:
    return lambda text: (
        value if (value := read(text)) is not None and low <= value <= high else None
    )


def read_score(text: str) -> float | None:
    rating = read_rating(text)
    return rating.value if rating else None


def _read_place_rating(text: str) -> float | None:
    value = read_score(text)
    return value / 10 if value and value % 5 == 0 and 10 < value <= 50 else value


READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("helpful_votes", "author_helpful_votes"), cells.read_count),
    **dict.fromkeys(("author_review_count", "place_review_count"), cells.read_count),
    **dict.fromkeys(("is_cut", "is_translated"), cells.read_flag),
    **dict.fromkeys(("tags", "cuisines"), cells.read_list),
    "latitude": _within(cells.read_number, -90, 90),
    "longitude": _within(cells.read_number, -180, 180),
    "stars": _within(read_score, 0, 7),
    "place_rating": _read_place_rating,
    "rating_scale": _within(cells.read_count, 2, 1000),
    "nights": cells.read_nights,
}
SPELLINGS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("language", "original_language"), cells.read_language),
    "source": cells.read_source,
    "place_kind": cells.read_kind,
}
"""Readers for text that our own format already spells rightly."""


class Values:
    """A column as its distinct values, and the index of each row's value among them."""

    def __init__(self, column: pa.ChunkedArray, *, tidy: bool = True) -> None:
        encoded = column.dictionary_encode().combine_chunks()
        self.indices = encoded.indices
        distinct = pa.chunked_array([encoded.dictionary])
        self.distinct: list[str | None] = (texts.tidy(distinct) if tidy else distinct).to_pylist()

    def read(self, read: Callable[[str], Any]) -> list[Any]:
        return [
            read(text) if text and len(text) <= LONGEST_VALUE else None for text in self.distinct
        ]

    def spread(self, results: list[Any], kind: pa.DataType) -> pa.Array:
        """One result per distinct value, as one per row."""
        return pa.array(results, kind).take(self.indices)

    def convert(self, read: Callable[[str], Any], field: str) -> pa.Array:
        return self.spread(self.read(read), field_type(field))

    def given(self) -> pa.Array:
        return self.spread([bool(text) for text in self.distinct], pa.bool_()).fill_null(False)


def field_type(field: str) -> pa.DataType:
    if field in DATES:
        return pa.date32()
    return BATCH_SCHEMA.field(field).type if field in BATCH_SCHEMA.names else pa.float64()


def date_values(column: pa.ChunkedArray) -> Values:
    # Times of day would make nearly every value distinct.
    if len(pc.unique(column.slice(0, 2 * _MANY_VALUES))) > _MANY_VALUES:
        column = pc.replace_substring_regex(column, dates.TIME_OF_DAY, " ")
    return Values(column)


def settle_years(name: str, columns: list[Values], said: str | None, *, must: bool) -> bool:
    """Write out the years in `columns` if their dates, like 25-03-14, have the year first."""
    spelled = [text for values in columns for text in values.read(str) if text]
    year_first, example = dates.year_evidence(spelled)
    if year_first is None:
        if must and not said and "-" in example:
            raise Unsettled(
                f'{name} does not show whether dates such as "{example}" start with the year.',
                "Add --dates year-first, --dates day-first or --dates month-first.",
                "dates",
            )
        year_first = said == "year-first"
    if year_first:
        for values in columns:
            values.distinct = values.read(dates.with_century)
    return year_first


def is_day_first(name: str, columns: list[Values], said: str | None, *, must: bool) -> bool | None:
    """The order of day and month throughout a file. None if nothing depends on it.

    What the file itself shows beats what was said, which may be meant for another file.
    """
    spelled = [text for values in columns for text in values.read(str) if text]
    day_first, month_first, either = dates.order_evidence(spelled)
    if len(day_first) > 9 * len(month_first) or len(month_first) > 9 * len(day_first):
        return len(day_first) > len(month_first)
    if said in ("day-first", "month-first"):
        return said == "day-first"
    if not either or not must:
        return None
    # Nobody writes the month first with dots.
    if not month_first and all(re.search(r"\d\. ?\d\d?\. ?\d", text) for text in either):
        return True
    cause = (
        f'has both "{day_first[0]}" and "{month_first[0]}", so it is unclear'
        if day_first
        else "does not show"
    )
    raise Unsettled(
        f'{name} {cause} whether dates such as "{either[0]}" have the day or the month first.',
        "Add --dates day-first or --dates month-first.",
        "dates",
    )


def ratings_and_scales(
    values: Values,
    stated: pa.Array,
    groups: pa.Array,
    decide: Callable[[Any, int, Counter[float]], int],
    *,
    from_zero: bool,
) -> tuple[pa.Array, pa.Array]:
    """Each row's rating and scale. A rating that is not on its scale is left empty.

    A row's scale is the one `stated` for it or spelled in its cell. For the other rows of a group,
    such as a source, `decide` is given the group, the scale that their numbers suggest, and those.
    No stored rating is 0, so on a scale that runs `from_zero`, as percentages do, 0 becomes 1.
    """
    read: list[Rating | None] = values.read(read_rating)
    rating = values.spread([r and r.value for r in read], pa.float64())
    scale = pc.coalesce(values.spread([r and r.scale for r in read], pa.int32()), stated)
    rows = pa.table({"group": groups, "rating": rating, "scale": scale}).filter(rating.is_valid())
    bare: dict[Any, Counter[float]] = {}
    spelled: dict[Any, set[int]] = {}
    for row in rows.group_by(rows.column_names).aggregate([([], "count_all")]).to_pylist():
        if row["scale"]:
            spelled.setdefault(row["group"], set()).add(row["scale"])
        else:
            bare.setdefault(row["group"], Counter())[row["rating"]] += row["count_all"]
    for group, counts in bare.items():
        these = pc.and_(scale.is_null(), pc.is_in(groups, pa.array([group], groups.type)))
        if are_shares(counts):
            rating = pc.if_else(these, pc.round(pc.multiply(rating, 100), 6), rating)
            scale, from_zero = pc.if_else(these, pa.scalar(100, pa.int32()), scale), True
            continue
        suggested = scale_of_values(counts)
        fitting = [top for top in spelled.get(group, ()) if top >= suggested]
        chosen = decide(group, min(fitting, default=suggested), counts)
        if chosen == 5 and min(counts) >= 10:
            suggested = 50
        if suggested == 50 and chosen in (5, 50):
            rating, chosen = pc.if_else(these, pc.divide(rating, 10), rating), 5
        scale = pc.if_else(these, pa.scalar(chosen, pa.int32()), scale)
    if from_zero:
        rating = pc.if_else(pc.equal(rating, 0), 1.0, rating)
    fits = pc.and_(pc.greater(rating, 0), pc.less_equal(rating, scale))
    rating = pc.if_else(fits, rating, None)
    return rating, pc.if_else(rating.is_valid(), scale, stated)


def as_map(scores: Mapping[str, pa.Array]) -> pa.Array:
    """Columns of scores as one map per row, in order of name. A row without scores is empty."""
    names = sorted(scores)
    matrix = np.column_stack([scores[name].to_numpy(zero_copy_only=False) for name in names])
    given = ~np.isnan(matrix)
    sizes = given.sum(axis=1)
    offsets = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
    keys = pa.array(names).take(np.nonzero(given)[1])
    return pa.MapArray.from_arrays(offsets, keys, matrix[given], mask=pa.array(sizes == 0))
