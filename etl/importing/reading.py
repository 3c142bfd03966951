"""From a review table to rows in the batch format."""

from pathlib import Path

import duckdb
import pyarrow as pa

from db.batches import BATCH_SCHEMA, conform
from db.errors import GuestlensError

_READERS = {
    ".parquet": "read_parquet($path)",
    ".csv": "read_csv($path, header = true, all_varchar = true, delim = ',', escape = '\"')",
    ".jsonl": "read_json($path, sample_size = -1)",
    ".json": "read_json($path, sample_size = -1)",
}


def read_reviews(
    path: Path | str, *, place: str | None = None, kind: str | None = None, need_place: bool = True
) -> pa.Table:
    """One batch row per row of the file, in order. A row that is no review is "rejected"."""
    path = Path(path)
    try:
        reader = _READERS.get(path.suffix.lower(), _READERS[".csv"])
        table = duckdb.connect().sql(f"from {reader}", params={"path": str(path)}).to_arrow_table()
        names = [n for n in table.column_names if n.startswith("rating_") and n != "rating_scale"]
        subs = [
            {name[7:]: float(value) for name, value in row.items() if value is not None} or None
            for row in table.select(names).to_pylist()
        ]
        if names:
            table = table.append_column(
                "sub_ratings", pa.array(subs, BATCH_SCHEMA.field("sub_ratings").type)
            )
        table = conform(table)
    except (duckdb.Error, pa.ArrowException, ValueError) as error:
        raise GuestlensError(
            f"Cannot read {path} as a review table ({str(error).splitlines()[0]}). Check the file."
        ) from error
    connection = duckdb.connect()
    connection.register("given", table)
    rows = connection.sql(
        """
        select * replace (
            if(fault is null, 'review', 'rejected') as record, fault as reason,
            row_number() over () + 1 as line,
            if(place_id is null, coalesce(place_name, $place), place_name) as place_name,
            coalesce(place_kind, $kind) as place_kind,
            coalesce(
                rating_scale,
                if(rating is null, null, if((select max(rating) from given) > 5, 10, 5))
            ) as rating_scale
        )
        from (
            select *, case
                when coalesce(text, liked, disliked, rating::varchar) is null
                    then 'It has neither text nor a rating.'
                when $need and coalesce(place_id, place_name, $place) is null
                    then 'It names no place.'
            end as fault from given
        )
        """,
        params={"place": place, "kind": kind, "need": need_place},
    ).to_arrow_table()
    return conform(rows)
