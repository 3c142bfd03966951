"""The groups of reviews that each have their own topics and tone, and when to fit those again."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.text.corpus import Corpus, build_corpora
from analysis.text.language import language
from db.progress import Progress
from db.workspace import Connection
from etl.jobs import REVIEW_FACTS, Job

_GROWTH = 1.25


class Group(NamedTuple):
    """Languages are kept apart, or each would become a topic."""

    kind: str
    language: str

    @property
    def is_readable(self) -> bool:
        """Without a list of stop words, every topic would be made of them."""
        return bool(language(self.language).words("stop"))

    def reporter(self, side: str, progress: Progress) -> Progress:
        """Says what is being done about a side's topics."""
        topics = f"{side} topics of {self.kind} reviews in {language(self.language).name}"
        return lambda doing: progress(f"Finding the {topics}: {doing}")

    def rows(self, corpus: Corpus) -> np.ndarray:
        """The group's reviews in the corpus of its language."""
        return np.flatnonzero(corpus.reviews["kind"] == self.kind)


def group_sizes(connection: Connection) -> dict[Group, int]:
    """Largest first."""
    rows = connection.execute("""
        select kind, cleaned.language, count(*)
        from results.cleaned_reviews as cleaned
        join core.reviews using (review_id)
        join core.places using (place_id)
        group by all
        order by count(*) desc, kind, cleaned.language
    """).fetchall()
    return {Group(kind, code): size for kind, code, size in rows}


def outgrown(sizes: Mapping[Group, int], fitted_on: Mapping[Group, int]) -> list[Group]:
    """The groups that have grown by a quarter since they were fitted, or shrunk as much."""
    return [
        group
        for group in {**sizes, **fitted_on}
        if not fitted_on.get(group, 0) / _GROWTH
        < sizes.get(group, 0)
        < fitted_on.get(group, 0) * _GROWTH
    ]


def whole_groups(job: Job, groups: list[Group], sizes: Mapping[Group, int]) -> dict[str, Corpus]:
    """Corpora with all the reviews of these groups. A small one does not cost a full reading."""
    if not groups:
        return {}
    if not job.since or 3 * sum(sizes[group] for group in groups) > sum(sizes.values()):
        return job.everything()
    with job.workspace.read() as connection:
        connection.register("wanted", pd.DataFrame(groups, columns=["kind", "read_in"]))
        reviews = connection.sql(f"""
            select facts.*, read_in
            from ({REVIEW_FACTS}) as facts
            join (select review_id, revision, language as read_in from results.cleaned_reviews)
                using (review_id, revision)
            semi join wanted using (kind, read_in)
            order by review_id
        """).to_arrow_table()
    return build_corpora(reviews.drop_columns("read_in"), reviews["read_in"].to_pylist())
