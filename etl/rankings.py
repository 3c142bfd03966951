"""Rankings as users ask for them: load a kind's once, then choose rivals, λ and topic weights."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.ranking.contest import Contest, Evidence, Weights
from analysis.ranking.criteria import NOUNS, OTHER, SIDES
from analysis.text.language import fold
from db.errors import GuestlensError
from db.workspace import Connection, Workspace
from etl.results import load_models

STEPS = {"default": "ranking", "paper": "paper_ranking"}
"""Under which step's name each method's evidence is stored."""

BASIS = (
    "The stars decide most of the order, and the words adjust it. Recent reviews count more, and"
    " places with few reviews are drawn toward the average. Topics show where a score comes from."
)
"""What the default ranking uses, as said to users."""

TABLE_6_LAMBDAS = (0.1, 0.2, 0.3, 0.4, 0.5)
_HEAVIEST = 1_000_000
_DEFINING_TERMS = 4
_PLACES = """
    select
        place_id, name, places.kind, city, price_band, cuisines, mean_rating,
        coalesce(reviews, 0) as reviews,
        coalesce(low_stars, 0) as low_stars,
        coalesce(high_stars, 0) as high_stars
    from core.places
    left join results.place_rankings using (place_id)
    where places.kind = ?
"""


@dataclass(frozen=True, eq=False)
class Ranking:
    """Some places of one kind, as rivals.

    `places` has `place_id`, `name`, `kind`, `city`, `price_band`, `cuisines`, `reviews`,
    `mean_rating`, `low_stars` and `high_stars`, and is indexed by row of the evidence. `topics` has
    `topic_id`, `side`, `language`, `label`, its first `terms` and `weight`, in the order of the
    evidence's columns.
    """

    places: pd.DataFrame
    topics: pd.DataFrame
    evidence: Evidence
    memberships: np.ndarray

    def among(
        self,
        *,
        city: str | None = None,
        price_band: str | None = None,
        cuisine: str | None = None,
        place_ids: Collection[str] | None = None,
    ) -> "Ranking":
        """Only the places that match all that is given, case and accents aside. May have none."""
        places = self.places
        for column, wanted in (("city", city), ("price_band", price_band), ("cuisines", cuisine)):
            if wanted is not None:
                values = places[column].explode().dropna()
                spellings = [it for it in values.unique() if _plain(it) == _plain(wanted)]
                places = places.loc[values.index[values.isin(spellings)].unique()]
        if place_ids is not None:
            places = places[places["place_id"].isin(list(place_ids))]
        return replace(self, places=places)

    def table(self, lam: float = 0.5, weights: Weights | None = None) -> pd.DataFrame:
        """The ranking, best first. See `Contest.standings`. Quick enough to follow a slider."""
        check_choices(lam, weights)
        standings = self._contest.standings(lam, weights)
        facts = self.places.reset_index(drop=True)
        standings.insert(2, "name", facts["name"])
        table = standings.join(facts[["kind", "city", "reviews", "mean_rating"]])
        return table.sort_values("rank", kind="stable", ignore_index=True)

    def breakdown(
        self, place_id: str, lam: float = 0.5, weights: Weights | None = None
    ) -> pd.DataFrame:
        """What each topic adds to a place's score, largest first. The rows add up to the score."""
        check_choices(lam, weights)
        rows = np.flatnonzero(self.places["place_id"] == place_id)
        if not len(rows):
            raise GuestlensError(f"{place_id} is not in this ranking. Choose one of its places.")
        table = self.topics.assign(contribution=self._contest.contributions(lam, weights)[rows[0]])
        return table.sort_values("contribution", ascending=False, kind="stable", ignore_index=True)

    def by_lambda(
        self, lambdas: Sequence[float] = TABLE_6_LAMBDAS, weights: Weights | None = None
    ) -> pd.DataFrame:
        """The paper's Table 6: each place's rank for each λ, beside its rank by mean stars."""
        table = self.places[["place_id", "name", "kind", "low_stars", "high_stars"]].copy()
        stars = self.places["mean_rating"].round(9).rank(method="min", ascending=False)
        table["star_rank"] = stars.astype("Int64")
        for lam in lambdas:
            check_choices(lam, weights)
            table[f"lambda_{lam:g}"] = self._contest.standings(lam, weights)["rank"].to_numpy()
        return table.sort_values(table.columns[-1], kind="stable", ignore_index=True)

    def heat_map(self) -> pd.DataFrame:
        """The paper's Figure 6: memberships, with a row per `place_id` and a column per topic."""
        topic_ids = self.topics["topic_id"][: self.memberships.shape[1]]
        return pd.DataFrame(self.memberships[self.places.index], self.places["place_id"], topic_ids)

    def topics_about(self, wanted: str) -> pd.Series:
        """The labels, by id, of topics with this id, or these words in a name or first terms."""
        topics = self.topics.set_index("topic_id")
        if wanted in topics.index:
            return topics["label"][[wanted]]
        said = (topics["label"] + " " + topics["terms"]).map(_plain)
        return topics["label"][said.str.contains(rf"(?<!\w){re.escape(_plain(wanted))}s?(?!\w)")]

    @cached_property
    def _contest(self) -> Contest:
        return Contest(self.evidence, self.places.index.to_numpy())


