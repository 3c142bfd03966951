"""The Tb-NB paper's experiments on a workspace's reviews."""

import numpy as np
import pandas as pd

from analysis.errors import TooFewReviews
from analysis.sentiment.evaluation import Comparison
from analysis.sentiment.ratings import predict_ratings
from analysis.sentiment.training import Examples, examples
from analysis.text.corpus import Corpus
from db.errors import GuestlensError
from db.progress import Progress, silent
from db.workspace import Workspace
from etl.evaluations import store_evaluation
from etl.pipeline import refresh
from etl.sentiment.models import STEP
from etl.sentiment.samples import sample_corpus

TEXTS = 5_000
_OVERALL = "overall"
# Most rated texts are thinned away to balance the labels.
_REVIEWS_PER_TEXT = 4


def evaluate_sentiment(
    workspace: Workspace,
    progress: Progress = silent,
    *,
    texts: int = TEXTS,
    repeats: int = 1,
    code: str | None = None,
) -> dict[str, pd.DataFrame]:
    """Run the experiments on at most `texts` labelled texts of one language, and store them."""
    refresh(workspace, progress)
    corpus = sample_corpus(workspace, texts * _REVIEWS_PER_TEXT, code)
    known = examples(corpus)
    chosen = np.sort(np.random.default_rng(0).permutation(len(known.labels))[:texts])
    progress(f"Evaluating on {len(chosen):,} texts in {corpus.language.name}")
    try:
        comparison = Comparison(Examples(known.tokens.take(chosen), known.labels[chosen]), progress)
    except TooFewReviews as error:
        raise GuestlensError(f"{error} Import or collect more reviews.") from error
    tables = comparison.tables(repeats)
    try:
        tables |= _rating_tables(
            workspace, corpus.take(np.arange(len(corpus))[: 2 * texts]), progress
        )
    except TooFewReviews as error:
        progress(str(error))
    store_evaluation(workspace, STEP, tables)
    return tables


def _rating_tables(
    workspace: Workspace, corpus: Corpus, progress: Progress
) -> dict[str, pd.DataFrame]:
    """Every score is moved to the scale of 1 to 5.

    A category's score is the guest's own where the source has those, and else the place's.
    """
    with workspace.read() as connection:
        connection.register("sampled", corpus.reviews[["review_id"]])
        scores = connection.sql("""
            select
                review_id,
                unnest(map_keys(coalesce(sub_ratings, scores))) as category,
                1 + 4 * (unnest(map_values(coalesce(sub_ratings, scores))) - 1) / (rating_scale - 1)
                    as score
            from core.reviews
            semi join sampled using (review_id)
            join core.places using (place_id)
        """).df()
    reviews = corpus.reviews.set_index("review_id")
    categories = scores.pivot_table("score", "review_id", "category")
    targets = categories.reindex(reviews.index).assign(**{_OVERALL: reviews["rating_of_5"]})
    errors, predicted = predict_ratings(corpus, targets, progress)
    pairs = pd.DataFrame({"given": targets.stack(), "predicted": predicted.stack()}).dropna()
    pairs = pairs.rename_axis(["review_id", "target"]).join(reviews["place_id"])
    by_place = pairs.groupby(["place_id", "target"]).agg(
        held_out=("given", "size"), given=("given", "mean"), predicted=("predicted", "mean")
    )
    return {"ratings": errors, "place_ratings": by_place.query("held_out >= 5").reset_index()}
