"""The default ranking of each kind of place, and the evidence from which users rank again."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from analysis.ranking.contest import Contest, Evidence
from analysis.ranking.criteria import LEAST_POSITIVE_RATING
from analysis.ranking.memberships import Discussion
from db.workspace import Connection
from etl.jobs import Job
from etl.rankings import evidence_name
from etl.results import Arrays, replace_rows, store_models

# Where no tone could be learnt, sentiment stands in for it: a clear opinion is near 5 or 2 stars.
_OPINIONS = """
    create or replace temp table opinions as
    with read as (
        select
            review_id, place_id, cleaned.language, rating_of_5, lift,
            case when review_date <= current_date + 1 then review_date end as review_date,
            liked is not null or disliked is not null as has_halves,
            coalesce(tone, case when polarity <> 'neutral' then 3.5 + 1.5 * tanh(score / 4) end)
                as words
        from core.reviews
        semi join (from core.places where kind = $kind) using (place_id)
        join results.cleaned_reviews as cleaned using (review_id)
        left join results.review_tones using (review_id)
        left join results.review_sentiment using (review_id)
    )
    select
        * exclude (lift),
        coalesce(rating_of_5 + coalesce(lift, 0), words) as stars,
        (row_number() over (order by review_id) - 1)::integer as number
    from read
    where rating_of_5 is not null or words is not null
"""


@dataclass
class _Ranked:
    arrays: dict[str, Arrays]
    standings: pd.DataFrame
    place_topics: pa.Table


def run(job: Job) -> None:
    job.progress("Ranking the places")
    with job.workspace.read() as connection:
        kinds = connection.execute("select distinct kind from core.places order by 1").fetchall()
        discussions = {kind: _discussion(connection, kind) for (kind,) in kinds}
    ranked = [_rank(kind, it) for kind, it in discussions.items() if len(it.reviews)]
    with job.storing() as connection:
        connection.execute("delete from results.models where step = ?", [job.step])
        connection.execute("delete from results.place_rankings; delete from results.place_topics")
        for kind in ranked:
            store_models(connection, job.step, kind.arrays)
            replace_rows(connection, "place_rankings", kind.standings, within=pd.DataFrame())
            replace_rows(connection, "place_topics", kind.place_topics, within=pd.DataFrame())


def _discussion(connection: Connection, kind: str) -> Discussion:
    connection.execute(_OPINIONS, {"kind": kind})
    reviews = connection.sql("select * exclude (review_id, number) from opinions order by number")
    connection.execute(
        """
        create or replace temp table criteria as
        select
            topic_id, side, language,
            (row_number() over (order by topic_id) - 1)::integer as topic
        from results.topics
        where method = 'default' and kind = ?
        """,
        [kind],
    )
    frame = reviews.to_arrow_table().to_pandas(date_as_object=False)
    topics = connection.sql("from criteria order by topic").df()
    cells = connection.sql("""
        select number, topic, share
        from results.review_topics
        join criteria using (topic_id)
        join opinions using (review_id)
    """).fetchnumpy()
    shape = (len(frame), len(topics))
    shares = sparse.csr_array((cells["share"], (cells["number"], cells["topic"])), shape, float)
    return Discussion(frame, topics, shares)


def _rank(kind: str, discussion: Discussion) -> _Ranked:
    reviews = discussion.reviews
    evidence, by_words = (
        discussion.mended(reviews[it].to_numpy(float)) for it in ("stars", "words")
    )
    memberships = discussion.memberships().astype(np.float32)
    contest, words = Contest(evidence), Contest(by_words).standings()
    standings = contest.standings().drop(columns=["praise", "complaints"])
    standings = standings.assign(kind=kind, words_rank=words["rank"], words_score=words["score"])
    return _Ranked(
        {
            evidence_name(kind, "plain"): {"memberships": memberships},
            evidence_name(kind, "stars"): evidence.to_arrays(),
            evidence_name(kind, "words"): by_words.to_arrays(),
        },
        standings.join(_counts(reviews), on="place_id"),
        _place_topics(evidence, memberships, contest.contributions()),
    )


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


def _place_topics(
    evidence: Evidence, memberships: np.ndarray, contributions: np.ndarray
) -> pa.Table:
    places, topics = np.indices(contributions.shape, np.int32).reshape(2, -1)
    return pa.table(
        {
            "place_id": pa.DictionaryArray.from_arrays(places, evidence.place_ids),
            "topic_id": pa.DictionaryArray.from_arrays(topics, evidence.topic_ids),
            "membership": np.pad(memberships, [(0, 0), (0, 2)]).ravel(),
            "strength": evidence.strengths.ravel(),
            "contribution": contributions.ravel(),
        }
    )
