"""What the pages filter and count by, kept in memory.

Opening the warehouse and joining its marts costs more than all else that a page does, and has to
wait whenever a crawl writes. So most pages read a copy, of which each part is made again only when
what it came from has changed.
"""

import tempfile
import threading
import uuid
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from db.workspace import DISPLACED_MARTS, Connection, Workspace
from gui.queries.scope import quoted
from gui.queries.search import FIELDS, folded


@dataclass(frozen=True)
class _Part:
    """`signature` is a quick query whose result changes whenever that of `select` would."""

    select: str
    signature: str = "select uuid()"


_SMALL = (
    *("places", "listings", "place_rankings", "aspect_impacts", "aspect_changes", "topics"),
    *("topic_quotes", "analysis_notes", "imports", "own.competitor_sets", "own.districts"),
)
# A review's `key` stands for its id, and is far quicker to join by.
_ESSENTIAL = {name: _Part(f"from {name}") for name in _SMALL} | {
    "mentioned": _Part("select distinct aspect from aspect_opinions"),
    "facts": _Part(
        """
        select
            hash(review_id) as key, review_id, reviews.place_id, source, places.kind,
            -- One mistyped year would otherwise be every chart's end, and "the latest year".
            case when review_date <= current_date + 1 then review_date end as review_date,
            rating_of_5, rating_scale, traveller, review_sentiment.language, polarity,
            is_corrected, reply is not null as answered, usefulness
        from reviews
        join (select listing_id, source from listings) using (listing_id)
        join (select place_id, kind from places) as places using (place_id)
        left join review_sentiment using (review_id)
        left join (select review_id, score as usefulness from results.helpfulness_scores)
            using (review_id)
        """,
        """
        select
            (select revision from meta.state),
            (select sum(hash(score, polarity, language)) from results.review_sentiment),
            (select sum(hash(review_id, polarity)) from own.polarities),
            (select sum(hash(score)) from results.helpfulness_scores)
        """,
    ),
}
_FURTHER = {
    "opinions": _Part(
        "select hash(review_id) as key, aspect, polarity from aspect_opinions",
        "select (select revision from results.steps where step = 'sentiment'),"
        " sum(hash(aspect, score)) from aspect_opinions",
    ),
    "subjects": _Part(
        "select hash(review_id) as key, topic_id from review_topics",
        "select (select revision from results.steps where step = 'topics'),"
        " sum(hash(topic_id, share)) from review_topics",
    ),
    "coverage": _Part(
        "select place_coverage.*, url from place_coverage join listings using (listing_id)"
        " where stated is not null",
        "from meta.state",
    ),
    "doubles": _Part(
        "from merge_suggestions",
        "select revision, (select count() from own.distinct_places) from meta.state",
    ),
    "rejections": _Part("from rejected_rows order by file, line limit 1000"),
    "texts": _Part(
        f"""
        select
            hash(review_id) as key, revision,
            {folded(f"concat_ws(' | ', {', '.join(FIELDS)})")} as words
        from core.reviews
        """,
        "from meta.state",
    ),
}
# Folding every text takes seconds, so only those that changed are folded again.
_UPDATE_TEXTS = f"""
    create temp table latest as select hash(review_id) as key, revision from core.reviews;
    delete from memory.texts where (key, revision) not in (select (key, revision) from latest);
    set variable earliest = (
        select min(revision) from latest anti join memory.texts using (key)
    );
    insert into memory.texts
    from (from ({_FURTHER["texts"].select}) where revision >= getvariable('earliest'))
    anti join memory.texts using (key)
"""
_SCHEMAS = (DISPLACED_MARTS, "main", "core", "results", "own", "meta", "raw")


class Extract(Workspace):
    """A workspace whose reads also see the tables above. Several threads may share it."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        # DuckDB makes this folder only if memory runs out.
        spill = Path(tempfile.gettempdir()) / f"guestlens-{uuid.uuid4()}"
        self._memory = duckdb.connect(
            config={"autoinstall_known_extensions": False, "temp_directory": str(spill)}
        )
        self._memory.execute("create schema own")
        self._signatures: dict[str, Any] = {}
        self._kept: dict[Hashable, Any] = {}
        self._turns: dict[int, Connection] = {}
        self._renewing, self._attaching = threading.Lock(), threading.Lock()
        self._users, self._path = 0, ""
        self._stamp: int | None = None

    def refresh(self, *, whole: bool) -> int:
        """Catch up with the warehouse, and return its stamp.

        Until the extract is `whole`, every read opens the warehouse for what it lacks.
        """
        with self._renewing, self._attached() as path, closing(self._memory.cursor()) as builder:
            stamp = self.stamp()
            parts = _FURTHER if whole else {}
            if stamp != self._stamp:
                parts = _ESSENTIAL | parts
            builder.execute(f"set search_path = '{path}'; begin")
            signatures = {name: self._renew(builder, name, part) for name, part in parts.items()}
            builder.execute("commit")
            self._signatures |= signatures
            if stamp != self._stamp:
                self._stamp, self._kept = stamp, {}
            return stamp

    @contextmanager
    def read(self, *, warehouse: bool = True) -> Iterator[Connection]:
        """A turn at the extract and, unless the reader can do without it, at the warehouse."""
        if self._stamp is None:
            self.refresh(whole=False)
        lacking = [name for name in _FURTHER if name not in self._signatures]
        with ExitStack() as turn:
            path = turn.enter_context(self._attached()) if warehouse or lacking else "memory.main"
            connection = turn.enter_context(closing(self._memory.cursor()))
            connection.execute(f"set search_path = 'memory.main,memory.own,{path}'; begin")
            for name in lacking:
                connection.execute(f"create temp view {name} as {_FURTHER[name].select}")
            self._turns[threading.get_ident()] = connection
            yield connection

    def interrupt(self, thread: int) -> None:
        """Stop the query that this thread is running, if it is."""
        with suppress(KeyError, duckdb.ConnectionException):
            self._turns[thread].interrupt()

    def keep(self, name: Hashable, make: Callable[[], Any]) -> Any:
        """`make()`, which is not called again until the warehouse has changed."""
        kept = self._kept
        if name not in kept:
            kept[name] = make()
        return kept[name]

    def _renew(self, builder: Connection, name: str, part: _Part) -> Any:
        signature = builder.execute(part.signature).fetchall()
        if signature != self._signatures.get(name):
            if name == "texts" and name in self._signatures:
                builder.execute(_UPDATE_TEXTS)
            else:
                builder.execute(f"create or replace table memory.{name} as {part.select}")
        return signature

    @contextmanager
    def _attached(self) -> Iterator[str]:
        """Hold the warehouse for as long as any thread needs it. Yields its search path."""
        with self._attaching:
            if not self._users:
                self._attach()
            self._users += 1
        try:
            with self.reporting_faults():
                yield self._path
        finally:
            with self._attaching:
                self._users -= 1
                if not self._users:
                    self._memory.execute("detach warehouse")

    def _attach(self) -> None:
        attach = f"attach {quoted(str(self.warehouse))} as warehouse (read_only)"
        for tries_left in reversed(range(10)):
            try:
                self._memory.execute(attach)
                break
            except duckdb.Error:
                # An ordinary read waits its turn, or says what is wrong with the file.
                with super().read():
                    pass
                if not tries_left:
                    raise
        found = self._memory.execute(
            "select schema_name from duckdb_schemas() where database_name = 'warehouse'"
        ).fetchall()
        self._path = ",".join(f"warehouse.{name}" for name in _SCHEMAS if (name,) in found)
