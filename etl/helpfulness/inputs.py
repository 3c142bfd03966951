"""What the warehouse knows of a corpus's reviews: their aspects and their labels."""

from collections.abc import Mapping

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analysis.helpfulness.content import with_aspects
from analysis.text.corpus import Corpus
from db.workspace import Connection, Workspace
from etl.snapshot import Snapshot


def with_stored_aspects(
    connection: Connection, corpora: Mapping[str, Corpus], opinions: str = "aspect_opinions"
) -> list[Corpus]:
    """The corpora of stored reviews, ready to be scored."""
    if not corpora:
        return []
    wanted = pd.concat(
        corpus.reviews[["review_id"]].assign(corpus=number, review=range(len(corpus)))
        for number, corpus in enumerate(corpora.values())
    )
    connection.register("wanted", pa.Table.from_pandas(wanted, preserve_index=False))
    mentions = connection.sql(
        "select corpus::smallint as corpus, review::integer as review, aspect"
        f" from {opinions} join wanted using (review_id)"
    ).to_arrow_table()
    return [
        with_aspects(corpus, mentions.filter(pc.equal(mentions["corpus"], number)))
        for number, corpus in enumerate(corpora.values())
    ]


def stored_labels(connection: Connection) -> pd.Series:
    """`is_helpful` by `review_id`, where it is known."""
    known = connection.sql(
        "select review_id, is_helpful from review_helpfulness where is_helpful is not null"
    ).df()
    return known.set_index("review_id")["is_helpful"].astype("boolean")


def stored_corpora(workspace: Workspace) -> list[Corpus]:
    """Every review of an analysed workspace, by language, ready to be scored."""
    corpora = Snapshot(workspace).after(0)
    with workspace.read() as connection:
        return with_stored_aspects(connection, corpora)
