"""A repeatable sample of a workspace's reviews in one language."""

from analysis.text.corpus import Corpus, build_corpora
from db.errors import GuestlensError
from db.workspace import Workspace
from etl.snapshot import REVIEW_FACTS


def sample_corpus(
    workspace: Workspace, size: int, code: str | None = None, kind: str | None = None
) -> Corpus:
    """At most `size` reviews with words, in this language or else the commonest."""
    with workspace.read() as connection:
        reviews = connection.sql(
            f"""
            with worded as (
                select facts.* replace (cleaned.language as language)
                from ({REVIEW_FACTS}) as facts
                join results.cleaned_reviews as cleaned using (review_id, kind)
                where terms <> '' and kind = coalesce($kind, kind)
            )
            from worded
            where language = coalesce($code, (select mode(language order by language) from worded))
            order by review_id
            limit $size
            """,
            params={"size": size, "code": code, "kind": kind},
        ).to_arrow_table()
    if not len(reviews):
        raise GuestlensError("There are no such reviews to learn from. Import or collect some.")
    [corpus] = build_corpora(reviews, reviews["language"].to_pylist()).values()
    return corpus
