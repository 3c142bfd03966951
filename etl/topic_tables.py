"""What the default topics and the paper's share: their input from the warehouse, and their rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from analysis.text.corpus import Corpus
from analysis.topics.model import TopicModel, label
from db.workspace import Connection
from etl.rankings import STEPS
from etl.results import Draft
from etl.review_groups import Group


def with_facts(
    connection: Connection, corpora: dict[str, Corpus], sentiments: str | None
) -> dict[str, Corpus]:
    """The corpora with each place's `name` and `city`, and each unrated review's `sentiment`.

    `sentiments` is the table to take those from, which is not needed if all are rated.
    """
    if not corpora:
        return {}
    places = connection.sql("select place_id, name, city from core.places").df().astype("str")
    places, scores = places.set_index("place_id"), pd.Series(dtype=float)
    if sentiments:
        ids = (
            it.reviews[["review_id"]][it.reviews["rating_of_5"].isna()] for it in corpora.values()
        )
        connection.register("unrated", pa.Table.from_pandas(pd.concat(ids), preserve_index=False))
        found = connection.sql(
            f"select review_id, score from {sentiments} semi join unrated using (review_id)"
            " where polarity <> 'neutral'"
        )
        scores = found.df().set_index("review_id")["score"]
    return {
        code: replace(
            corpus,
            reviews=corpus.reviews.join(places, "place_id").assign(
                sentiment=corpus.reviews["review_id"].map(scores) if len(scores) else np.nan
            ),
        )
        for code, corpus in corpora.items()
    }


def topic_rows(
    model: TopicModel, topic_ids: list[str], method: str, group: Group, side: str
) -> pd.DataFrame:
    """Rows of `results.topics`, whose weights are yet to be set."""
    terms = model.top_terms()
    return pd.DataFrame(
        {
            "topic_id": topic_ids,
            "label": [label(top) for top in terms],
            "terms": terms,
            "weight": 0.0,
            "alpha": model.lda.alpha[model.kept],
            "coherence": model.coherence,
        }
    ).assign(method=method, side=side, **group._asdict())


def curve_rows(curve: pd.Series, method: str, group: Group, side: str) -> pd.DataFrame:
    """Rows of `results.topic_coherence`."""
    rows = pd.DataFrame({"topic_count": curve.index, "coherence": curve.to_numpy()})
    return rows.assign(method=method, side=side, **group._asdict())


def with_ids(rows: pd.DataFrame, topic_ids: list[str]) -> pd.DataFrame:
    """Rows with a `topic_id` in place of their number for the `topic`."""
    ids = pd.array(topic_ids, "str")[rows["topic"].to_numpy()]
    return rows.drop(columns="topic").assign(topic_id=ids)


def forget_paper(draft: Draft) -> None:
    draft.add_models(STEPS["paper"], {}, only=True)
    for table in ("topics", "topic_coherence"):
        draft.remove(table, pa.table({"method": ["paper"]}))
    draft.empty("paper_rankings")
