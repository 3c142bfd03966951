"""What earlier crawls have read, so that the next one starts where they ended.

Each list of reviews has a small file in the workspace's `crawls` folder, replaced whole, so that
a crawl can be killed at any moment and several can share the folder.
"""

import hashlib
import json
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import duckdb

from db.errors import GuestlensError, Unwritable
from db.files import written_whole
from db.records import Review
from db.workspace import Workspace

_CONTENT = ("review_date", "rating", "title", "text", "liked", "disliked")
_SECONDS_TO_RESUME_WITHIN = 24 * 3600


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def review_key(review: Review) -> str:
    return review.review_id or digest(*(getattr(review, name) for name in _CONTENT))


def write_whole(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with written_whole(path) as unfinished:
            unfinished.write_text(text, encoding="utf-8")
    except OSError as error:
        raise Unwritable(path.parent, error) from error


@dataclass
class Trail:
    """How far one place's list of reviews has been read.

    A stretch is a run of neighbouring reviews, newest first: each one's key, and whether it was
    wanted. `ends` says that the last stretch reaches the end of the list, and `rereading` that it
    proved to lack reviews. `slack` is the stated length less the reviews seen, as it was when the
    list was last read to its end. `elsewhere` are the addresses of the place's lists in other
    languages, and `page_urls` those of this list's pages, where no offset gives them.
    """

    name: str
    url: str
    selection: str
    source: str | None = None
    stretches: list[dict[str, bool]] = field(default_factory=list)
    ends: bool = False
    rereading: bool = False
    stated: int | None = None
    slack: int = 0
    finished_at: float | None = None
    filled: dict[str, int] = field(default_factory=dict)
    elsewhere: list[str] = field(default_factory=list)
    page_urls: list[str] = field(default_factory=list)

    def seen(self) -> dict[str, bool]:
        return {key: kept for stretch in self.stretches for key, kept in stretch.items()}

    @property
    def has_gap(self) -> bool:
        return self.finished_at is None or self.slack > 0


class Journal:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.folder = workspace.folder / "crawls"
        self._held: dict[str | None, set[str] | None] = {}

    def trail(self, place: object, url: str, selection: str) -> Trail:
        """The place's trail, or a fresh one if the workspace no longer has its reviews."""
        name = digest(place, selection)
        trail = self._read(self.folder / "places" / f"{name}.json")
        if trail is None or not self._is_held(trail):
            return Trail(name, url, selection)
        trail.url = url
        return trail

    def save(self, trail: Trail) -> None:
        write_whole(self.folder / "places" / f"{trail.name}.json", json.dumps(vars(trail)))

    def gaps(self, selection: str) -> list[Trail]:
        trails = filter(None, map(self._read, sorted(self.folder.glob("places/*.json"))))
        return [trail for trail in trails if trail.has_gap and trail.selection == selection]

    def begin(self, crawl: str) -> float:
        """When this crawl began: now, or earlier if it was interrupted."""
        marker = self.folder / "unfinished" / crawl
        with suppress(OSError, ValueError):
            began = float(marker.read_text(encoding="utf-8"))
            return max(began, time.time() - _SECONDS_TO_RESUME_WITHIN)
        write_whole(marker, str(began := time.time()))
        return began

    def end(self, crawl: str) -> None:
        (self.folder / "unfinished" / crawl).unlink(missing_ok=True)

    def _read(self, path: Path) -> Trail | None:
        try:
            return Trail(**json.loads(path.read_text(encoding="utf-8")))
        except (OSError, ValueError, TypeError):
            return None

    def _is_held(self, trail: Trail) -> bool:
        """An undone crawl, a deleted place or a restored backup takes reviews away."""
        kept = {key for key, wanted in trail.seen().items() if wanted}
        if kept and trail.source not in self._held:
            self._held[trail.source] = self._held_keys(trail.source)
        held = self._held.get(trail.source)
        return held is None or kept <= held

    def _held_keys(self, source: str | None) -> set[str] | None:
        """The keys of the source's reviews in the workspace. None if the warehouse is in use."""
        keys = set()
        # The inbox comes first, because a batch leaves it only once it is in the warehouse.
        for path in self.workspace.inbox.waiting():
            with suppress(OSError, GuestlensError):
                rows = self.workspace.inbox.read(path).rows.select(["review_id", *_CONTENT])
                keys |= {review_key(Review(**row)) for row in rows.to_pylist()}
        if not self.workspace.warehouse.exists():
            return keys
        of_source = "from raw.reviews where starts_with(place_id, $1 || ':') and source_review_id"
        try:
            with self.workspace.read() as connection:
                named = connection.execute(
                    f"select source_review_id {of_source} is not null", [source]
                ).fetchall()
                unnamed = connection.execute(
                    f"select {', '.join(_CONTENT)} {of_source} is null", [source]
                ).fetchall()
        except (GuestlensError, duckdb.Error):
            return None
        return keys | {key for (key,) in named} | {digest(*row) for row in unnamed}
