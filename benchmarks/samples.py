"""Review tables of any size, made from the corpora in ../shared."""

from pathlib import Path

import duckdb

CORPORA = Path(__file__).resolve().parents[2] / "shared" / "corpora"
_TEXTS = ("text", "liked", "disliked")
_FEW = 1_000


def write_reviews(count: int, first: Path, more: Path) -> None:
    """Write `count` reviews to `first`, and 1% as many further ones of the same places to `more`.

    Whole places are taken at random. Once the corpora are used up, their places come again under
    new names, and each text keeps its first half and takes the second from another review with the
    same rating. No text then repeats another.
    """
    extra = max(1, count // 100)
    with duckdb.connect() as connection:
        connection.execute("set enable_progress_bar = false")
        connection.execute(
            """
            create table originals as
            select *, hash(filename, coalesce(place_id, place_name), city) as place,
                row_number() over (partition by filename, language, rating order by review_id) as n
            from read_parquet(?, union_by_name = true, filename = true)
            """,
            [str(CORPORA / "*.parquet")],
        )
        [(originals,)] = connection.execute("select count(*) from originals").fetchall()
        copies = 1 if count + extra <= originals else 2 + (count + extra) // originals
        connection.execute(_mixed(copies))
        # A small sample is one hotelier's, and not a place each from many.
        order = "place_kind <> 'hotel' or text is null, " if count < _FEW else ""
        connection.execute(f"""
            create table chosen as
            select * exclude (filename, place, n, copy)
            from mixed
            order by {order} copy, place, review_id
            limit {count + extra}
        """)
        shuffled = "from chosen order by hash(review_id, place_name)"
        connection.sql(f"{shuffled} limit {extra}").write_parquet(str(more))
        connection.sql(f"{shuffled} offset {extra}").order("place_name").write_parquet(str(first))


def _mixed(copies: int) -> str:
    halves = ", ".join(
        f"""case when other.{name} is null then own.{name}
            else regexp_replace(left(own.{name}, length(own.{name}) // 2), '\\S*$', '')
                || regexp_replace(substr(other.{name}, length(other.{name}) // 2), '^\\S*\\s', '')
            end as {name}"""
        for name in _TEXTS
    )
    said = ", ".join(_TEXTS)
    return f"""
        create table mixed as
        with every as (
            select *, 0 as copy from originals
            union all by name
            select own.* replace (
                own.place_id || '-' || copy as place_id,
                own.place_name || ' ' || copy as place_name,
                own.review_id || '-' || copy as review_id,
                {halves}
            )
            from (from originals, range(1, {copies}) as numbers (copy)) as own
            join originals as other
                on own.filename = other.filename
                and own.language is not distinct from other.language
                and own.rating = other.rating
                and own.n + own.copy = other.n
        )
        from every
        qualify copy = 0 or row_number() over (
            partition by md5(concat({said})) order by copy, review_id
        ) = 1
    """
