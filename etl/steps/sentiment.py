"""Each review's sentiment and aspect mentions."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa

from analysis.aspects.lexicon import WordEdit
from analysis.aspects.mentions import find_mentions
from analysis.errors import TooFewReviews
from analysis.sentiment.paper import PaperReading
from analysis.sentiment.reading import Reading, read_corpus
from analysis.sentiment.starter import model_of
from analysis.sentiment.training import FEWEST_PER_LABEL, learn_from
from analysis.text.corpus import DISLIKED, LIKED, PARTS, Corpus
from analysis.text.language import SUPPORTED, UNKNOWN, language
from etl.aspect_words import word_edits
from etl.jobs import Job
from etl.results import Arrays, replace_rows, store_models
from etl.review_groups import group_sizes, whole_groups
from etl.sentiment.models import Settings, read_settings

# Below this many reviews a fit is too quick to be worth putting off.
_ALWAYS_REFIT_BELOW = 5_000
_GROWTH_BEFORE_REFIT = 1.25
_TERMS_SHOWN = 5_000


def run(job: Job) -> None:
    job.progress("Reading sentiment and aspects")
    with job.workspace.read() as connection:
        edits, settings = word_edits(connection), read_settings(connection)
        sizes = group_sizes(connection)
    totals = Counter[str]()
    for group, size in sizes.items():
        totals[group.language] += size
    stored = job.models()
    due = {code for code in job.changed() if _is_due(totals[code], stored.get(code))}
    whole = whole_groups(job, [group for group in sizes if group.language in due], sizes)
    fitted: dict[str, Arrays] = {}
    sentiments, mentions, terms = [], [], []
    for code, corpus in job.changed().items():
        if code in due:
            corpus = whole[code]
            stored.pop(code, None)
            if arrays := _fit(corpus, settings, job):
                fitted[code] = arrays
        model = model_of(code, stored | fitted)
        if code in fitted or (code in SUPPORTED and len(corpus) >= totals[code]):
            spelled, weights = model.term_weights(_TERMS_SHOWN)
            terms.append(pd.DataFrame({"language": code, "term": spelled, "weight": weights}))
        done = 0
        for piece in corpus.slices():
            if len(corpus) >= _ALWAYS_REFIT_BELOW:
                job.progress(f"Scoring sentiment and aspects: {done:,} of {len(corpus):,} done")
            done += len(piece)
            sentiment, found = _results(read_corpus(piece, model), edits)
            sentiments.append(sentiment)
            mentions.append(found)

    with job.storing(_notes(totals, set(stored | fitted))) as connection:
        connection.execute(
            "delete from results.models where step = ? and list_contains(?::varchar[], name)",
            [job.step, sorted(due)],
        )
        store_models(connection, job.step, fitted)
        for shown in terms:
            replace_rows(connection, "term_weights", shown, within=shown[["language"]][:1])
        if sentiments:
            scored = pa.concat_tables(sentiments)
            ids = scored.select(["review_id"])
            replace_rows(connection, "review_sentiment", scored, within=ids)
            replace_rows(connection, "aspect_mentions", pa.concat_tables(mentions), within=ids)


def _is_due(total: int, stored: Arrays | None) -> bool:
    if total < FEWEST_PER_LABEL:
        return False
    if stored is None or total < _ALWAYS_REFIT_BELOW:
        return True
    return bool(total >= stored["reviews"] * _GROWTH_BEFORE_REFIT)


def _fit(corpus: Corpus, settings: Settings, job: Job) -> Arrays | None:
    if len(corpus) >= _ALWAYS_REFIT_BELOW:
        job.progress(f"Learning sentiment from {len(corpus):,} reviews in {corpus.language.name}")
    try:
        model = learn_from(corpus, settings.method, settings.error)
    except TooFewReviews:
        return None
    return model.to_arrays() | {"reviews": np.array(len(corpus))}


def _results(reading: Reading | PaperReading, edits: list[WordEdit]) -> tuple[pa.Table, pa.Table]:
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
    found = find_mentions(reading, edits)
    return sentiment, found.append_column("review_id", ids.take(found["review"])).drop("review")


def _notes(totals: dict[str, int], learned: set[str]) -> list[str]:
    notes = []
    commonest = max(totals, key=totals.__getitem__, default=UNKNOWN)
    if commonest in SUPPORTED and commonest not in learned:
        notes.append(
            f"There are too few reviews in {language(commonest).name} to learn sentiment from "
            f"(it takes {FEWEST_PER_LABEL} positive and {FEWEST_PER_LABEL} negative texts), "
            "so the starter model scored them."
        )
    unread = {code: n for code, n in totals.items() if code not in {*SUPPORTED, *learned, UNKNOWN}}
    if unread:
        codes = sorted(unread, key=unread.__getitem__, reverse=True)
        notes.append(
            f"Reviews in languages with too few to learn sentiment from ({', '.join(codes[:5])}"
            f"{' and others' if codes[5:] else ''}) count as neutral, bar their emoji: "
            f"{sum(unread.values()):,} in all."
        )
    return notes
