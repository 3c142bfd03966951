"""The few facts of each review that every page filters and counts by.

Joining them from the marts costs more than all else that a page does. So they are written to a
small temporary file once for each change of the warehouse, and pages read that.
"""

import shutil
import tempfile
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from db.workspace import Connection, Workspace
from gui.queries.scope import quoted

_FACTS = """
    select
        review_id, reviews.place_id, listing_id, source, places.kind, review_date, rating_of_5,
        traveller, review_sentiment.language, polarity, reply is not null as answered,
        review_helpfulness.score::float as usefulness
    from reviews
    join (select listing_id, source from listings) using (listing_id)
    join (select place_id, kind from places) as places using (place_id)
    left join review_sentiment using (review_id)
    left join review_helpfulness using (review_id)
"""


class Extract:
    """Its file lasts for as long as anything refers to it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        folder = tempfile.mkdtemp(prefix="guestlens-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self._file = quoted(str(Path(folder) / "facts.parquet"))
        with workspace.read() as connection:
            self.stamp = workspace.stamp()
            started = time.monotonic()
            connection.execute(f"copy ({_FACTS}) to {self._file} (compression uncompressed)")
            self.seconds = time.monotonic() - started

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A turn at the warehouse, with the view `facts` added."""
        with self._workspace.read() as connection:
            connection.execute(f"create temp view facts as from read_parquet({self._file})")
            yield connection
