"""Questions that an analyst asks in SQL, each beside pandas on the same tables saved as Parquet.

Both sides start from the disk: DuckDB opens the warehouse, and pandas reads the columns it needs.
"""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import duckdb
import pandas as pd

Read = Callable[..., pd.DataFrame]
_TABLES = ("reviews", "review_sentiment", "aspect_opinions", "review_helpfulness")
_REPEATS = 2


def _aspects(read: Read, place_id: str) -> object:
    opinions = read("aspect_opinions", "review_id", "aspect", "polarity")
    said = opinions.merge(read("reviews", "review_id", "place_id"))
    return said.groupby(["place_id", "aspect", "polarity"]).size()


def _months(read: Read, place_id: str) -> object:
    reviews = read("reviews", "review_id", "place_id", "review_date")
    scored = reviews.merge(read("review_sentiment", "review_id", "score"))
    months = pd.to_datetime(scored["review_date"]).dt.to_period("M")
    return scored.groupby(months)["score"].mean()


def _useful(read: Read, place_id: str) -> object:
    own = read("reviews", "review_id", "place_id", "text").query("place_id == @place_id")
    return own.merge(read("review_helpfulness", "review_id", "score")).nlargest(5, "score")


def _search(read: Read, place_id: str) -> object:
    return read("reviews", "text")["text"].str.contains("breakfast", case=False).sum()


QUESTIONS = {
    "every place's aspects": ("from aspects_by_place", _aspects),
    "sentiment by month": (
        "select date_trunc('month', review_date), avg(score)"
        " from reviews join review_sentiment using (review_id) group by all",
        _months,
    ),
    "a place's most useful reviews": (
        "select text from reviews join review_helpfulness using (review_id)"
        " where place_id = getvariable('place') order by score desc limit 5",
        _useful,
    ),
    "search for a word": ("select count(*) from reviews where text ilike '%breakfast%'", _search),
}


def ask(warehouse: Path, folder: Path) -> Iterator[tuple[str, float, float]]:
    """Each question, with its seconds in SQL and in pandas."""
    with duckdb.connect(warehouse, read_only=True) as connection:
        connection.execute("set enable_progress_bar = false")
        for table in _TABLES:
            connection.table(table).write_parquet(str(folder / f"{table}.parquet"))
        [(place_id,)] = connection.execute("select mode(place_id) from reviews").fetchall()

    def read(table: str, *columns: str) -> pd.DataFrame:
        return pd.read_parquet(folder / f"{table}.parquet", columns=list(columns))

    def in_sql(query: str) -> None:
        with duckdb.connect(warehouse, read_only=True) as connection:
            connection.execute("set enable_progress_bar = false")
            connection.execute("set variable place = ?", [place_id])
            connection.sql(query).to_arrow_table()

    for name, (query, in_pandas) in QUESTIONS.items():
        yield name, _least(in_sql, query), _least(in_pandas, read, place_id)


def _least(work: Callable[..., object], *arguments: object) -> float:
    seconds = []
    for _ in range(_REPEATS):
        started = time.perf_counter()
        work(*arguments)
        seconds.append(time.perf_counter() - started)
    return min(seconds)
