"""Time every feature through the command line, SQL and the app, beside its peer.

    python -m benchmarks [PART...]

A part is a number of reviews, `script` for one corpus beside an analyst's script, or the name of a
stage's own benchmark. With none, it runs `script 100 100000 1000000`, and `all` adds the stages.
Prints Markdown tables. The app needs a display, which `xvfb-run -a` gives.
"""

import json
import sys
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.questions import ask
from benchmarks.running import guestlens, python
from benchmarks.samples import CORPORA, write_reviews

USUAL = ("script", "100", "100000", "1000000")
STAGES = ("collecting", "importing", "sentiment", "lda", "helpfulness")
# The script's time is in proportion to the reviews, and a million would take it half an hour.
MOST_FOR_THE_SCRIPT = 100_000
WHOLE = "File to every result"
_BARE = "import duckdb, sys; duckdb.connect(sys.argv[1]).execute(sys.argv[2]).close()"


def beside(ours: float, theirs: float) -> str:
    return f"{ours:.2f} s / {theirs:.2f} s = {theirs / ours:.1f}×"


def against_the_script(folder: Path) -> None:
    corpus = CORPORA / "tripadvisor_restaurants_dc.parquet"
    ours = guestlens("import", corpus, "--workspace", folder / "workspace")
    script = python("-m", "benchmarks.analyst", corpus)
    stages = ", ".join(f"{name} {it:.0f} s" for name, it in json.loads(script.output).items())
    print(f"{corpus.stem}, file to every result: {beside(ours.seconds, script.seconds)}")
    print(f"The script's stages: {stages}\n", flush=True)


def at_size(count: int, folder: Path) -> tuple[float, dict[str, str]]:
    """The seconds of a full run, and a cell for each row of the table."""
    first, more, workspace = folder / "first.parquet", folder / "more.parquet", folder / "workspace"
    write_reviews(count, first, more)

    def seconds(*arguments: object) -> float:
        return guestlens("--workspace", workspace, *arguments).seconds

    def bare(query: str) -> float:
        return python("-c", _BARE, folder / "bare.duckdb", query).seconds

    full = guestlens("import", first, "--workspace", workspace)
    update = seconds("import", more)
    cells = {
        f"{WHOLE} / analyst's script": (
            beside(full.seconds, python("-m", "benchmarks.analyst", first).seconds)
            if count <= MOST_FOR_THE_SCRIPT
            else f"{full.seconds:.2f} s"
        ),
        "Its peak memory": f"{full.peak_gb:.2f} GB",
        "1% more reviews, and its share": f"{update:.2f} s = {update / full.seconds:.1%}",
        "`import --no-analyse` / bare DuckDB": beside(
            guestlens("import", first, "--no-analyse", "--workspace", folder / "other").seconds,
            bare(f"create table reviews as from '{first}'"),
        ),
        "`export` / bare DuckDB": beside(
            seconds("export", folder / "ours.parquet"),
            bare(f"copy reviews to '{folder / 'bare.parquet'}'"),
        ),
        "`sql` / bare DuckDB": beside(
            seconds("sql", "select count(*) from reviews"), bare("select count(*) from reviews")
        ),
    }
    commands = {
        "`--help`": ["--help"],
        "`analyse`, with nothing new": ["analyse"],
        "`rank`": ["rank", "--kind", "hotel"],
        "`score` of the 1%": ["score", more],
        "`report` on all reviews": ["report", folder / "report.pdf"],
    }
    cells |= {name: f"{seconds(*command):.2f} s" for name, command in commands.items()}
    for question, in_sql, in_pandas in ask(workspace / "warehouse.duckdb", folder):
        cells[f"SQL / pandas: {question}"] = beside(in_sql, in_pandas)
    app = json.loads(python("-m", "benchmarks.app", workspace, "--json", "--no-crawl").output)
    return full.seconds, cells | {
        "App: a usable window": f"{app['usable_window_s']:.2f} s",
        "App: a change, median and slowest": "{median_ms} and {slowest_step_ms} ms".format_map(
            app["at_rest"]
        ),
        "App: longest stall": f"{app['at_rest']['longest_stall_ms']} ms",
    }


def main(parts: list[str]) -> None:
    if unknown := [it for it in parts if not it.isdigit() and it not in (*USUAL, *STAGES)]:
        raise SystemExit(f"{unknown[0]} is no part. Give numbers, script, {', '.join(STAGES)}.")
    sizes = sorted(int(part) for part in parts if part.isdigit())
    rows, full = defaultdict(list), {}
    with TemporaryDirectory() as name:
        # The first analysis after an installation compiles the topic model's loop.
        guestlens("import", CORPORA / "booking_europe.parquet", "--workspace", Path(name, "warm"))
        if "script" in parts:
            against_the_script(Path(name))
    for count in sizes:
        with TemporaryDirectory() as name:
            full[count], cells = at_size(count, Path(name))
        for row, cell in cells.items():
            rows[row].append(cell)
    if sizes:
        print("| Reviews |", " | ".join(f"{count:,}" for count in sizes), "|")
        print("|---" * (len(sizes) + 1) + "|")
        for row, figures in rows.items():
            print(f"| {row} |", " | ".join(figures), "|")
    for few, many in pairwise(sizes):
        growth = full[many] / full[few]
        print(f"\n{many / few:,g} times {few:,} reviews take {growth:.1f} times as long.")
    for stage in (stage for stage in STAGES if stage in parts):
        print(f"\n## {stage}\n\n{python('-m', f'benchmarks.{stage}').output}", flush=True)


if __name__ == "__main__":
    asked = sys.argv[1:] or [*USUAL]
    main([*USUAL, *STAGES] if asked == ["all"] else asked)
