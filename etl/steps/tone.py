"""Each review's tone, which is what its words add to its stars in the ranking."""

import json
from contextlib import suppress

import numpy as np

from analysis.errors import TooFewReviews
from analysis.ranking.tone import FEWEST_RATED, ToneModel, fit_tone
from etl.jobs import Job
from etl.results import Arrays
from etl.review_groups import ALWAYS_REFIT_BELOW, Group, outgrown

_FACTS = ["review_id", "place_id", "kind", "review_date", "rating_of_5", "has_halves"]


def run(job: Job) -> None:
    sizes = job.sizes
    job.progress("Reading the tone of the reviews")
    models = {Group(*json.loads(name)): arrays for name, arrays in job.models().items()}
    fitted_on = {group: int(arrays["reviews"]) for group, arrays in models.items()}
    if sum(sizes.values()) < ALWAYS_REFIT_BELOW:
        fitted_on = {}
    due = [group for group in outgrown(sizes, fitted_on) if sizes.get(group, 0) >= FEWEST_RATED]
    whole = job.whole(due)

    fitted: dict[str, Arrays] = {}
    for group, size in sizes.items():
        corpus = (whole if group in due else job.changed()).get(group.language)
        if corpus is None or not len(rows := group.rows(corpus)):
            continue
        if group in due:
            models[group] = fitted[json.dumps(group)] = {"reviews": np.array(size)}
            with suppress(TooFewReviews):
                models[group] |= vars(fit_tone(corpus, rows))
        arrays = {name: it for name, it in models.get(group, {}).items() if name != "reviews"}
        tones, lifts = ToneModel(**arrays).read(corpus, rows) if arrays else (np.nan, np.nan)
        reviews = corpus.reviews.iloc[rows]
        job.forget([reviews], "review_tones")
        facts = reviews[_FACTS].assign(language=group.language, tone=tones, lift=lifts)
        job.draft.add("review_tones", facts)

    job.keep_models(fitted)
