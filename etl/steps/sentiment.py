"""Each review's sentiment and aspect mentions."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa

from analysis.aspects.lexicon import WordEdit
from analysis.aspects.mentions import find_mentions, summed_mentions
from analysis.errors import TooFewReviews
from analysis.sentiment.paper import PaperReading
from analysis.sentiment.reading import Reading, read_corpus
from analysis.sentiment.starter import Model, model_of
from analysis.sentiment.training import FEWEST_PER_LABEL, learn_from
from analysis.text.corpus import DISLIKED, LIKED, PARTS, Corpus
from analysis.text.language import SUPPORTED, UNKNOWN, language
from etl.aspect_words import word_edits
from etl.jobs import Job
from etl.results import Arrays
from etl.review_groups import ALWAYS_REFIT_BELOW, outgrown
from etl.sentiment.models import Settings, read_settings

_TERMS_SHOWN = 5_000
_LONG_ENOUGH_TO_REPORT = 5_000
_SLICES_PER_REPORT = 4
# Stored beside the models: how many reviews each language had when it was last learned, or tried.
_SIZES = "sizes"
_TABLES = ("review_sentiment", "aspect_mentions", "aspect_opinions")


def run(job: Job) -> list[str]:
    totals = Counter[str]()
    for group, size in job.sizes.items():
        totals[group.language] += size
    job.progress("Reading sentiment and aspects")
    with job.read() as connection:
        edits, settings = word_edits(connection), read_settings(connection)
    stored = job.models()
    fitted_on = {code: int(size) for code, size in stored.pop(_SIZES, {}).items()}
    is_small = totals.total() < ALWAYS_REFIT_BELOW
    due = {
        code
        for code in outgrown(totals, {} if is_small else fitted_on)
        if code in job.changed() and totals[code] >= FEWEST_PER_LABEL
    }
    whole = job.whole([group for group in job.sizes if group.language in due])
    corpora = {
        code: whole.get(code, it) if code in due else it for code, it in job.changed().items()
    }
    job.forget((corpus.reviews for corpus in corpora.values()), *_TABLES)
    if not job.since:
        job.draft.empty("term_weights")

    fitted: dict[str, Arrays] = {}
    for code, corpus in corpora.items():
        if code in due:
            if stored.pop(code, None):
                job.draft.remove("models", pa.table({"step": [job.step], "name": [code]}))
            if arrays := _fit(corpus, settings, job):
                fitted[code] = arrays
        model = model_of(code, stored | fitted)
        if code in fitted or (code in SUPPORTED and len(corpus) >= totals[code]):
            spelled, weights = model.term_weights(_TERMS_SHOWN)
            job.draft.remove("term_weights", pa.table({"language": [code]}))
            shown = pd.DataFrame({"language": code, "term": spelled, "weight": weights})
            job.draft.add("term_weights", shown)
        _score(job, corpus, model, edits)
    fitted_on |= {code: totals[code] for code in due}
    job.keep_models({**fitted, _SIZES: {code: np.array(n) for code, n in fitted_on.items()}})
    return _notes(totals, set(stored | fitted))


def _score(job: Job, corpus: Corpus, model: Model, edits: list[WordEdit]) -> None:
    begun: list[int] = []

    def score(piece: Corpus) -> list[pa.Table]:
        if len(corpus) >= _LONG_ENOUGH_TO_REPORT and len(begun) % _SLICES_PER_REPORT == 0:
            job.progress(f"Scoring sentiment and aspects: {sum(begun):,} of {len(corpus):,} done")
        begun.append(len(piece))
        return _results(read_corpus(piece, model), edits)

    for results in corpus.map(score):
        for table, rows in zip(_TABLES, results, strict=True):
            job.draft.add(table, rows)
    pa.default_memory_pool().release_unused()


def _fit(corpus: Corpus, settings: Settings, job: Job) -> Arrays | None:
    if len(corpus) >= _LONG_ENOUGH_TO_REPORT:
        job.progress(f"Learning sentiment from {len(corpus):,} reviews in {corpus.language.name}")
    try:
        model = learn_from(corpus, settings.method, settings.error)
    except TooFewReviews:
        return None
    return model.to_arrays()


def _results(reading: Reading | PaperReading, edits: list[WordEdit]) -> list[pa.Table]:
    ids = pa.array(reading.corpus.reviews["review_id"])
    opinions = reading.reviews()
    halves = reading.texts().scores.reshape(-1, len(PARTS))
    is_empty = np.diff(reading.corpus.tokens.offsets).reshape(halves.shape) == 0
    sentiment = pa.table(
        {
            "review_id": ids,
            "language": pa.repeat(reading.corpus.language.code, len(ids)),
            "score": opinions.scores,
            "polarity": opinions.polarities,
            "liked_score": pa.array(halves[:, LIKED], mask=is_empty[:, LIKED]),
            "disliked_score": pa.array(halves[:, DISLIKED], mask=is_empty[:, DISLIKED]),
        }
    )
    mentions = find_mentions(reading, edits)
    reviews = reading.corpus.reviews
    return [
        sentiment,
        _with_facts(mentions, reviews[["review_id"]]),
        _with_facts(
            summed_mentions(mentions),
            reviews[["review_id", "place_id", "review_date", "rating_of_5"]],
        ),
    ]


def _with_facts(rows: pa.Table, facts: pd.DataFrame) -> pa.Table:
    """In place of `review`. As dictionaries, they are held once for a review's many rows."""
    numbers = pa.array(rows["review"].to_numpy(), pa.int32())
    for name, values in facts.items():
        column = pa.table({name: values})[name].combine_chunks()
        rows = rows.append_column(name, pa.DictionaryArray.from_arrays(numbers, column))
    return rows.drop("review")


def _notes(totals: dict[str, int], learned: set[str]) -> list[str]:
    notes = []
    commonest = max(totals, key=totals.__getitem__, default=UNKNOWN)
    if commonest in SUPPORTED and commonest not in learned:
        notes.append(
            f"There are too few reviews in {language(commonest).name} to learn sentiment from "
            f"(it takes {FEWEST_PER_LABEL} positive and {FEWEST_PER_LABEL} negative texts), "
            "so the starter model scored them."
        )
    read = {*SUPPORTED, *learned, UNKNOWN}
    if unread := sum(count for code, count in totals.items() if code not in read):
        notes.append(
            f"Reviews in a language that is too rare here to learn: {unread:,}. "
            "Only their emoji are read as opinions."
        )
    return notes
