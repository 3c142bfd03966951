"""Handing what was collected to the inbox, in small batches."""

import pyarrow as pa

from crawler.journal import Journal, Trail
from db.batches import from_observations
from db.records import Observation


class Outbox:
    """A trail is saved after the reviews that it notes, so it never claims one that was lost."""

    def __init__(self, journal: Journal, run_id: str) -> None:
        self.journal, self.run_id = journal, run_id
        self._waiting: dict[str, list[Observation]] = {}
        self._trails: dict[str, Trail] = {}

    def add(self, site: str, observations: list[Observation]) -> None:
        self._waiting.setdefault(site, []).extend(observations)

    def note(self, trail: Trail) -> None:
        self._trails[trail.name] = trail

    def flush(self) -> list[pa.Table]:
        """Drop what is waiting, and return it."""
        dropped = []
        for site in list(self._waiting):
            if self._waiting[site]:
                rows = from_observations(self._waiting[site])
                self.journal.workspace.inbox.drop(rows, origin=site, run_id=self.run_id)
                dropped.append(rows)
            del self._waiting[site]
        while self._trails:
            self.journal.save(self._trails.popitem()[1])
        return dropped
