"""Topics of praise and of complaint, and each review's shares of them.

New reviews are folded into the topics that there are. A kind and language has its topics fitted
again once its reviews have grown by a quarter.
"""

import json
from collections import defaultdict

import numpy as np
import pandas as pd

from analysis.errors import TooFewReviews
from analysis.ranking.criteria import NOUNS, SIDES
from analysis.text.corpus import Corpus
from analysis.topics.model import DEFAULT, FEWEST_PASSAGES, TopicModel, Training, review_shares
from analysis.topics.quotes import example_quotes
from db.workspace import Connection
from etl.jobs import Job
from etl.results import Arrays, replace_rows, store_models
from etl.review_groups import Group, group_sizes, outgrown, whole_groups
from etl.topic_register import Register
from etl.topic_tables import curve_rows, forget_paper, topic_rows, with_facts, with_ids
from etl.topics import ignored_words

# A place's kind can change while its reviews do not.
_GROUPS_THAT_CHANGED_KIND = """
    select distinct unnest([places.kind, topics.kind]), topics.language
    from (select review_id, any_value(topic_id) as topic_id from results.review_topics group by all)
    join results.topics using (topic_id)
    join core.reviews using (review_id)
    join core.places using (place_id)
    where places.kind <> topics.kind
"""
_WEIGH_TOPICS = """
    update results.topics
    set weight = weights.weight
    from (
        select topic_id, said / sum(said) over (partition by kind, side) as weight
        -- Decimals add up exactly, in whatever order threads add them.
        from (
            select topic_id, sum(share::decimal(9, 8)) as said
            from results.review_topics
            group by all
        )
        join results.topics using (topic_id)
    ) as weights
    where topics.topic_id = weights.topic_id
"""


def run(job: Job) -> None:
    job.progress("Finding the topics of the reviews")
    with job.workspace.read() as connection:
        sizes = group_sizes(connection)
        moved = connection.execute(_GROUPS_THAT_CHANGED_KIND).fetchall() if job.since else []
        work = _Work(job, Register(connection), ignored_words(connection))
    fitted_on = {group: int(it["reviews"]) for group, it in work.stored(None).items()}
    due = outgrown(sizes, fitted_on | {Group(*group): 0 for group in moved})

    large = [it for it in due if sizes.get(it, 0) >= FEWEST_PASSAGES and it.is_readable]
    whole = with_facts(job.workspace, whole_groups(job, large, sizes))
    for group in due:
        work.refit(group, sizes.get(group, 0), whole[group.language] if group in large else None)
    changed = with_facts(job.workspace, job.changed()) if job.since else {}
    for group in sizes:
        if group not in due and group.language in changed:
            work.fold_in(group, changed[group.language])

    with job.storing(_notes(sizes, work)) as connection:
        _clear(connection, job, due, changed)
        store_models(connection, job.step, work.fitted)
        for table, rows in work.rows.items():
            replace_rows(connection, table, pd.concat(rows), within=pd.DataFrame())
        connection.execute(_WEIGH_TOPICS)
        if due:
            work.register.store(connection)


class _Work:
    """The models and the new rows of one run.

    A model's name is its group and side. Under no side is how many reviews it was fitted on, and a
    side with too few has no arrays.
    """

    def __init__(self, job: Job, register: Register, ignored: list[str]) -> None:
        self.job, self.register, self.ignored = job, register, ignored
        self.earlier = job.models()
        self.fitted: dict[str, Arrays] = {}
        self.rows: dict[str, list[pd.DataFrame]] = defaultdict(list)

    def stored(self, side: str | None) -> dict[Group, Arrays]:
        models = [(json.loads(name), it) for name, it in (self.earlier | self.fitted).items()]
        return {Group(*key[:2]): arrays for key, arrays in models if key[2] == side and arrays}

    def refit(self, group: Group, size: int, corpus: Corpus | None) -> None:
        self.fitted[json.dumps([*group, None])] = {"reviews": np.array(size)} if size else {}
        for side in SIDES:
            arrays = self._fit(group, side, corpus) if corpus else {}
            self.fitted[json.dumps([*group, side])] = arrays
        if corpus:
            self.fold_in(group, corpus)

    def fold_in(self, group: Group, corpus: Corpus) -> None:
        rows = group.rows(corpus)
        for side in SIDES:
            if len(rows) and (arrays := self.stored(side).get(group)):
                model = TopicModel.from_arrays(arrays)
                shares = review_shares(model, corpus, side, rows, DEFAULT, self.ignored)
                self.rows["review_topics"].append(with_ids(shares, arrays["topic_ids"].tolist()))

    def _fit(self, group: Group, side: str, corpus: Corpus) -> Arrays:
        try:
            training = Training(corpus, side, group.rows(corpus), DEFAULT, self.ignored)
            curve = training.search(group.reporter(side, self.job.progress))
            model, topic_ids = self.register.fit(training, int(curve.idxmax()), group, side)
        except TooFewReviews:
            return {}
        self.rows["topics"].append(topic_rows(model, topic_ids, "default", group, side))
        self.rows["topic_coherence"].append(curve_rows(curve, "default", group, side))
        self.rows["topic_quotes"].append(with_ids(example_quotes(model, training), topic_ids))
        return model.to_arrays() | {"topic_ids": np.array(topic_ids)}


def _clear(connection: Connection, job: Job, due: list[Group], changed: dict[str, Corpus]) -> None:
    """Delete the rows that this run replaces."""
    if not job.since:
        forget_paper(connection)
        for table in ("review_topics", "topic_quotes", "topics", "topic_coherence"):
            replace_rows(connection, table, pd.DataFrame())
        return
    for corpus in changed.values():
        replace_rows(
            connection, "review_topics", pd.DataFrame(), within=corpus.reviews[["review_id"]]
        )
    if due:
        groups = pd.DataFrame(due).assign(method="default")
        for table in ("topics", "topic_coherence"):
            replace_rows(connection, table, pd.DataFrame(), within=groups)
        for table in ("review_topics", "topic_quotes"):
            connection.execute(
                f"delete from results.{table}"
                " where topic_id not in (select topic_id from results.topics)"
            )


def _notes(sizes: dict[Group, int], work: _Work) -> list[str]:
    notes = []
    for kind in sorted({group.kind for group in sizes}):
        lacking = [side for side in SIDES if all(it.kind != kind for it in work.stored(side))]
        if lacking:
            notes.append(
                f"Too few {kind} reviews to find topics of"
                f" {' or '.join(NOUNS[side] for side in lacking)}: that takes at least"
                f" {FEWEST_PASSAGES} such texts in one language, with subjects in common."
                " Places are ranked all the same."
            )
    return notes
