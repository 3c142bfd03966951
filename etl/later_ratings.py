"""Measuring the ranking on a workspace's own reviews.

The reviews up to a date are analysed in a temporary workspace, so that no model sees a later one.
"""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from analysis.ranking.later_ratings import agreement
from db.backups import back_up
from db.errors import GuestlensError
from db.progress import Progress, silent
from db.workspace import Workspace
from etl.evaluations import store_evaluation
from etl.loading import load_inbox
from etl.paper_ranking import run_paper
from etl.pipeline import STEPS, refresh
from etl.rankings import load_ranking
from etl.warehouse import rebuild

_FEWEST_PLACES = 5
# The other steps are marked as done.
_STEPS_NEEDED = ("cleaning", "sentiment", "topics", "tone", "ranking")
_OUTCOMES = """
    with rated as (
        select place_id, kind, review_date, rating_of_5
        from core.reviews
        join core.places using (place_id)
        where review_date is not null and rating_of_5 is not null
    ),

    cuts as (
        select kind, coalesce($cut::date, quantile_disc(review_date, 0.6)) as cut
        from rated
        group by kind
    )

    select kind, cut, place_id, round(avg(rating_of_5) filter (review_date > cut), 9) as later
    from rated
    join cuts using (kind)
    group by all
    having least(count(*) filter (review_date <= cut), count(*) filter (review_date > cut)) >= $n
    order by kind, place_id
"""


@dataclass
class Evaluation:
    """`tables` has "later_ratings" and "coherence"."""

    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def evaluate_ranking(
    workspace: Workspace,
    progress: Progress = silent,
    *,
    cut: date | None = None,
    fewest_reviews: int = 15,
    paper: bool = True,
) -> Evaluation:
    """Rank on the reviews up to `cut`, compare with the ratings after it, and store the tables.

    Without a `cut`, each kind of place is ranked on the first 60% of its dated ratings.
    """
    load_inbox(workspace, progress)
    with workspace.read() as connection:
        outcomes = connection.sql(_OUTCOMES, params={"cut": cut, "n": fewest_reviews}).df()
        kinds = connection.execute("select distinct kind from core.places order by 1").fetchall()
        coherence = connection.sql("from topic_coherence order by all").df()
    outcomes = outcomes[outcomes.groupby("kind")["place_id"].transform("size") >= _FEWEST_PLACES]
    needs = f"{_FEWEST_PLACES} places with {fewest_reviews} dated ratings on each side of a date"
    if outcomes.empty:
        raise GuestlensError(
            f"The later-ratings test needs {needs}. Collect more, or lower --min-reviews."
        )
    untested = [kind for (kind,) in kinds if kind not in set(outcomes["kind"])]
    notes = [f"The {kind} ranking was not tested: that needs {needs}." for kind in untested]

    with TemporaryDirectory(prefix="guestlens-") as folder:
        progress("Analysing the earlier reviews alone")
        earlier = _as_of(workspace, Path(folder), outcomes[["kind", "cut"]].drop_duplicates())
        refresh(earlier, progress)
        if paper:
            run_paper(earlier, progress)
        tables = [_test(earlier, str(kind), places) for kind, places in outcomes.groupby("kind")]
    found = Evaluation({"later_ratings": pd.concat(tables), "coherence": coherence}, notes)
    store_evaluation(workspace, "ranking", found.tables)
    return found


def _as_of(workspace: Workspace, folder: Path, cuts: pd.DataFrame) -> Workspace:
    copy = Workspace(back_up(workspace, folder))
    load_inbox(copy)
    with copy.write() as connection:
        connection.register("cuts", cuts)
        connection.execute("""
            delete from raw.reviews where review_id not in (
                select review_id
                from core.reviews
                join core.places using (place_id)
                join cuts using (kind)
                where review_date <= cut
            )
        """)
        rebuild(connection)
        connection.execute(
            "insert into results.steps select unnest(?::varchar[]), revision, [] from meta.state",
            [[step for step in STEPS if step not in _STEPS_NEEDED]],
        )
    return copy


def _test(earlier: Workspace, kind: str, outcomes: pd.DataFrame) -> pd.DataFrame:
    rankings = {
        "default": load_ranking(earlier, kind),
        "words only": load_ranking(earlier, kind, words_only=True),
        "paper": load_ranking(earlier, kind, method="paper"),
    }
    tables = {name: it.table().set_index("place_id") for name, it in rankings.items() if it}
    scores = pd.DataFrame({name: table["score"] for name, table in tables.items()})
    scores.insert(1, "mean stars", tables["default"]["mean_rating"].round(9))
    table = agreement(scores, outcomes.set_index("place_id")["later"])
    table.insert(0, "cut", f"{outcomes['cut'].iloc[0]:%Y-%m-%d}")
    table.insert(0, "kind", kind)
    return table
