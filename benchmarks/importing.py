"""Time `guestlens import --no-analyse` of a large CSV beside a bare DuckDB `read_csv`.

    python -m benchmarks.importing [ROWS]

Each is a process of its own that ends with the rows in a new database file. A bare read into memory
is shown too. The CSV files are made from the corpora in ../shared, with no text repeated.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb

CORPORA = Path(__file__).resolve().parents[2] / "shared" / "corpora"
REPEATS = 2
SHAPES = {
    "review table": """
        select * exclude (copy) replace (
            review_id || '-' || copy as review_id,
            text || ' ' || copy as text,
            liked || ' ' || copy as liked
        )
        from copies
    """,
    "scraper's export, no ids": """
        select
            place_name as Hotel_Name,
            city as Hotel_City,
            'Guest ' || row_number() over () as Reviewer_Name,
            strftime(coalesce(review_date, date '2020-01-01'), '%m/%d/%Y') as Review_Date,
            title as Review_Title,
            ' ' || coalesce(liked, text, 'No Positive') || ' ' || copy as Positive_Review,
            coalesce(disliked, 'No Negative') as Negative_Review,
            rating * 10 / rating_scale as Reviewer_Score,
            [' Couple ', ' Double Room ', ' Stayed ' || coalesce(nights, 2) || ' nights '] as Tags
        from copies
    """,
}


def write_csv(select: str, rows: int, path: Path) -> None:
    duckdb.execute(f"""
        copy (
            with copies as (
                from read_parquet('{CORPORA}/*.parquet', union_by_name = true),
                    range({rows // 268_000 + 1}) as numbers (copy)
                order by copy
                limit {rows}
            )
            {select}
        ) to '{path}'
    """)


def seconds(*arguments: object) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - started


def main(rows: int) -> None:
    bare = (
        "import duckdb, sys; connection = duckdb.connect(sys.argv[1]);"
        "connection.execute(f\"create table t as from read_csv('{sys.argv[2]}')\");"
        "connection.close()"
    )
    for shape, select in SHAPES.items():
        with tempfile.TemporaryDirectory() as name:
            folder, csv = Path(name), Path(name, "reviews.csv")
            write_csv(select, rows, csv)
            command = ("-m", "cli", "import", csv, "--no-analyse", "--workspace")
            times = [
                (
                    seconds(*command, folder / f"workspace{repeat}"),
                    seconds("-c", bare, folder / f"bare{repeat}.duckdb", csv),
                    seconds("-c", bare, ":memory:", csv),
                )
                for repeat in range(REPEATS)
            ]
            ours, to_file, to_memory = map(min, zip(*times, strict=True))
            print(
                f"{shape}, {rows:,} rows, {csv.stat().st_size / 1e6:.0f} MB: import {ours:.1f} s; "
                f"bare {to_file:.1f} s ({ours / to_file:.1f} times); "
                f"bare into memory {to_memory:.1f} s ({ours / to_memory:.1f} times)"
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 500_000)
