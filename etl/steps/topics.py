"""Topics of praise and of complaint, and each review's shares of them.

New reviews are folded into the topics that there are. A kind and language has its topics fitted
again once its reviews have grown by a quarter.
"""

import json

import numpy as np
import pandas as pd

from analysis.errors import TooFewReviews
from analysis.ranking.criteria import NOUNS, SIDES
from analysis.text.corpus import Corpus
from analysis.topics.model import DEFAULT, FEWEST_PASSAGES, TopicModel, Training, review_shares
from analysis.topics.quotes import example_quotes
from etl.jobs import Job
from etl.results import Arrays
from etl.review_groups import Group, outgrown
from etl.topic_register import Register
from etl.topic_tables import curve_rows, forget_paper, topic_rows, with_facts, with_ids
from etl.topics import ignored_words

_FORGET_REWRITTEN_QUOTES = """
    delete from results.topic_quotes as quotes
    using core.revised_reviews as reviews
    where quotes.review_id = reviews.review_id
        and revision > ?
        and not contains(concat(title, text, liked, disliked, tip), quote)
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


def run(job: Job) -> list[str]:
    sizes = job.sizes
    job.progress("Finding the topics of the reviews")
    with job.read() as connection:
        work = _Work(job, Register(connection), ignored_words(connection))
    due = outgrown(sizes, {group: int(it["reviews"]) for group, it in work.stored(None).items()})

    large = [it for it in due if sizes.get(it, 0) >= FEWEST_PASSAGES and it.is_readable]
    whole = _with_facts(job, job.whole(large))
    for group in due:
        work.refit(
            group, sizes.get(group, 0), whole.get(group.language) if group in large else None
        )
    changed = _with_facts(job, job.changed()) if job.since else {}
    for group in sizes:
        if group not in due and group.language in changed:
            work.fold_in(group, changed[group.language])

    job.keep_models(work.fitted)
    job.forget((corpus.reviews for corpus in changed.values()), "review_topics")
    if not job.since:
        forget_paper(job.draft)
        job.draft.empty("topic_quotes", "topics", "topic_coherence")
    job.draft.finish_with(lambda it: it.execute(_WEIGH_TOPICS))
    job.draft.finish_with(lambda it: it.execute(_FORGET_REWRITTEN_QUOTES, [job.since]))
    if due:
        job.draft.finish_with(work.register.store)
    return _notes(sizes, work)


def _with_facts(job: Job, corpora: dict[str, Corpus]) -> dict[str, Corpus]:
    """Only reviews without a rating have to wait for their sentiment."""
    must_wait = any(corpus.reviews["rating_of_5"].hasnans for corpus in corpora.values())
    with job.read("review_sentiment") if must_wait else job.read() as connection:
        return with_facts(connection, corpora, "drafted_review_sentiment" if must_wait else None)


class _Work:
    """The models of one run.

    A model's name is its group and side. Under no side is how many reviews it was fitted on, and a
    side with too few has no arrays.
    """

    def __init__(self, job: Job, register: Register, ignored: list[str]) -> None:
        self.job, self.register, self.ignored = job, register, ignored
        self.models = {tuple(json.loads(name)): arrays for name, arrays in job.models().items()}
        self.fitted: dict[str, Arrays] = {}

    def stored(self, side: str | None) -> dict[Group, Arrays]:
        return {Group(*key[:2]): it for key, it in self.models.items() if key[2] == side and it}

    def _keep(self, group: Group, side: str | None, arrays: Arrays) -> None:
        self.models[*group, side] = self.fitted[json.dumps([*group, side])] = arrays

    def refit(self, group: Group, size: int, corpus: Corpus | None) -> None:
        self._forget(group)
        self._keep(group, None, {"reviews": np.array(size)} if size else {})
        for side in SIDES:
            self._keep(group, side, self._fit(group, side, corpus) if corpus else {})
        if corpus:
            self.fold_in(group, corpus)

    def fold_in(self, group: Group, corpus: Corpus) -> None:
        rows = group.rows(corpus)
        for side in SIDES:
            if len(rows) and (arrays := self.stored(side).get(group)):
                model = TopicModel.from_arrays(arrays)
                shares = review_shares(model, corpus, side, rows, DEFAULT, self.ignored)
                self.job.draft.add("review_topics", with_ids(shares, arrays["topic_ids"].tolist()))

    def _forget(self, group: Group) -> None:
        for table in ("topics", "topic_coherence"):
            self.job.draft.remove(table, pd.DataFrame([group]).assign(method="default"))
        for side in SIDES:
            if arrays := self.stored(side).get(group):
                for table in ("review_topics", "topic_quotes"):
                    self.job.draft.remove(table, pd.DataFrame({"topic_id": arrays["topic_ids"]}))

    def _fit(self, group: Group, side: str, corpus: Corpus) -> Arrays:
        try:
            training = Training(corpus, side, group.rows(corpus), DEFAULT, self.ignored)
            curve = training.search(group.reporter(side, self.job.progress))
            model, topic_ids = self.register.fit(training, int(curve.idxmax()), group, side)
        except TooFewReviews:
            return {}
        draft = self.job.draft
        draft.add("topics", topic_rows(model, topic_ids, "default", group, side))
        draft.add("topic_coherence", curve_rows(curve, "default", group, side))
        draft.add("topic_quotes", with_ids(example_quotes(model, training), topic_ids))
        return model.to_arrays() | {"topic_ids": np.array(topic_ids)}


def _notes(sizes: dict[Group, int], work: _Work) -> list[str]:
    notes = []
    for kind in sorted({group.kind for group in sizes}):
        lacking = [side for side in SIDES if all(it.kind != kind for it in work.stored(side))]
        if lacking:
            notes.append(
                f"Too few {kind} reviews to find topics of"
                f" {' or '.join(NOUNS[side] for side in lacking)}: that takes at least"
                f" {FEWEST_PASSAGES} such texts in one language, with subjects in common."
                " The ranking works without topics."
            )
    return notes
