"""Rebuild the starter sentiment models from a folder of review tables.

    python -m scripts.build_sentiment_starters [FOLDER]

A review whose number divides by 5 is left out, so that the benchmarks can measure on it.
"""

import sys
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

from analysis.sentiment.model import SentimentModel
from analysis.sentiment.seeds import seed_model
from analysis.sentiment.starter import FOLDER
from analysis.sentiment.training import examples, learn
from analysis.text.corpus import Corpus, build_corpora
from analysis.text.language import SUPPORTED

CORPORA = Path(__file__).resolve().parents[2] / "shared" / "corpora"
MOST_TERMS = 250_000


def read_corpora(pattern: Path) -> pa.Table:
    return duckdb.sql(
        r"""
        select
            columns('^(language|title|text|liked|disliked)$'),
            1 + 4 * (rating - 1) / (rating_scale - 1) as rating_of_5,
            regexp_extract(review_id, '\d+')::integer % 5 = 0 as is_held_out
        from read_parquet(?, union_by_name = true)
        order by review_id
        """,
        params=[str(pattern)],
    ).to_arrow_table()


def build(corpus: Corpus) -> SentimentModel:
    training = corpus.take(~corpus.reviews["is_held_out"].to_numpy())
    return learn(examples(training), seed_model(corpus.language)).strongest(MOST_TERMS)


def main(folder: Path) -> None:
    corpora = build_corpora(read_corpora(folder / "*.parquet"))
    for code in SUPPORTED:
        model = build(corpora[code])
        np.savez_compressed(FOLDER / f"{code}.npz", allow_pickle=False, **model.to_arrays())
        print(f"{code}: {len(model.keys):,} terms from {len(corpora[code]):,} reviews")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else CORPORA)
