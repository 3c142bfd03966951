"""One run of one analysis step: the reviews that it is to read, and where its results go."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from analysis.text.corpus import Corpus, build_corpora, review_languages
from db.progress import Progress
from db.workspace import Connection, Workspace
from etl.results import Arrays, load_models

REVIEW_FACTS = """
    select
        review_id, place_id, kind, revision, review_date, rating_of_5, traveller, helpful_votes,
        coalesce(cardinality(sub_ratings), 0)::integer as sub_rating_count, is_cut,
        reviews.language, title, text, liked, disliked, tip
    from core.reviews
    join core.places using (place_id)
"""


class Snapshot:
    """The reviews up to a revision. They are tokenised once, for all the steps."""

    def __init__(self, workspace: Workspace, revision: int) -> None:
        self.workspace = workspace
        self.revision = revision
        self._corpora: dict[int, dict[str, Corpus]] = {}

    def after(self, since: int) -> dict[str, Corpus]:
        """The reviews added or changed after a revision, by language, in `review_id` order."""
        if since not in self._corpora:
            self._corpora[since] = self._read(since)
        return self._corpora[since]

    def _read(self, since: int) -> dict[str, Corpus]:
        with self.workspace.read() as connection:
            reviews = connection.sql(
                f"""
                select facts.*, cleaned.language as read_in
                from ({REVIEW_FACTS}) as facts
                left join results.cleaned_reviews as cleaned using (review_id, revision)
                where revision > ? and revision <= ?
                order by review_id
                """,
                params=[since, self.revision],
            ).to_arrow_table()
        known = reviews["read_in"]
        detected = iter(review_languages(reviews.filter(known.is_null())))
        languages = [code or next(detected) for code in known.to_pylist()]
        return build_corpora(reviews.drop_columns("read_in"), languages)


@dataclass(frozen=True)
class Job:
    """`since` is the revision that the step last reached, or 0 if it is to start afresh."""

    workspace: Workspace
    step: str
    since: int
    snapshot: Snapshot
    progress: Progress

    def changed(self) -> dict[str, Corpus]:
        """The reviews that the step has not seen as they now are. Costs only as much as those."""
        return self.snapshot.after(self.since)

    def everything(self) -> dict[str, Corpus]:
        """Every review, for fitting a model."""
        return self.snapshot.after(0)

    def models(self) -> dict[str, Arrays]:
        """The step's stored models, unless it is to start afresh."""
        if not self.since:
            return {}
        with self.workspace.read() as connection:
            return load_models(connection, self.step)

    @contextmanager
    def storing(self, notes: Iterable[str] = ()) -> Iterator[Connection]:
        """The one transaction in which a step stores its results, and is marked as done.

        `notes` are sentences for the user, and replace the step's earlier ones.
        """
        with self.workspace.write() as connection:
            if not self.since:
                connection.execute("delete from results.models where step = ?", [self.step])
            yield connection
            connection.execute("delete from results.steps where step = ?", [self.step])
            connection.execute(
                "insert into results.steps values (?, ?, ?)",
                [self.step, self.snapshot.revision, list(notes)],
            )
