"""What the warehouse knows of a corpus's reviews: their aspects and their labels."""

from collections.abc import Mapping

import pandas as pd
import pyarrow.compute as pc

from analysis.helpfulness.content import with_aspects
from analysis.text.corpus import Corpus
from db.workspace import Workspace
from etl.jobs import Snapshot


def with_stored_aspects(workspace: Workspace, corpora: Mapping[str, Corpus]) -> list[Corpus]:
    """The corpora of stored reviews, ready to be scored."""
    if not corpora:
        return []
    wanted = pd.concat(
        corpus.reviews[["review_id"]].assign(corpus=number, review=range(len(corpus)))
        for number, corpus in enumerate(corpora.values())
    )
    with workspace.read() as connection:
        connection.register("wanted", wanted)
        mentions = connection.sql(
            "select corpus, review, aspect from aspect_mentions join wanted using (review_id)"
        ).to_arrow_table()
    return [
        with_aspects(corpus, mentions.filter(pc.equal(mentions["corpus"], number)))
        for number, corpus in enumerate(corpora.values())
    ]


def stored_labels(workspace: Workspace) -> pd.Series:
    """`is_helpful` by `review_id`, where it is known."""
    with workspace.read() as connection:
        known = connection.sql(
            "select review_id, is_helpful from review_helpfulness where is_helpful is not null"
        ).df()
    return known.set_index("review_id")["is_helpful"].astype("boolean")


def stored_corpora(workspace: Workspace) -> list[Corpus]:
    """Every review of an analysed workspace, by language, ready to be scored."""
    with workspace.read() as connection:
        [(revision,)] = connection.execute("select revision from meta.state").fetchall()
    return with_stored_aspects(workspace, Snapshot(workspace, revision).after(0))
