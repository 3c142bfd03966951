"""The ranking as Novas et al. (2023) published it. It takes a while, so it runs on request."""

import json
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.errors import TooFewReviews
from analysis.ranking.contest import Contest
from analysis.ranking.criteria import NOUNS, SIDES
from analysis.ranking.memberships import Discussion
from analysis.text.corpus import Corpus
from analysis.topics.model import FEWEST_PASSAGES, PAPER, TopicModel, Training, review_shares
from analysis.topics.sides import published_sample
from db.errors import GuestlensError
from db.progress import Progress, silent
from db.workspace import Workspace
from etl.pipeline import refresh
from etl.rankings import STEPS, evidence_name
from etl.results import Arrays, Draft, load_models
from etl.review_groups import Group, outgrown
from etl.snapshot import Snapshot
from etl.topic_tables import curve_rows, forget_paper, topic_rows, with_facts, with_ids
from etl.topics import ignored_words


def run_paper(
    workspace: Workspace,
    progress: Progress = silent,
    *,
    fewest_reviews: int = 10,
    most_reviews: int = 350,
) -> None:
    """Bring the paper's ranking up to date, for `load_ranking(..., method="paper")`.

    Places with fewer than `fewest_reviews` are left out, and only a place's latest `most_reviews`
    count. The topics are searched again only when the reviews have grown enough.
    """
    if not 1 <= fewest_reviews <= most_reviews:
        raise GuestlensError(
            f"A place cannot have at least {fewest_reviews} and at most {most_reviews} reviews. "
            "Give two numbers from 1 up, the smaller first."
        )
    refresh(workspace, progress)
    with workspace.analysing():
        snapshot = Snapshot(workspace)
        revision = snapshot.revision
        with workspace.read() as connection:
            stored, ignored = load_models(connection, STEPS["paper"]), ignored_words(connection)
        made = {"revision": np.array(revision), "limits": np.array([fewest_reviews, most_reviews])}
        if not stored or (stored["made"]["limits"] != made["limits"]).any():
            stored = {}
        elif stored["made"]["revision"] == revision:
            return

        progress("Reading the reviews for the paper's method")
        corpora = snapshot.after(0)
        with workspace.read() as connection:
            corpora = with_facts(connection, corpora, "results.review_sentiment")
        corpora = published_sample(corpora, fewest_reviews, most_reviews)
        study = _Study(stored, ignored, progress, {"made": made}, Draft(workspace))
        for kind in sorted(
            {kind for it in corpora.values() for kind in it.reviews["kind"].unique()}
        ):
            study.rank(kind, corpora)

        forget_paper(study.draft)
        study.draft.add_models(STEPS["paper"], study.models)
        study.draft.publish()


@dataclass
class _Study:
    earlier: dict[str, Arrays]
    ignored: list[str]
    progress: Progress
    models: dict[str, Arrays]
    draft: Draft

    def rank(self, kind: str, corpora: dict[str, Corpus]) -> None:
        found, shared = [], []
        for side in SIDES:
            count = 0
            for code, corpus in corpora.items():
                group = Group(kind, code)
                if model := self._model(group, side, corpus):
                    numbers = range(count + 1, count + 1 + len(model.kept))
                    topic_ids = [f"paper-{NOUNS[side]}-{number}" for number in numbers]
                    count += len(topic_ids)
                    found.append(topic_rows(model, topic_ids, "paper", group, side))
                    shares = review_shares(
                        model, corpus, side, group.rows(corpus), PAPER, self.ignored
                    )
                    shared.append(with_ids(shares, topic_ids))
        if not found:
            return
        topics, cells = pd.concat(found, ignore_index=True), pd.concat(shared)
        reviews = pd.concat(it.reviews[it.reviews["kind"] == kind] for it in corpora.values())
        reviews = reviews.reset_index(drop=True)
        rows = pd.Index(reviews["review_id"]).get_indexer(cells["review_id"])
        columns = pd.Index(topics["topic_id"]).get_indexer(cells["topic_id"])
        matrix = sparse.csr_array(
            (cells["share"], (rows, columns)), (len(reviews), len(topics)), float
        )
        evidence = Discussion(reviews, topics, matrix).as_published()
        self.models[evidence_name(kind, "stars")] = evidence.to_arrays()
        self.draft.add("topics", topics.assign(weight=evidence.prevalence))
        self.draft.add("paper_rankings", Contest(evidence).standings().assign(kind=kind))

    def _model(self, group: Group, side: str, corpus: Corpus) -> TopicModel | None:
        name, rows = json.dumps([*group, side]), group.rows(corpus)
        if len(rows) < FEWEST_PASSAGES or not group.is_readable:
            return None
        arrays = self.earlier.get(name)
        if not arrays or outgrown({group: len(rows)}, {group: int(arrays["reviews"])}):
            try:
                training = Training(corpus, side, rows, PAPER, self.ignored)
            except TooFewReviews:
                return None
            curve = training.search(group.reporter(side, self.progress))
            arrays = training.fit(int(curve.idxmax())).to_arrays()
            arrays |= {"reviews": np.array(len(rows)), "curve": curve.reset_index().to_numpy()}
        self.models[name] = arrays
        curve = pd.Series(arrays["curve"][:, 1], arrays["curve"][:, 0])
        self.draft.add("topic_coherence", curve_rows(curve, "paper", group, side))
        return TopicModel.from_arrays(arrays)
