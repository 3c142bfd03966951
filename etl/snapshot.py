"""The reviews as one analysis reads them."""

from collections.abc import Collection
from threading import RLock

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


class Snapshot:
    """The reviews up to a revision, by default the latest, by language and in `review_id` order.

    They are tokenised once, for all the steps.
    """

    def __init__(self, workspace: Workspace, draft: Draft | None = None) -> None:
        self._draft = draft or Draft(workspace)
        with workspace.read() as connection:
            [(self.revision,)] = connection.execute("select revision from meta.state").fetchall()
        self._corpora: dict[int | frozenset[Group], dict[str, Corpus]] = {}
        self._lock = RLock()

    def after(self, since: int) -> dict[str, Corpus]:
        """The reviews added or changed after a revision."""
        with self._lock:
            if since not in self._corpora:
                self._corpora[since] = self._read(f"revision > {since}")
            return self._corpora[since]

    def of(self, groups: Collection[Group]) -> dict[str, Corpus]:
        """At least the reviews of these groups, once they are cleaned."""
        with self._lock:
            for key, corpora in self._corpora.items():
                if key == 0 or (isinstance(key, frozenset) and key.issuperset(groups)):
                    return corpora
            corpora = self._corpora[frozenset(groups)] = self._read("true", groups)
            return corpora

    def forget(self) -> None:
        self._corpora = {}
        pa.default_memory_pool().release_unused()

    def _read(self, condition: str, groups: Collection[Group] = ()) -> dict[str, Corpus]:
        parts = _by_language(self._table(condition, groups))
        pa.default_memory_pool().release_unused()
        return tokenized(parts)

    def _table(self, condition: str, groups: Collection[Group]) -> pa.Table:
        """`is_stored` is false where a review has no results yet, and `read_in` its language."""
        cleaned = "select review_id, revision as read_at, language from drafted_cleaned_reviews"
        with self._draft.read("cleaned_reviews") as connection:
            if groups:
                connection.register("wanted", pd.DataFrame(list(groups)))
                cleaned += " semi join wanted using (kind, language)"
            # Sorting here would copy every text.
            return connection.sql(f"""
                select
                    facts.*,
                    read_at is not null as is_stored,
                    case when read_at = revision then cleaned.language end as read_in
                from ({REVIEW_FACTS}) as facts
                {"inner" if groups else "left"} join ({cleaned}) as cleaned using (review_id)
                where {condition} and revision <= {self.revision}
            """).to_arrow_table()


def _by_language(reviews: pa.Table) -> Parts:
    known = reviews["read_in"]
    unread = reviews if known.null_count == len(known) else reviews.filter(known.is_null())
    detected = iter(review_languages(unread))
    languages = [code or next(detected) for code in known.to_pylist()]
    return by_language(reviews.drop_columns("read_in"), languages, order="review_id")
