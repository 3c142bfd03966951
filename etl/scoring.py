"""Scoring reviews without storing them, exactly as they would be scored if they were."""

from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from analysis.aspects.mentions import find_mentions
from analysis.sentiment.reading import read_corpus
from analysis.text.corpus import build_corpora
from db.workspace import Workspace
from etl.aspect_words import word_edits
from etl.helpfulness.scoring import HelpfulnessScorer
from etl.models import model
from etl.sentiment.models import sentiment_model
from etl.snapshot import REVIEW_FACTS

_DIGITS = 4


class Scorer:
    """Uses the workspace's models as they are at each call, or else the starter models."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def score(self, rows: pa.Table) -> list[dict[str, Any]]:
        """One result per row, in order, of a table in the batch format."""
        corpora = build_corpora(_facts(rows))
        with self.workspace.read() as connection:
            models = {code: sentiment_model(connection, code) for code in corpora}
            edits = word_edits(connection)
        helpfulness = HelpfulnessScorer.of(self.workspace)
        results = [{"review_id": review_id} for review_id in rows["review_id"].to_pylist()]
        for code, whole in corpora.items():
            for corpus in whole.slices():
                reading = read_corpus(corpus, models[code])
                opinions, mentions = reading.reviews(), find_mentions(reading, edits)
                useful = helpfulness.score(corpus, mentions)
                aspects: list[list[dict[str, Any]]] = [[] for _ in range(len(corpus))]
                for mention in mentions.to_pylist():
                    mention["score"] = round(mention["score"], _DIGITS)
                    aspects[mention.pop("review")].append(mention)
                columns = {
                    "sentiment": opinions.scores.round(_DIGITS).tolist(),
                    "polarity": opinions.polarities.to_pylist(),
                    "aspects": aspects,
                    "helpfulness": useful["score"].astype(float).round(_DIGITS).tolist(),
                    "helpfulness_reason": useful["reason"].tolist(),
                    "language": [code] * len(corpus),
                }
                for row, *values in zip(corpus.reviews["row"], *columns.values(), strict=True):
                    results[row].update(zip(columns, values, strict=True))
        return results


def _facts(rows: pa.Table) -> pa.Table:
    """Put the rows through the warehouse's own SQL models, in memory."""
    with duckdb.connect() as memory:
        memory.register("given", rows.append_column("position", pa.array(np.arange(len(rows)))))
        memory.execute(f"""
            create schema raw;
            create schema core;
            create view arrivals as
                select
                    * replace ('review' as record),
                    null as run_id, position as warehouse_review_id, position as listing_id
                from given;
            create view raw.reviews as select *, 0 as revision from ({model("raw/reviews")});
            create view core.revised_reviews as from raw.reviews limit 0;
            create view core.doubled_reviews as from raw.reviews limit 0;
            create view core.reviews as {model("core/reviews")};
            create view core.places as
                select position as place_id, coalesce(place_kind, 'hotel') as kind from given
        """)
        return memory.sql(f"{REVIEW_FACTS} order by review_id").to_arrow_table()
