"""What the default topics and the paper's share: their input from the warehouse, and their rows."""

from dataclasses import replace

import pandas as pd

from analysis.text.corpus import Corpus
from analysis.topics.model import TopicModel, label
from db.workspace import Connection, Workspace
from etl.rankings import STEPS
from etl.review_groups import Group


def with_facts(workspace: Workspace, corpora: dict[str, Corpus]) -> dict[str, Corpus]:
    """The corpora with each place's `name` and `city`, and each unrated review's `sentiment`."""
    if not corpora:
        return {}
    with workspace.read() as connection:
        places = connection.sql("select place_id, name, city from core.places").df()
        unrated = connection.sql("""
            select review_id, score as sentiment
            from results.review_sentiment
            semi join (from core.reviews where rating is null) using (review_id)
            where polarity <> 'neutral'
        """).df()
    places, unrated = places.astype("str"), unrated.astype({"review_id": "str"})
    return {
        code: replace(
            corpus,
            reviews=corpus.reviews.merge(places, "left", "place_id").merge(
                unrated, "left", "review_id"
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


def forget_paper(connection: Connection) -> None:
    connection.execute(f"""
        delete from results.models where step = '{STEPS["paper"]}';
        delete from results.topics where method = 'paper';
        delete from results.topic_coherence where method = 'paper';
        delete from results.paper_rankings
    """)
