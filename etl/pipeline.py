"""The pipeline: load what has arrived, then bring every analysis up to date."""

import time
from collections.abc import Callable
from contextlib import suppress

from db.errors import WarehouseBusy
from db.progress import Progress, silent
from db.workspace import Workspace

STEPS = (
    "cleaning",
    "sentiment",
    "topics",
    "tone",
    "helpfulness",
    "insights",
    "ranking",
)
"""The modules of `etl.steps`, in the order in which they start. Each has `run(job)`, and may read
the results of those before it."""

_SECONDS_BETWEEN_LOOKS = 0.5


def is_behind(workspace: Workspace) -> bool:
    """Whether `refresh` has reviews to load or analyse. Quick, and imports nothing heavy."""
    if workspace.inbox.waiting():
        return True
    with workspace.read() as connection:
        [(has_reviews, current_steps)] = connection.execute(
            "select exists (from core.reviews),"
            " (select count(*) from results.steps semi join meta.state using (revision))"
        ).fetchall()
    return has_reviews and current_steps < len(STEPS)


def refresh(workspace: Workspace, progress: Progress = silent, *, refit: bool = False) -> list[str]:
    """Load the inbox and analyse. Returns what the steps had to say, such as too few reviews.

    Models are fitted again when the reviews have grown enough or, with `refit`, regardless.
    """
    if refit or is_behind(workspace):
        from etl.loading import load_inbox
        from etl.reimports import take_back_misread

        load_inbox(workspace, progress)
        take_back_misread(workspace)
        with workspace.analysing():
            if refit or is_behind(workspace):
                from etl.jobs import analyse

                analyse(workspace, STEPS, progress, refit)
    with workspace.read() as connection:
        notes = connection.execute("select note from analysis_notes").fetchall()
    return [note for (note,) in notes]


def follow(
    workspace: Workspace, running: Callable[[], bool], progress: Progress = silent
) -> list[str]:
    """Keep the results up to date while `running()`, as during a crawl, and once more after."""
    while running():
        if workspace.inbox.waiting():
            # Batches are safe in the inbox, so a busy warehouse need not end a crawl.
            with suppress(WarehouseBusy):
                refresh(workspace)
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    return refresh(workspace, progress)
