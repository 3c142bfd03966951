"""The reviews as one analysis reads them."""

from collections.abc import Collection
from threading import Lock

import pandas as pd
import pyarrow as pa

from analysis.text.corpus import Corpus, Parts, by_language, review_languages, tokenized
from db.workspace import Workspace
from etl.results import Draft
from etl.review_groups import Group

REVIEW_FACTS = """
    select
        review_id, place_id, kind, revision, review_date, rating_of_5, traveller, helpful_votes,
        coalesce(cardinality(sub_ratings), 0)::integer as sub_rating_count, is_cut,
        liked is not null or disliked is not null as has_halves,
        reviews.language, title, text, liked, disliked, tip
    from core.reviews
    join core.places using (place_id)
"""
# `read_in` is a review's language if known, and `is_stored` is false if it has no results yet.
_CLEANED = f"""
    select facts.*, true as is_stored, read_in
    from ({REVIEW_FACTS}) as facts
    join (select review_id, language as read_in from drafted_cleaned_reviews {{}}) using (review_id)
"""


class Snapshot:
    """Reviews by language and in `review_id` order, tokenised once for all the steps.

    Other programs may load reviews meanwhile. So one reading, `arrived`, settles which reviews an
    analysis is about, and every other takes those that are cleaned.
    """

    def __init__(self, workspace: Workspace, draft: Draft | None = None) -> None:
        self._draft = draft or Draft(workspace)
        with workspace.read() as connection:
            [(self.revision,)] = connection.execute("select revision from meta.state").fetchall()
        self._corpora: dict[int | frozenset[Group], dict[str, Corpus]] = {}
        self._lock = Lock()

    def __len__(self) -> int:
        """How many reviews are in memory."""
        with self._lock:
            return sum(len(it) for corpora in self._corpora.values() for it in corpora.values())

    def arrived(self, since: int) -> dict[str, Corpus]:
        """The reviews added or changed after a revision, and up to this snapshot's."""
        query = f"""
            select
                facts.*,
                cleaned.revision is not null as is_stored,
                case when cleaned.revision = facts.revision then cleaned.language end as read_in
            from ({REVIEW_FACTS}) as facts
            left join results.cleaned_reviews as cleaned using (review_id)
            where facts.revision > {since} and facts.revision <= {self.revision}
        """
        return self._read(since, query)

    def after(self, since: int) -> dict[str, Corpus]:
        """The reviews that were cleaned at a later revision."""
        return self._read(since, _CLEANED.format(f"where revision > {since}"))

    def of(self, groups: Collection[Group]) -> dict[str, Corpus]:
        """At least the cleaned reviews of these groups."""
        wanted = frozenset(groups)
        for key, corpora in list(self._corpora.items()):
            if key == 0 or (isinstance(key, frozenset) and key >= wanted):
                return corpora
        return self._read(wanted, _CLEANED.format("semi join wanted using (kind, language)"))

    def forget(self) -> None:
        self._corpora = {}
        pa.default_memory_pool().release_unused()

    def _read(self, key: int | frozenset[Group], query: str) -> dict[str, Corpus]:
        with self._lock:
            if key not in self._corpora:
                parts = _by_language(self._table(key, query))
                pa.default_memory_pool().release_unused()
                self._corpora[key] = tokenized(parts)
            return self._corpora[key]

    def _table(self, key: int | frozenset[Group], query: str) -> pa.Table:
        with self._draft.read("cleaned_reviews") as connection:
            if isinstance(key, frozenset):
                connection.register("wanted", pd.DataFrame(list(key)))
            return connection.sql(query).to_arrow_table()


def _by_language(reviews: pa.Table) -> Parts:
    known = reviews["read_in"]
    unread = reviews if known.null_count == len(known) else reviews.filter(known.is_null())
    detected = iter(review_languages(unread))
    languages = [code or next(detected) for code in known.to_pylist()]
    return by_language(reviews.drop_columns("read_in"), languages, order="review_id")
