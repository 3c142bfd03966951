"""A review's sentiment word by word, and users' corrections of it."""

from collections.abc import Sequence
from typing import NamedTuple

from db.errors import GuestlensError
from db.workspace import Connection, Workspace
from etl.sentiment.models import sentiment_model

POLARITIES = ("positive", "negative", "neutral")


class WordWeight(NamedTuple):
    """What the characters `start:end` of a `field`, such as the title, add to the score."""

    field: str
    start: int
    end: int
    word: str
    weight: float


def explain(connection: Connection, review_ids: Sequence[str]) -> dict[str, list[WordWeight]]:
    """The words of each analysed review. Their weights sum to its score plus the threshold."""
    import numpy as np

    from analysis.sentiment.reading import read_corpus
    from analysis.text.corpus import PARTS, build_corpora

    reviews = connection.sql(
        f"select review_id, cleaned.language, {', '.join(PARTS)} from core.reviews"
        " join results.cleaned_reviews as cleaned using (review_id)"
        " where review_id in (select unnest(?::varchar[]))",
        params=[list(review_ids)],
    ).to_arrow_table()
    found: dict[str, list[WordWeight]] = {key: [] for key in reviews["review_id"].to_pylist()}
    for code, corpus in build_corpora(reviews, reviews["language"].to_pylist()).items():
        weights = read_corpus(corpus, sentiment_model(connection, code)).contributions()
        tokens, ids = corpus.tokens, corpus.reviews["review_id"].tolist()
        places = np.flatnonzero(weights)
        texts = tokens.text_numbers()
        for place, word in zip(places, tokens.quotes(places, places), strict=True):
            review, part = divmod(int(texts[place]), len(PARTS))
            start, weight = int(tokens.starts[place]), float(weights[place])
            found[ids[review]].append(
                WordWeight(PARTS[part], start, start + len(word), word, weight)
            )
    return found


def correct_polarity(workspace: Workspace, review_id: str, polarity: str | None) -> None:
    """Set a review's polarity for good or, with None, give it back to the model."""
    if polarity not in (None, *POLARITIES):
        raise GuestlensError(f'"{polarity}" is no polarity. Choose from {", ".join(POLARITIES)}.')
    with workspace.write() as connection:
        if not connection.execute("from core.reviews where review_id = ?", [review_id]).fetchall():
            raise no_such_review(review_id)
        connection.execute("delete from own.polarities where review_id = ?", [review_id])
        if polarity:
            connection.execute("insert into own.polarities values (?, ?)", [review_id, polarity])


def no_such_review(review_id: str) -> GuestlensError:
    return GuestlensError(
        f'No analysed review has the id "{review_id}". Take one from review_sentiment.'
    )
