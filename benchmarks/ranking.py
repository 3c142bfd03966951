"""The later-ratings test on both real corpora, and the time to rank 10,000 places again.

Name the parts to run: `later`, `slider`, or by default both.
"""

import sys
import time
from datetime import date
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from analysis.ranking.contest import Evidence
from benchmarks.samples import CORPORA
from etl.importing import import_files
from etl.later_ratings import evaluate_ranking
from etl.rankings import Ranking
from etl.warehouse import open_workspace

CUTS = {
    "tripadvisor_restaurants_dc": date(2014, 6, 9),
    "tripadvisor_hotels": date(2007, 9, 25),
}
PLACES, TOPICS = 10_000, 60


def later() -> None:
    for name, cut in CUTS.items():
        with TemporaryDirectory() as folder:
            workspace = open_workspace(folder)
            list(import_files(workspace, [CORPORA / f"{name}.parquet"]))
            table = evaluate_ranking(workspace, cut=cut).tables["later_ratings"]
        print(table.round(3).to_string(index=False), flush=True)


def slider() -> None:
    random = np.random.default_rng(0)
    place_ids, topic_ids = np.arange(PLACES).astype(str), np.arange(TOPICS).astype(str)
    strengths = random.gamma(2, 0.02, (PLACES, TOPICS)).astype(np.float32)
    evidence = Evidence(
        place_ids,
        topic_ids,
        np.arange(TOPICS) % 2 == 1,
        np.full(TOPICS, 2 / TOPICS),
        strengths,
        random.gamma(2, 30, PLACES),
        np.array(8.0),
        np.eye(TOPICS) / TOPICS,
    )
    facts = {"name": place_ids, "kind": "hotel", "city": "Pisa", "reviews": 1, "mean_rating": 4.0}
    places = pd.DataFrame({"place_id": place_ids, **facts})
    ranking = Ranking(places, pd.DataFrame({"topic_id": topic_ids}), evidence, strengths)
    times = []
    for lam in np.linspace(0, 1, 31):
        started = np.array([time.perf_counter(), time.process_time()])
        ranking.table(lam, dict(zip(topic_ids, random.random(TOPICS), strict=True)))
        times.append(1000 * ([time.perf_counter(), time.process_time()] - started))
    print(f"{PLACES:,} places, {TOPICS} topics")
    print("A new set of rivals: {:.0f} ms, {:.0f} ms of CPU".format(*times[0]))
    print("A new λ and weights: {:.0f} ms, {:.0f} ms of CPU".format(*np.median(times[1:], axis=0)))


if __name__ == "__main__":
    for part in sys.argv[1:] or ("later", "slider"):
        {"later": later, "slider": slider}[part]()
