"""What each departure from the papers is worth: the default, with one of them taken back at a time.

Name the parts to run: `sentiment`, `ranking`, or by default both.
"""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pandas as pd

from analysis.ranking.superiority import crisp_superiority
from analysis.sentiment import terms
from analysis.sentiment.model import shares
from analysis.sentiment.reading import read_corpus
from analysis.sentiment.seeds import seed_model
from analysis.sentiment.starter import Model, starter_model
from analysis.sentiment.training import UNLABELLED, examples, learn, learn_from, text_labels
from analysis.text.corpus import DISLIKED, LIKED, PARTS, Corpus, build_corpora
from analysis.text.tokens import Tokens
from benchmarks.aspects import measure
from benchmarks.ranking import CUTS
from benchmarks.samples import CORPORA
from etl.importing import import_files
from etl.pipeline import refresh
from etl.settings import changing
from etl.steps.ranking import _OPINIONS
from etl.warehouse import open_workspace
from scripts.build_sentiment_starters import read_corpora

_term_keys = terms.term_keys
_FEW = 30


def _no_tokens(tokens: Tokens, *_: object) -> np.ndarray:
    return np.zeros(len(tokens.ids), bool)


def _stems_alone(*arguments: object) -> list[np.ndarray]:
    return [keys * (form == terms.STEM) for form, keys in enumerate(_term_keys(*arguments))]


def _even_shares(offsets: np.ndarray) -> np.ndarray:
    sizes = np.diff(offsets)
    spans = np.repeat(np.arange(len(sizes)), sizes)
    return (np.bincount(spans, shares(offsets), len(sizes))[spans] / sizes[spans]).astype("f4")


def _everywhere(name: str, value: object) -> dict[str, object]:
    modules = {"shares": ("model", "training", "reading"), "term_keys": ("terms", "model")}[name]
    return {f"analysis.sentiment.{module}.{name}": value for module in modules}


SENTIMENT = {
    "default": {},
    "stems alone": _everywhere("term_keys", _stems_alone),
    "no negation": {"analysis.sentiment.terms.negated": _no_tokens},
    "no idioms": {"analysis.sentiment.model.idiom_sides": _no_tokens},
    "no damping by length": _everywhere("shares", lambda offsets: np.ones(offsets[-1], "f4")),
    "every position alike": _everywhere("shares", _even_shares),
    "nouns keep their lean": {"analysis.sentiment.terms._is_judged": _no_tokens},
    "nothing is a word like any other": {
        f"analysis.sentiment.{module}.{name}": lambda tokens: np.zeros(len(tokens), bool)
        for module in ("training", "reading")
        for name in ("says_nothing", "says_all_was_well")
    },
    "short and long halves alike": {"analysis.sentiment.reading._LOUDNESS_OF_LENGTH": 0},
    "the disliked half in full": {
        "analysis.sentiment.reading._PART_SHARES": np.ones(len(PARTS), "f4")
    },
}
RANKING = {
    "default": {},
    "no tone": {"etl.steps.ranking._OPINIONS": _OPINIONS.replace("coalesce(lift, 0)", "0")},
    "no half-life": {"analysis.ranking.memberships._HALF_LIFE_DAYS": np.inf},
    "not drawn toward the mean": {"analysis.ranking.memberships._PRIOR_WEIGHTS": (0, 0)},
    "crisp superiority": {
        "analysis.ranking.contest.graded_superiority": lambda it, _: (
            crisp_superiority(it) * it.mean(axis=0)
        )
    },
}


@contextmanager
def taken_back(patches: dict[str, object]) -> Iterator[None]:
    with ExitStack() as stack:
        for name, value in patches.items():
            stack.enter_context(patch(name, value))
        yield


def _figures(model: Model, held_out: Corpus, labels: np.ndarray) -> str:
    reading = read_corpus(held_out, model)
    said = reading.texts().scores.reshape(labels.shape)[:, [LIKED, DISLIKED]] > 0
    truth = labels[:, [LIKED, DISLIKED]]
    wrong = (said != truth)[truth != UNLABELLED].mean()
    agreement = held_out.reviews["rating_of_5"].corr(
        pd.Series(reading.reviews().scores), "spearman"
    )
    return f"wrong {wrong:.1%}, correlation with the rating {agreement:.3f}"


def sentiment() -> None:
    """From the word lists alone, since the starter models learned with every departure."""
    for name, code in (("booking_france", "fr"), ("booking_europe", "en")):
        corpus = build_corpora(read_corpora(CORPORA / f"{name}.parquet"))[code]
        is_held_out = corpus.reviews["is_held_out"].to_numpy()
        training, held_out = corpus.take(~is_held_out), corpus.take(is_held_out)
        labels, seed = text_labels(held_out), seed_model(corpus.language)
        for variant, patches in SENTIMENT.items():
            with taken_back(patches):
                model = learn(examples(training), seed)
                print(f"{name}, {variant}: {_figures(model, held_out, labels)}", flush=True)
        few = training.take(np.arange(_FEW))
        for variant, model in {
            "paper": learn_from(training, "paper"),
            f"{_FEW} reviews, paper": learn_from(few, "paper"),
            f"{_FEW} reviews, from the word lists": learn(examples(few), seed),
            f"{_FEW} reviews, from the starter": learn_from(few),
        }.items():
            print(f"{name}, {variant}: {_figures(model, held_out, labels)}")
    paper = learn_from(training, "paper")
    for variant, english in (("default", starter_model("en")), ("paper", paper)):
        found = measure("aspects_hotels_en", lambda _, english=english: english)
        print(f"Aspects of English hotels, {variant}: polarity {found['balanced_accuracy']:.2f}")


def ranking() -> None:
    for name, cut in CUTS.items():
        reviews = pd.read_parquet(CORPORA / f"{name}.parquet").dropna(subset="review_date")
        is_earlier = reviews["review_date"] <= cut
        before, after = (
            reviews[it].groupby("place_id")["rating"] for it in (is_earlier, ~is_earlier)
        )
        later = after.mean()[np.minimum(*after.size().align(before.size(), "left")) >= 15]
        with TemporaryDirectory() as folder:
            reviews[is_earlier].to_parquet(path := Path(folder, "earlier.parquet"))
            workspace = open_workspace(folder)
            list(import_files(workspace, [path]))
            for variant, patches in RANKING.items():
                with changing(workspace, "ranking"):
                    pass
                with taken_back(patches):
                    refresh(workspace)
                with workspace.read() as connection:
                    found = connection.sql(
                        "select source_place_id, score from results.place_rankings"
                        " join core.places using (place_id)"
                    ).fetchall()
                agreement = later.corr(pd.Series(dict(found)), "spearman")
                print(f"{name}, {len(later)} places, {variant}: {agreement:.3f}", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("sentiment", "ranking"):
        {"sentiment": sentiment, "ranking": ranking}[part]()
