"""Scoring reviews by a workspace's helpfulness models, whether or not they are stored in it."""

from collections.abc import Mapping

import pandas as pd
import pyarrow as pa

from analysis.helpfulness.content import content_of, with_aspects
from analysis.helpfulness.model import HelpfulnessModel, starter_model
from analysis.helpfulness.reasons import reasons
from analysis.text.corpus import Corpus
from db.workspace import Workspace
from etl.results import Arrays, load_models

LEARNED = "workspace"
PAPER = "paper"


class HelpfulnessScorer:
    """A score depends on its review and the models alone, and not on the others in its batch.

    `models` are the step's: one named `LEARNED`, and `PAPER:<language>` for each SVM, if any.
    """

    def __init__(self, models: Mapping[str, Arrays]) -> None:
        learned = models.get(LEARNED)
        self._name = LEARNED if learned else "starter"
        self._model = HelpfulnessModel.from_arrays(learned) if learned else starter_model()
        self._papers = {}
        for name, arrays in models.items():
            if name.startswith(PAPER):
                from analysis.helpfulness.classifiers import PaperModel

                self._papers[name.removeprefix(f"{PAPER}:")] = PaperModel.from_arrays(arrays)

    @classmethod
    def of(cls, workspace: Workspace) -> "HelpfulnessScorer":
        with workspace.read() as connection:
            return cls(load_models(connection, "helpfulness"))

    def score(self, corpus: Corpus, mentions: pa.Table | None = None) -> pd.DataFrame:
        """Each review's `score`, `reason` and `model`, in the corpus's order.

        `mentions` are the corpus's from `find_mentions`, unless it came from `with_aspects`.
        """
        if mentions is not None:
            corpus = with_aspects(corpus, mentions)
        return pd.concat(corpus.map(self._score), ignore_index=True)

    def _score(self, corpus: Corpus) -> pd.DataFrame:
        content = content_of(corpus)
        paper = self._papers.get(corpus.language.code)
        return pd.DataFrame(
            {
                "score": paper.score(corpus) if paper else self._model.score(content),
                "reason": reasons(content, None if paper else self._model.wording(content)),
                "model": PAPER if paper else self._name,
            }
        )
