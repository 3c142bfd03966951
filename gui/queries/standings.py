"""A ranking as the page shows it. The methods need pandas, so they are imported on first use."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from etl.competitor_sets import saved_sets
from gui.queries.extract import Extract
from gui.queries.scope import Row
from gui.wording import SIDES

if TYPE_CHECKING:
    import pandas as pd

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
class Rivals:
    """Which ranking, and which of its places. None means any."""

    kind: str
    basis: str
    city: str | None = None
    price_band: str | None = None
    cuisine: str | None = None
    set_name: str | None = None


@dataclass(frozen=True)
class Choices:
    """What the ranking of a kind can be narrowed and weighted by."""

    has_paper: bool
    facets: dict[str, list[str]]
    sets: dict[str, list[str]]
    topics: list[Row]


@dataclass(frozen=True)
class Standings:
    choices: Choices
    explanation: str
    places: list[Row]
    chosen: Row | None
    reasons: list[Row]
    heat_places: list[Row]
    heat_topics: list[Row]
    heat: np.ndarray


def standings(
    extract: Extract, rivals: Rivals, lam: float, weights: dict[str, float], place_id: str | None
) -> Standings:
    """The order for these choices, and the reasons for one place: the given one, or the first."""
    from etl.rankings import BASIS

    explanation = {
        "stars": BASIS,
        "words": "Only what guests wrote counts here, and not the stars that they gave.",
        "paper": "The published method, for study. It foretells later ratings poorly.",
    }[rivals.basis]
    whole, choices = extract.keep(
        (rivals.kind, rivals.basis), lambda: _load(extract, rivals.kind, rivals.basis)
    )
    ranking = whole and extract.keep(
        rivals,
        lambda: whole.among(
            city=rivals.city,
            price_band=rivals.price_band,
            cuisine=rivals.cuisine,
            place_ids=choices.sets.get(rivals.set_name),
        ),
    )
    if ranking is None or len(ranking.places) < 2:
        return Standings(choices, explanation, [], None, [], [], [], np.empty((0, 0)))
    by_stars = ranking.by_lambda([lam]).set_index("place_id")["star_rank"]
    table = ranking.table(lam, weights).join(by_stars, on="place_id")
    places = _records(table)
    for place in places:
        if "best_rank" in place:
            place["range"] = (place["best_rank"], place["worst_rank"], place["has_enough_reviews"])
    chosen = next((place for place in places if place["place_id"] == place_id), places[0])
    reasons = _records(ranking.breakdown(chosen["place_id"], lam, weights))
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
    return Standings(choices, explanation, places, chosen, reasons, shown, _records(topics), heat)


def _load(extract: Extract, kind: str, basis: str) -> tuple[Ranking | None, Choices]:
    from etl.rankings import load_ranking

    method = "paper" if basis == "paper" else "default"
    with extract.read() as connection:
        ranking = load_ranking(extract, kind, method=method, words_only=basis == "words")
        has_paper = bool(connection.execute("from paper_rankings limit 1").fetchall())
        sets = saved_sets(connection)
    if ranking is None:
        return None, Choices(has_paper, {}, {}, [])
    facets = {
        key: sorted(ranking.places[column].explode().dropna().unique())
        for key, column in (("city", "city"), ("price_band", "price_band"), ("cuisine", "cuisines"))
    }
    topics = ranking.topics.dropna(subset="language").sort_values("weight", ascending=False)
    return ranking, Choices(has_paper, facets, sets, _records(topics))


def _records(frame: pd.DataFrame) -> list[Row]:
    """Plain values, so that the window needs no pandas to take them."""
    columns = (frame[name].to_numpy(object, na_value=None).tolist() for name in frame)
    return [dict(zip(frame, values, strict=True)) for values in zip(*columns, strict=True)]
