"""Each review's helpfulness score and its reason."""

import numpy as np
import pandas as pd

from analysis.errors import TooFewReviews
from analysis.helpfulness.model import FEWEST_VOTED, learn, starter_model
from analysis.text.corpus import Corpus
from analysis.vectors import UnreadableVectors
from etl.helpfulness.inputs import stored_labels, with_stored_aspects
from etl.helpfulness.scoring import LEARNED, PAPER, HelpfulnessScorer
from etl.helpfulness.settings import Settings, read_settings
from etl.jobs import Job
from etl.results import Arrays, replace_rows, store_models

# Stored beside the models: the revision at which they were fitted, and the notes on it.
_FIT = "fit"
# Models are fitted again when this share of the reviews with votes is new or has changed.
_SHARE_CHANGED_TO_REFIT = 0.2


def run(job: Job) -> None:
    job.progress("Scoring the reviews' helpfulness")
    models = job.models()
    is_refit = _FIT not in models or _have_votes_changed(job, int(models[_FIT]["revision"]))
    corpora = with_stored_aspects(job.workspace, job.everything() if is_refit else job.changed())
    if is_refit:
        models = _fit(job, corpora)
    scorer = HelpfulnessScorer(models)
    tables = [
        scorer.score(corpus).assign(review_id=corpus.reviews["review_id"]) for corpus in corpora
    ]
    rows = pd.concat(tables) if tables else pd.DataFrame(columns=["review_id"])
    with job.storing(models[_FIT]["notes"].tolist()) as connection:
        if is_refit:
            connection.execute("delete from results.models where step = ?", [job.step])
            store_models(connection, job.step, models)
        replace_rows(
            connection, "helpfulness_scores", rows, within=None if is_refit else rows[["review_id"]]
        )


def _have_votes_changed(job: Job, fitted_at: int) -> bool:
    with job.workspace.read() as connection:
        [(voted, changed)] = connection.execute(
            "select count(*), count(*) filter (revision > ?) from core.reviews"
            " where helpful_votes > 0",
            [fitted_at],
        ).fetchall()
        is_paper = read_settings(connection).method == PAPER
    return (is_paper or voted >= FEWEST_VOTED) and changed > _SHARE_CHANGED_TO_REFIT * voted


def _fit(job: Job, corpora: list[Corpus]) -> dict[str, Arrays]:
    with job.workspace.read() as connection:
        settings = read_settings(connection)
    models, notes = _fit_paper(job, corpora, settings) if settings.method == PAPER else ({}, [])
    try:
        models[LEARNED] = learn(corpora, starter_model()).to_arrays()
    except TooFewReviews as error:
        if len(models) < len(corpora):
            notes.append(f"{error} Until then, the starter model scores them.")
    fit = {"revision": np.array(job.snapshot.revision), "notes": np.array(notes, str)}
    return {**models, _FIT: fit}


def _fit_paper(
    job: Job, corpora: list[Corpus], settings: Settings
) -> tuple[dict[str, Arrays], list[str]]:
    from analysis.helpfulness.classifiers import PaperModel

    labels = stored_labels(job.workspace)
    models: dict[str, Arrays] = {}
    too_few, unreadable = [], []
    for corpus in corpora:
        code = corpus.language.code
        job.progress(f"Fitting the paper's helpfulness classifier for {corpus.language.name}")
        own_labels = labels.reindex(corpus.reviews["review_id"])
        try:
            model = PaperModel.learn(corpus, own_labels, settings.vector_files.get(code))
            models[f"{PAPER}:{code}"] = model.to_arrays()
        except TooFewReviews as error:
            too_few.append(str(error))
        except UnreadableVectors as error:
            unreadable.append(str(error))
    # Of the languages with too few labels, the largest speaks for the rest.
    said = [*too_few[:1], *unreadable]
    return models, [f"{error} The default method scores such a language." for error in said]
