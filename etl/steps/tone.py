"""Each review's tone, which is what its words add to its stars in the ranking."""

import json
from contextlib import suppress

import numpy as np
import pandas as pd

from analysis.errors import TooFewReviews
from analysis.ranking.tone import FEWEST_RATED, ToneModel, fit_tone
from etl.jobs import Job
from etl.results import Arrays, replace_rows, store_models
from etl.review_groups import Group, group_sizes, outgrown, whole_groups

# So few are quick to learn from, and their ranks then do not depend on the order of arrival.
_ALWAYS_REFIT_BELOW = 10_000


def run(job: Job) -> None:
    job.progress("Reading the tone of the reviews")
    with job.workspace.read() as connection:
        sizes = group_sizes(connection)
    models = {Group(*json.loads(name)): arrays for name, arrays in job.models().items()}
    fitted_on = {group: int(arrays["reviews"]) for group, arrays in models.items()}
    if sum(sizes.values()) < _ALWAYS_REFIT_BELOW:
        fitted_on = {}
    due = [group for group in outgrown(sizes, fitted_on) if sizes.get(group, 0) >= FEWEST_RATED]
    whole = whole_groups(job, due, sizes)

    fitted: dict[str, Arrays] = {}
    tones, seen = [], []
    for group, size in sizes.items():
        corpus = (whole if group in due else job.changed()).get(group.language)
        if corpus is None:
            continue
        rows = group.rows(corpus)
        if group in due:
            models[group] = fitted[json.dumps(group)] = {"reviews": np.array(size)}
            with suppress(TooFewReviews):
                models[group] |= vars(fit_tone(corpus, rows))
        arrays = {name: it for name, it in models.get(group, {}).items() if name != "reviews"}
        if arrays:
            tones.append(ToneModel(**arrays).read(corpus, rows))
        seen.append(corpus.reviews[["review_id"]].iloc[rows])

    with job.storing() as connection:
        store_models(connection, job.step, fitted)
        if seen:
            read = pd.concat(tones) if tones else pd.DataFrame()
            replace_rows(connection, "review_tones", read, within=pd.concat(seen))
