"""What jobs do. Each function runs in a process of its own and imports what it needs there."""

import math
import time
from pathlib import Path

from db.workspace import Workspace
from gui.work.child import Reporter

WAITING = "Waiting for another program to close the warehouse"
UP_TO_DATE = "Up to date"
_SECONDS_TO_LINGER = 4


def _workspace(folder: Path, progress: Reporter) -> Workspace:
    """The user can cancel a job, so it never gives up on a busy warehouse by itself."""
    return Workspace(folder, patience=math.inf, on_wait=lambda _: progress(WAITING))


def catch_up(folder: Path, progress: Reporter) -> None:
    """Load and analyse until nothing new has come for a while, so a crawl needs one process."""
    from etl.pipeline import is_behind, refresh

    workspace = _workspace(folder, progress)
    while is_behind(workspace):
        progress("Reading new reviews")
        refresh(workspace, progress)
        progress(UP_TO_DATE)
        deadline = time.monotonic() + _SECONDS_TO_LINGER
        while time.monotonic() < deadline and not workspace.inbox.waiting():
            progress.obey()
            time.sleep(0.2)
