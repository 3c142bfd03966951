"""Each review's helpfulness score and its reason."""

import numpy as np

from analysis.errors import TooFewReviews
from analysis.helpfulness.model import FEWEST_VOTED, learn, starter_model
from analysis.text.corpus import Corpus
from analysis.vectors import UnreadableVectors
from etl.helpfulness.inputs import stored_labels, with_stored_aspects
from etl.helpfulness.scoring import LEARNED, PAPER, HelpfulnessScorer
from etl.helpfulness.settings import Settings, read_settings
from etl.jobs import Job
from etl.results import Arrays

# Stored beside the models: the revision at which they were fitted, and the notes on it.
_FIT = "fit"
# Models are fitted again when this share of the reviews with votes is new or has changed.
_SHARE_CHANGED_TO_REFIT = 0.2


def run(job: Job) -> list[str]:
    models = job.models()
    is_refit = _FIT not in models or _have_votes_changed(job, int(models[_FIT]["revision"]))
    reviews = job.everything() if is_refit else job.changed()
    with job.read("aspect_opinions") as connection:
        corpora = with_stored_aspects(connection, reviews, "drafted_aspect_opinions")
    job.progress("Scoring the reviews' helpfulness")
    if is_refit:
        models = _fit(job, corpora)
        job.keep_models(models, only=True)
        job.draft.empty("helpfulness_scores")
    job.forget((corpus.reviews for corpus in corpora), "helpfulness_scores")
    scorer = HelpfulnessScorer(models)
    for corpus in corpora:
        scores = scorer.score(corpus).assign(review_id=corpus.reviews["review_id"])
        job.draft.add("helpfulness_scores", scores)
    return models[_FIT]["notes"].tolist()


def _have_votes_changed(job: Job, fitted_at: int) -> bool:
    with job.read() as connection:
        [(voted, changed)] = connection.execute(
            "select count(*), count(*) filter (revision > ?) from core.reviews"
            " where helpful_votes > 0",
            [fitted_at],
        ).fetchall()
        is_paper = read_settings(connection).method == PAPER
    return (is_paper or voted >= FEWEST_VOTED) and changed > _SHARE_CHANGED_TO_REFIT * voted


def _fit(job: Job, corpora: list[Corpus]) -> dict[str, Arrays]:
    with job.read() as connection:
        settings = read_settings(connection)
    models, notes = _fit_paper(job, corpora, settings) if settings.method == PAPER else ({}, [])
    try:
        models[LEARNED] = learn(corpora, starter_model()).to_arrays()
    except TooFewReviews as error:
        if len(models) < len(corpora):
            notes.append(f"{error} Until then, the starter model scores them.")
    fit = {"revision": np.array(job.revision), "notes": np.array(notes, str)}
    return {**models, _FIT: fit}


def _fit_paper(
    job: Job, corpora: list[Corpus], settings: Settings
) -> tuple[dict[str, Arrays], list[str]]:
    from analysis.helpfulness.classifiers import PaperModel

    with job.read() as connection:
        labels = stored_labels(connection)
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
