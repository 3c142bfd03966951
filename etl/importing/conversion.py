"""From a table's recognised columns to the columns of a batch."""

import re
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from db.batches import PROSE
from etl.importing import cells, dates, texts
from etl.importing.columns import FIELDS, PLACE_SCORE, SUB_RATING, is_review_table
from etl.importing.names import fold
from etl.importing.options import Options, Unsettled
from etl.importing.places import filled_cities
from etl.importing.ratings import SITE_SCALES, exceed, scale_in_header, starts_at_zero
from etl.importing.samples import BODY, Column
from etl.importing.tables import Table
from etl.importing.values import (
    DATES,
    READERS,
    SPELLINGS,
    Values,
    as_map,
    date_values,
    field_type,
    is_day_first,
    ratings_and_scales,
    read_score,
    settle_years,
)

UNSAID_KIND = "A new place is taken for a hotel. For a restaurant, add --kind."

# Below this many bytes, two guests may well write the same words.
_COMMON_TEXT = 40
_ROWS_TO_TRUST_A_LOW_SCALE = 20


class Conversion:
    """`fields` has the batch's columns. `unread` marks, per field, the values that could not be
    read, and `notes` says what was decided for the whole table.

    With `strict`, an open question raises `Unsettled`; without, its values are left empty.
    """

    def __init__(
        self, table: Table, taken: dict[str, Column], options: Options, *, strict: bool
    ) -> None:
        self.table, self.taken, self.options, self.strict = table, taken, options, strict
        self.verbatim = is_review_table(table)
        self.fields: dict[str, Any] = {}
        self.unread: dict[str, pa.Array] = {}
        self.notes: list[str] = []

    def run(self) -> None:
        simple = [f for f in self.taken if f not in (*DATES, "rating", "guest", "review_url")]
        # Arrow's kernels release the interpreter, so the columns convert side by side.
        simple.sort(key=lambda field: -self.taken[field].cells.get_total_buffer_size())
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            list(pool.map(self._convert, simple))
        self._dates()
        if not self.verbatim:
            self._implied()
        self._place()
        self._ratings()
        self._guest_marks()

    def get(self, field: str) -> Any:
        if field in self.fields:
            return self.fields[field]
        return pa.nulls(len(self.table), field_type(field))

    def _fill(self, field: str, fallback: Any) -> None:
        self.fields[field] = pc.coalesce(self.get(field), fallback)

    def _store(self, field: str, values: Values, converted: pa.Array) -> None:
        self.fields[field] = converted
        self.unread[field] = pc.and_(values.given(), converted.is_null())

    def _convert(self, field: str) -> None:
        column = self.taken[field].cells
        if self.verbatim and self.table.is_csv:
            column = texts.without_formula_guard(column)
        read = READERS.get(field) if field in FIELDS else read_score
        if field in SPELLINGS and not (self.verbatim and _is_lower_case(self.taken[field])):
            read = SPELLINGS[field]
        if read:
            values = Values(column)
            self._store(field, values, values.convert(read, field))
        elif self.verbatim:
            self.fields[field] = texts.blank(column, pc.equal(column, ""))
        elif field in PROSE:
            self.fields[field] = texts.tidy(column, prose=True)
        elif field.endswith("_id") and self.taken[field].share(re.compile(r"\d+\.0").fullmatch):
            self.fields[field] = pc.replace_substring_regex(texts.tidy(column), r"\.0$", "")
        elif field == "review_id":
            self.fields[field] = texts.tidy(column)
        else:
            values = Values(column)
            self._store(field, values, values.convert(str, field))

    def _dates(self) -> None:
        columns = {
            field: date_values(self.taken[field].cells) for field in DATES if field in self.taken
        }
        evidence = self.table.name, list(columns.values()), self.options.dates
        if settle_years(*evidence, must=self.strict):
            self.notes.append("Dates have the year first.")
        day_first = is_day_first(*evidence, must=self.strict)
        if day_first is not None:
            self.notes.append(f"Dates have the {'day' if day_first else 'month'} first.")
        for field, values in columns.items():
            read = partial(dates.read_date, day_first=day_first)
            self._store(field, values, values.convert(read, field))
        if not (published := columns.get("review_date")):
            return
        if any(map(dates.is_month_alone, self.taken["review_date"].values)):
            self.notes.append("A review date that gives only the month is stored as its first day.")
        # Tripadvisor dates a review by the visit: "Date of stay: June 2019", "May 2026 • Friends".
        is_visit = published.read(
            re.compile(r"(?i)stay|visit|soggiorno|séjour|\d{4}\s*[•·]").search
        )
        if any(is_visit):
            visits = published.spread(list(map(bool, is_visit)), pa.bool_())
            self._fill("stay_date", pc.if_else(visits, self.get("review_date"), None))
            self._fill("trip_type", published.convert(_after_bullet, "trip_type"))

    def _implied(self) -> None:
        """What one column says about other fields."""
        if "text" in self.fields:
            self.fields["text"], is_cut = texts.without_cut_marks(self.fields["text"])
            self._fill("is_cut", is_cut)
        if "original_language" in self.fields and not self.fields.keys() & {
            "language",
            "is_translated",
        }:
            self.fields["language"] = self.fields.pop("original_language")
        if "checkout_date" in self.fields:
            nights = pc.days_between(self.get("stay_date"), self.fields["checkout_date"])
            self._fill("nights", pc.if_else(pc.greater(nights, 0), nights, None).cast(pa.int32()))
        for field, read in (
            ("tags", cells.read_stay),
            ("address", cells.read_address),
            ("place_url", cells.read_link),
            ("review_url", cells.read_link),
        ):
            if field not in self.taken:
                continue
            values = Values(self.taken[field].cells)
            found = values.read(read)
            if field == "review_url" and 2 * len(values.distinct) <= len(self.table):
                # The page that the reviews were found on, and not each one's own.
                found = [link and link._replace(review_id=None) for link in found]
            if field == "place_url":
                self.fields[field] = values.spread([f and f.place_url for f in found], pa.string())
            for part in next(filter(None, found))._fields if any(found) else ():
                parts = [each and getattr(each, part) for each in found]
                self._fill(part, values.spread(parts, field_type(part)))

    def _place(self) -> None:
        if place := (self.options.place or "").strip():
            ids = self.get("place_id")
            # One name cannot be meant for several places that have ids of their own.
            is_one = len(pc.unique(ids).drop_null()) == 1
            self._fill("place_name", place if is_one else pc.if_else(ids.is_null(), place, None))
        if not self.verbatim and 0 < self.get("city").null_count < len(self.table):
            self.fields["city"] = filled_cities(self.get("place_name"), self.get("city"))
        named = [
            self.taken[field].header for field in ("place_name", "place_id") if field in self.taken
        ]
        hint = None if self.verbatim else cells.known_kind(" ".join(named))
        if kind := cells.read_kind(self.options.kind or "") or hint:
            self._fill("place_kind", kind)
        elif self.get("place_kind").null_count == len(self.table):
            self.notes.append(UNSAID_KIND)

    def _ratings(self) -> None:
        if "rating" in self.taken:
            values = Values(self.taken["rating"].cells)
            stated = self.get("rating_scale")
            from_zero = starts_at_zero(self.taken["rating"].header)
            rating, scale = ratings_and_scales(
                values, stated, self._sources(), self._decide_scale, from_zero=from_zero
            )
            if from_zero and 0 in values.read(read_score):
                self.notes.append("A rating of 0 is stored as 1, the lowest there is.")
            self._store("rating", values, rating)
            self.fields["rating_scale"] = scale
            if scales := sorted(pc.unique(scale).drop_null().to_pylist()):
                self.notes.append(f"Ratings are out of {' and '.join(map(str, scales))}.")
        for prefix, target in ((SUB_RATING, "sub_ratings"), (PLACE_SCORE, "place_scores")):
            scores = {
                field.removeprefix(prefix): self._on_scale(field)
                for field in self.taken
                if field.startswith(prefix) and field not in FIELDS
            }
            if scores:
                self.fields[target] = as_map(scores)

    def _sources(self) -> pa.Array:
        sources = self.get("source")
        return sources.combine_chunks() if isinstance(sources, pa.ChunkedArray) else sources

    def _decide_scale(self, source: str | None, suggested: int, counts: Counter[float]) -> int:
        for said in (self.options.scale, scale_in_header(self.taken["rating"].header)):
            # What the numbers show beats what was said, which may be meant for another file.
            is_in_tens = said == 5 and (suggested == 50 or set(counts) == {10})
            if said and (is_in_tens or not exceed(counts, said)):
                return said
        has_few_high = suggested == 10 and max(counts) > 5 and not exceed(counts, 5)
        if suggested != 5 and not has_few_high:
            return (
                50 if (suggested, source) == (10, "tripadvisor") and self._all_tens() else suggested
            )
        if source in SITE_SCALES:
            return SITE_SCALES[source]
        others = [self.get(f) for f in self.taken if f == "place_rating" or f not in FIELDS]
        if any(5 < (pc.max(other).as_py() or 0) <= 10 for other in others):
            return 10
        # Liked and disliked halves are Booking's, where few scores are as low as 5 out of 10.
        is_doubtful = self.taken.keys() & {"liked", "disliked"} and not self.verbatim
        if self.strict and (
            has_few_high or (is_doubtful and len(self.table) < _ROWS_TO_TRUST_A_LOW_SCALE)
        ):
            few = "Hardly any" if max(counts) > 5 else "No"
            raise Unsettled(
                f"{few} rating in {self.table.name} is above 5, so they could be out of 5 or 10.",
                "Add --scale 5 or --scale 10.",
                "scale",
            )
        return suggested

    def _all_tens(self) -> bool:
        return self.taken["rating"].share(lambda value: read_score(value) == 10) == 1

    def _on_scale(self, field: str) -> pa.Array:
        """A category's scores, without the zeros and minus ones that stand for none."""
        scores = self.fields[field]
        if self.verbatim:
            return scores
        if (pc.min(scores).as_py() or 0) >= 10 and 10 < pc.max(scores).as_py() <= 50:
            scores = pc.divide(scores, 10)
        return pc.if_else(pc.greater(scores, 0), scores, None)

    def _guest_marks(self) -> None:
        """See `db.batches`. They come from who the guest is or, failing that, the time of day."""
        column = self.taken.get("guest") or self.taken.get("review_date")
        if column is None or not self.get("review_id").null_count:
            return
        if "guest" in self.taken:
            letter = "r" if column.name.means("reservation") else "n"
            pattern = r"[^\W_]+"
        else:
            letter, pattern = "t", r"(?<![\d:+-])0?(\d?\d:\d\d)"
            if not column.share(re.compile(pattern).search):
                return

        parts = re.compile(pattern).findall

        def mark(text: str) -> str | None:
            said = "".join(parts(fold(text)))
            return f"{letter}{zlib.crc32(said.encode()) % 4096}" if said else None

        is_common = pa.repeat(True, len(self.table))
        for field in BODY:
            is_short = pc.less(pc.binary_length(self.get(field)), _COMMON_TEXT).fill_null(True)
            is_common = pc.and_(is_common, is_short)
        values = Values(pc.if_else(is_common, column.cells, None))
        self.fields["guest_mark"] = values.convert(mark, "guest_mark")


def _after_bullet(text: str) -> str | None:
    found = re.search(r"[•·]\s*(\D+)$", text)
    return found[1] if found else None


def _is_lower_case(column: Column) -> bool:
    return column.share(lambda value: value[0].isupper()) == 0
