"""A ranking as the page shows it. The methods need pandas, so they are imported on first use."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from db.workspace import Connection, Workspace
from gui.queries.competitors import saved_sets
from gui.queries.scope import Row
from gui.wording import SIDES

if TYPE_CHECKING:
    from etl.rankings import Ranking

BASES = {"stars": "Stars and words", "words": "Words only", "paper": "As published"}
_HEAT_PLACES, _HEAT_TOPICS = 12, 8
_AGAINST_RIVALS = {
    ("positive", True): "More praise",
    ("positive", False): "Less praise",
    ("negative", True): "Fewer complaints",
    ("negative", False): "More complaints",
}


@dataclass(frozen=True)
class Field:
    """All the ranked places of a kind, and what they can be narrowed by."""

    ranking: Ranking | None
    explanation: str
    has_paper: bool
    facets: dict[str, list[str]]
    sets: dict[str, list[str]]
    topics: list[Row]


@dataclass(frozen=True)
class Standings:
    places: list[Row]
    chosen: Row | None
    reasons: list[Row]
    heat_places: list[Row]
    heat_topics: list[Row]
    heat: np.ndarray


def load_field(connection: Connection, workspace: Workspace, kind: str, basis: str) -> Field:
    from etl.rankings import BASIS, load_ranking

    method = "paper" if basis == "paper" else "default"
    ranking = load_ranking(workspace, kind, method=method, words_only=basis == "words")
    has_paper = bool(connection.execute("from paper_rankings limit 1").fetchall())
    explanation = {
        "stars": BASIS,
        "words": "Only what guests wrote counts here, and not the stars that they gave.",
        "paper": "The published method, for study. It foretells later ratings poorly.",
    }[basis]
    if ranking is None:
        return Field(None, explanation, has_paper, {}, {}, [])
    facets = {
        key: sorted(ranking.places[column].explode().dropna().unique())
        for key, column in (("city", "city"), ("price_band", "price_band"), ("cuisine", "cuisines"))
    }
    topics = ranking.topics.dropna(subset="language").sort_values("weight", ascending=False)
    sets = saved_sets(connection)
    return Field(ranking, explanation, has_paper, facets, sets, topics.to_dict("records"))


def standings(
    ranking: Ranking | None, lam: float, weights: dict[str, float], place_id: str | None
) -> Standings:
    """The order for these choices, and the reasons for one place: the given one, or the first."""
    if ranking is None or len(ranking.places) < 2:
        return Standings([], None, [], [], [], np.empty((0, 0)))
    by_stars = ranking.by_lambda([lam]).set_index("place_id")["star_rank"]
    table = ranking.table(lam, weights).join(by_stars, on="place_id")
    places = table.astype(object).where(table.notna(), None).to_dict("records")
    for place in places:
        if "best_rank" in place:
            place["range"] = (place["best_rank"], place["worst_rank"], place["has_enough_reviews"])
    chosen = next((place for place in places if place["place_id"] == place_id), places[0])
    reasons = ranking.breakdown(chosen["place_id"], lam, weights).to_dict("records")
    largest = max(abs(reason["contribution"]) for reason in reasons) or 1
    for reason in reasons:
        reason["effect"] = (reason["contribution"], reason["contribution"] / largest)
        reason["standing"] = _AGAINST_RIVALS[reason["side"], reason["contribution"] > 0]
        if "range" not in chosen:
            # As published, any praise adds and any complaint subtracts, however rivals do.
            reason["standing"] = SIDES[reason["side"]]
    reasons.sort(key=lambda reason: -abs(reason["contribution"]))

    memberships = ranking.heat_map()
    shown = places[:_HEAT_PLACES] + [chosen] * (places.index(chosen) >= _HEAT_PLACES)
    memberships = memberships.loc[[place["place_id"] for place in shown]]
    topics = ranking.topics.set_index("topic_id").loc[memberships.columns]
    topics = topics.assign(said=memberships.sum()).sort_values(["side", "said"], ascending=False)
    topics = topics.groupby("side").head(_HEAT_TOPICS).reset_index()
    heat = memberships[topics["topic_id"]].to_numpy()
    return Standings(places, chosen, reasons, shown, topics.to_dict("records"), heat)
