"""Serve review tables on the demo sites, crawl them back, and compare with a plain import.

python -m benchmarks.round_trip [FILE...]

With no file, two of the smaller corpora are used.
"""

import sys
import tempfile
import time
from pathlib import Path

import pyarrow as pa

from crawler.launch import start_demo
from db.inbox import new_id
from db.workspace import Workspace
from etl.importing import read_reviews
from etl.loading import load_inbox
from etl.warehouse import open_workspace

CORPORA = Path(__file__).resolve().parents[2] / "shared" / "corpora"
_SMALLER = ("tripadvisor_votes", "booking_mixed")
_KEYS = {"reviews": "review_id", "places": "place_id"}


def stored(folder: Path, table: pa.Table) -> Workspace:
    workspace = open_workspace(folder)
    workspace.inbox.drop(table, origin="table", run_id=new_id())
    load_inbox(workspace)
    return workspace


def differences(original: Workspace, crawled: Workspace) -> dict[str, int]:
    """How many rows differ, for each column of `reviews` and `places` in which any do."""
    found = {}
    for name, key in _KEYS.items():
        with original.read() as connection:
            wanted = connection.sql(f"from {name}").to_arrow_table()
        with crawled.read() as connection:
            connection.register("wanted", wanted)
            for column in wanted.column_names:
                [(count,)] = connection.execute(
                    f"select count(*) from wanted full join {name} as got using ({key})"
                    f" where wanted.{column} is distinct from got.{column}"
                ).fetchall()
                if count:
                    found[f"{name}.{column}"] = count
    return found


def main() -> None:
    failed = False
    for path in list(map(Path, sys.argv[1:])) or [CORPORA / f"{name}.parquet" for name in _SMALLER]:
        with tempfile.TemporaryDirectory() as folder:
            table, crawled = read_reviews(path), open_workspace(Path(folder, "crawled"))
            started = time.perf_counter()
            outcome = start_demo(crawled, table).outcome()
            seconds = time.perf_counter() - started
            load_inbox(crawled)
            wrong = differences(stored(Path(folder, "imported"), table), crawled)
            print(f"{path.stem}: {outcome.summary()} in {seconds:.0f} s; differences: {wrong or 0}")
            print(*outcome.problems, *outcome.messages, sep="\n", end="", flush=True)
            failed |= bool(wrong or outcome.problems)
    sys.exit(failed)


if __name__ == "__main__":
    main()