def check_choices(
    lam: float = 0.5,
    weights: Weights | None = None,
    *,
    method: str = "default",
    words_only: bool = False,
) -> None:
    """Refuse what cannot be ranked by, before any long work."""
    if not 0 <= lam <= 1:
        raise GuestlensError(f"λ cannot be {lam:g}. Give a number from 0 to 1.")
    for topic, weight in (weights or {}).items():
        if not 0 <= weight <= _HEAVIEST:
            raise GuestlensError(f"{topic} cannot weigh {weight:g}. Give from 0 to {_HEAVIEST:,}.")
    if words_only and method == "paper":
        raise GuestlensError("The paper's method has no words-only form. Choose one of the two.")


def ranked_kinds(workspace: Workspace) -> list[str]:
    with workspace.read() as connection:
        rows = connection.execute("select distinct kind from results.place_rankings").fetchall()
    return sorted(kind for (kind,) in rows)


def load_ranking(
    workspace: Workspace, kind: str, *, method: str = "default", words_only: bool = False
) -> Ranking | None:
    """All the places of a kind as last analysed, or None if the method has ranked none.

    The paper's method has to be run first, by `etl.paper_ranking.run_paper`.
    """
    check_choices(method=method, words_only=words_only)
    with workspace.read() as connection:
        models = load_models(connection, STEPS[method])
        arrays = models.get(evidence_name(kind, "words" if words_only else "stars"))
        if not arrays:
            return None
        known = connection.sql(_PLACES, params=[kind]).df().set_index("place_id")
        names = _topics(connection, method, kind)
    evidence = Evidence(**arrays)
    places = pd.DataFrame({"place_id": evidence.place_ids}).join(known, on="place_id", how="inner")
    sides = np.array(SIDES)[evidence.is_complaint.astype(int)]
    topics = pd.DataFrame({"topic_id": evidence.topic_ids, "side": sides}).join(
        names, on="topic_id"
    )
    plain = models.get(evidence_name(kind, "plain"), {}).get("memberships", evidence.strengths)
    return Ranking(places, topics.assign(weight=evidence.prevalence), evidence, plain)


def evidence_name(kind: str, part: str) -> str:
    return json.dumps([kind, part])


def _topics(connection: Connection, method: str, kind: str) -> pd.DataFrame:
    rows = connection.execute(
        """
        select
            topic_id, fitted.language, coalesce(name, label),
            array_to_string(terms[:?], ', ')
        from results.topics as fitted
        left join own.topics using (topic_id)
        where method = ? and fitted.kind = ?
        """,
        [_DEFINING_TERMS, method, kind],
    ).fetchall()
    rows += [(other, None, f"Other {NOUNS[side]}", "") for side, other in OTHER.items()]
    return pd.DataFrame(rows, columns=["topic_id", "language", "label", "terms"]).set_index(
        "topic_id"
    )


def _plain(text: str) -> str:
    return " ".join(fold(text).split())
