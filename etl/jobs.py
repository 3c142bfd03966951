"""One analysis: its steps run side by side, and all their results are published at once."""

import gc
import importlib
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from threading import Lock

import pandas as pd
import pyarrow as pa
from threadpoolctl import threadpool_limits

from analysis.text.corpus import Corpus
from analysis.threads import thread_count
from db.progress import Progress
from db.workspace import Connection, Workspace
from etl.results import Arrays, Draft, load_models
from etl.review_groups import Group
from etl.snapshot import Snapshot
from etl.warehouse import forget_doubled

_STEPS_AT_ONCE = 2
_SECONDS_BETWEEN_LOOKS = 0.2
_FIRST_WITHOUT_TEXTS = "insights"
_MANY_IN_MEMORY = 200_000
# The tables that later steps read from the draft.
_WRITTEN_BY = {
    "cleaned_reviews": "cleaning",
    "review_sentiment": "sentiment",
    "aspect_opinions": "sentiment",
    "topics": "topics",
    "review_topics": "topics",
    "review_tones": "tone",
}


def analyse(workspace: Workspace, steps: Sequence[str], progress: Progress, refit: bool) -> None:
    """Run those steps that are behind. If one fails or is cancelled, nothing is stored."""
    pa.default_memory_pool().release_unused()
    draft = _Analysis(workspace, progress).run(steps, refit)
    progress("Storing the results")
    draft.publish()


class _Analysis:
    """What the steps share."""

    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self.workspace, self.draft = workspace, Draft(workspace)
        self.snapshot = Snapshot(workspace, self.draft)
        self._progress, self._speaking = progress, Lock()
        self._steps: dict[str, Future[None]] = {}
        self._is_over = False

    def run(self, steps: Sequence[str], refit: bool) -> Draft:
        with self.workspace.read() as connection:
            done = connection.execute("select step, revision from results.steps").fetchall()
        reached = {} if refit else dict(done)
        due = [step for step in steps if reached.get(step, 0) < self.snapshot.revision]
        # SciPy brings a BLAS of its own, which has to be loaded to be limited.
        importlib.import_module("scipy.linalg")
        # Sums split over threads differ in their last digits, and results must not.
        with threadpool_limits(1, "blas"):
            pool = ThreadPoolExecutor(min(_STEPS_AT_ONCE, thread_count()))
            try:
                for step in due:
                    if step == _FIRST_WITHOUT_TEXTS:
                        pool.submit(self._make_room, list(self._steps.values()))
                    self._steps[step] = pool.submit(Job(self, step, reached.get(step, 0)).run)
                self._finish()
            finally:
                self._is_over = True
                pool.shutdown(cancel_futures=True)
                self.snapshot.forget()
        # A review may have proved to be another's copy while it was analysed.
        self.draft.finish_with(forget_doubled)
        return self.draft

    def _make_room(self, earlier: list[Future[None]]) -> None:
        """The last steps sum up every review, and have no room for that beside many texts."""
        if len(self.snapshot) > _MANY_IN_MEMORY:
            wait(earlier)
            # An exception that has passed between threads is in a cycle with the frames it left.
            gc.collect()
            self.snapshot.forget()

    def _finish(self) -> None:
        running = set(self._steps.values())
        while running:
            # Windows cannot interrupt a wait that has no end.
            done, running = wait(running, _SECONDS_BETWEEN_LOOKS, FIRST_EXCEPTION)
            for step in done:
                step.result()

    def wait_for(self, table: str) -> None:
        if step := self._steps.get(_WRITTEN_BY[table]):
            step.result()
        if self._is_over:
            raise CancelledError

    def progress(self, message: str) -> None:
        with self._speaking:
            if self._is_over:
                raise CancelledError
            self._progress(message)

    def read(self, *drafted: str) -> AbstractContextManager[Connection]:
        for table in drafted:
            self.wait_for(table)
        return self.draft.read(*drafted)

    @cached_property
    def sizes(self) -> dict[Group, int]:
        with self.read("cleaned_reviews") as connection:
            rows = connection.execute("""
                select kind, language, count(*)
                from drafted_cleaned_reviews
                group by all
                order by count(*) desc, kind, language
            """).fetchall()
        return {Group(kind, code): size for kind, code, size in rows}


@dataclass(frozen=True)
class Job:
    """One step's part. `since` is the revision that it last reached, or 0 if it starts afresh."""

    _analysis: _Analysis
    step: str
    since: int

    @property
    def draft(self) -> Draft:
        return self._analysis.draft

    @property
    def revision(self) -> int:
        return self._analysis.snapshot.revision

    @property
    def sizes(self) -> dict[Group, int]:
        """How many reviews each group has, largest first."""
        return self._analysis.sizes

    def run(self) -> None:
        """A step's `run` may return sentences for the user, which replace its earlier ones."""
        notes = importlib.import_module(f"etl.steps.{self.step}").run(self) or []
        pa.default_memory_pool().release_unused()
        self.draft.remove("steps", pa.table({"step": [self.step]}))
        row = {"revision": [self.revision], "notes": pa.array([notes], pa.list_(pa.string()))}
        self.draft.add("steps", pa.table({"step": [self.step], **row}))

    def progress(self, message: str) -> None:
        """Say what is being done. Raises if the analysis has been given up."""
        self._analysis.progress(message)

    def read(self, *drafted: str) -> AbstractContextManager[Connection]:
        """The warehouse, with these results of earlier steps as the views `drafted_<table>`."""
        return self._analysis.read(*drafted)

    def arrived(self) -> dict[str, Corpus]:
        """For the first step: the reviews that are new or changed."""
        return self._analysis.snapshot.arrived(self.since)

    def changed(self) -> dict[str, Corpus]:
        """The reviews that the step has not seen as they now are. Costs only as much as those."""
        return self._cleaned().after(self.since)

    def everything(self) -> dict[str, Corpus]:
        return self._cleaned().after(0)

    def whole(self, groups: Collection[Group]) -> dict[str, Corpus]:
        """Corpora with all the reviews of these groups. Small ones do not cost a full reading."""
        if not groups:
            return {}
        if not self.since or 3 * sum(map(self.sizes.__getitem__, groups)) > sum(
            self.sizes.values()
        ):
            return self.everything()
        return self._cleaned().of(groups)

    def models(self) -> dict[str, Arrays]:
        """The step's stored models, unless it is to start afresh."""
        if not self.since:
            return {}
        with self.read() as connection:
            return load_models(connection, self.step)

    def keep_models(self, models: dict[str, Arrays], *, only: bool = False) -> None:
        self.draft.add_models(self.step, models, only=only or not self.since)

    def forget(self, reviews: Iterable[pd.DataFrame], *tables: str) -> None:
        """Remove these reviews' rows from the tables or, if the step starts afresh, all rows."""
        if not self.since:
            self.draft.empty(*tables)
            return
        for some in reviews:
            for table in tables:
                self.draft.remove(table, some.loc[some["is_stored"], ["review_id"]])

    def _cleaned(self) -> Snapshot:
        self._analysis.wait_for("cleaned_reviews")
        return self._analysis.snapshot
