"""The default ranking of each kind of place, and the evidence from which users rank again."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from analysis.ranking.contest import Contest, Evidence
from analysis.ranking.criteria import LEAST_POSITIVE_RATING
from analysis.ranking.memberships import Discussion
from analysis.threads import in_threads
from etl.jobs import Job
from etl.rankings import evidence_name
from etl.results import Arrays, Draft, frame

# Where no tone could be learnt, sentiment stands in for it: a clear opinion is near 5 or 2 stars.
# Reviews are matched with their topics by a hash of their ids, which is far quicker than by text.
_OPINIONS = """
    with toneless as (
        select review_id, 3.5 + 1.5 * tanh(score / 4) as tone
        from drafted_review_sentiment
        semi join (from drafted_review_tones where tone is null) using (review_id)
        where polarity <> 'neutral'
    ),

    read as (
        select
            hash(review_id) as key, place_id, kind, language, rating_of_5, has_halves,
            case when review_date <= current_date + 1 then review_date end as review_date,
            coalesce(reviews.tone, toneless.tone) as words,
            coalesce(rating_of_5 + coalesce(lift, 0), words) as stars
        from drafted_review_tones as reviews
        left join toneless using (review_id)
    )

    from read where stars is not null
"""
_TOPICS = """
    select topic_id, kind, side, language, (row_number() over (order by topic_id) - 1) as topic
    from drafted_topics
    where method = 'default'
"""
_SHARES = f"""
    select hash(review_id) as key, topic::integer as topic, share
    from drafted_review_topics
    join ({_TOPICS}) using (topic_id)
"""
_TABLES = ("place_rankings", "place_criteria", "criteria")


def run(job: Job) -> None:
    with job.read("review_sentiment", "review_tones", "topics", "review_topics") as connection:
        reviews = connection.sql(_OPINIONS).to_arrow_table()
        topics = connection.sql(f"{_TOPICS} order by topic").df()
        cells = connection.sql(_SHARES).fetchnumpy()
    job.progress("Ranking the places")
    job.draft.empty(*_TABLES)
    models: dict[str, Arrays] = {}
    for kind, discussion in _discussions(reviews, topics, cells):
        models |= _rank(job.draft, kind, discussion)
    job.keep_models(models, only=True)


def _discussions(
    table: pa.Table, topics: pd.DataFrame, cells: dict[str, Any]
) -> Iterator[tuple[str, Discussion]]:
    """Each kind's. The reviews are put in one order, so that every sum comes out the same."""
    reviews = frame(table)
    reviews = reviews.take(np.argsort(reviews["key"].to_numpy()))
    rows = pd.Index(reviews["key"]).get_indexer(cells["key"])
    known = rows >= 0
    shares = sparse.csr_array(
        (cells["share"][known], (rows[known], cells["topic"][known])),
        (len(reviews), len(topics)),
        float,
    )
    for kind in reviews["kind"].cat.categories:
        own, on = (np.flatnonzero(it["kind"] == kind) for it in (reviews, topics))
        said = reviews.take(own).reset_index(drop=True)
        yield kind, Discussion(said, topics.take(on).reset_index(drop=True), shares[own][:, on])


def _rank(draft: Draft, kind: str, discussion: Discussion) -> dict[str, Arrays]:
    reviews = discussion.reviews
    evidence, by_words = in_threads(
        discussion.mended, (reviews[it].to_numpy(float) for it in ("stars", "words"))
    )
    memberships = discussion.memberships().astype(np.float32)
    contest, words = Contest(evidence), Contest(by_words).standings()
    standings = contest.standings().drop(columns=["praise", "complaints"])
    standings = standings.assign(kind=kind, words_rank=words["rank"], words_score=words["score"])
    draft.add("place_rankings", standings.join(_counts(reviews), on="place_id"))
    draft.add("criteria", pa.table({"kind": [kind], "topic_ids": [evidence.topic_ids.tolist()]}))
    draft.add("place_criteria", _criteria(kind, evidence, memberships, contest.contributions()))
    return {
        evidence_name(kind, "plain"): {"memberships": memberships},
        evidence_name(kind, "stars"): evidence.to_arrays(),
        evidence_name(kind, "words"): by_words.to_arrays(),
    }


def _counts(reviews: pd.DataFrame) -> pd.DataFrame:
    ratings = reviews["rating_of_5"]
    by_place = reviews.assign(
        low=ratings < LEAST_POSITIVE_RATING, high=ratings >= LEAST_POSITIVE_RATING
    ).groupby("place_id")
    return by_place.agg(
        reviews=("low", "size"),
        low_stars=("low", "sum"),
        high_stars=("high", "sum"),
        mean_rating=("rating_of_5", "mean"),
    )


def _criteria(
    kind: str, evidence: Evidence, memberships: np.ndarray, contributions: np.ndarray
) -> pa.Table:
    matrices = {
        "memberships": np.pad(memberships, [(0, 0), (0, 2)]),
        "strengths": evidence.strengths,
        "contributions": contributions,
    }
    places, width = contributions.shape
    offsets = np.arange(places + 1) * width
    lists = {
        name: pa.LargeListArray.from_arrays(offsets, it.ravel()) for name, it in matrices.items()
    }
    return pa.table({"place_id": evidence.place_ids, "kind": pa.repeat(kind, places), **lists})
