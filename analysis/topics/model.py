"""The topics of one side, for one kind of place and one language."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.errors import TooFewReviews
from analysis.text.corpus import Corpus
from analysis.text.language import SUPPORTED, Language, fold, language
from analysis.text.tokens import Vocabulary
from analysis.topics.coherence import coherence, coherence_curve
from analysis.topics.documents import Documents
from analysis.topics.lda import Lda, fit_lda
from analysis.topics.sides import passages
from analysis.topics.terms import Reader, Terms, learn_terms

FEWEST_PASSAGES = 25
_FEWEST_TERMS = 12
_TRAINING_REVIEWS = 200_000
_PASSAGES_PER_TOPIC = 12
_TERMS_PER_TOPIC = 4
_TERMS_SHOWN = 10
# How far a term's order goes by its frequency in the topic, rather than by being peculiar to it.
_RELEVANCE = 0.7
_LEAST_COHERENCE = 0.005
_LEAST_PART_OF_EVEN_SHARE = 0.1
_FOREIGN_TERMS = 3
_REVIEWS_AT_ONCE = 25_000


@dataclass(frozen=True)
class Recipe:
    """What differs between the published method and the default."""

    as_published: bool
    topic_counts: Sequence[int]
    training_tokens: int
    """Of text, stop words and punctuation included."""
    search_terms: int
    least_share: float
    """A passage's shares below this are dropped, and the others scaled to sum to 1."""


PAPER = Recipe(True, range(2, 61), 8_000_000, 200_000, least_share=0.005)
DEFAULT = Recipe(False, (2, 3, 4, 6, 8, 12, 16, 24), 1_800_000, 60_000, least_share=0.1)


@dataclass(frozen=True, eq=False)
class TopicModel:
    """`kept` are the topics of `lda` that are significant. Every other array is about those."""

    terms: Terms
    lda: Lda
    kept: np.ndarray
    coherence: np.ndarray

    @cached_property
    def phi(self) -> np.ndarray:
        return self.lda.phi[:, self.kept]

    def top_terms(self) -> list[list[str]]:
        """Each topic's most telling terms, by the relevance of Sievert and Shirley (2014)."""
        return self.terms.spellings[_telling_terms(self.lda)[self.kept]].tolist()

    def shares(self, documents: Documents, recipe: Recipe) -> np.ndarray:
        """Each document's shares of the topics, which sum to 1, or to 0 if it is about none."""
        counts = self.lda.fold_in(documents)
        if recipe.as_published:
            counts += self.lda.alpha * (documents.lengths > 0)[:, None]
        shares = _normalised(counts)[:, self.kept]
        is_main = (shares >= recipe.least_share) | (shares == shares.max(axis=1, keepdims=True))
        return _normalised(shares * is_main)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return vars(self.terms) | vars(self.lda) | {"kept": self.kept, "coherence": self.coherence}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "TopicModel":
        terms = Terms(arrays["keys"], arrays["key_terms"], arrays["spellings"])
        lda = Lda(arrays["counts"], arrays["alpha"])
        return cls(terms, lda, arrays["kept"], arrays["coherence"])


class Training:
    """What the reviews in `rows` say on a side, ready to have topics fitted.

    Only the first are learnt from where there are very many, so `rows` must be in a random order.
    """

    def __init__(
        self,
        corpus: Corpus,
        side: str,
        rows: np.ndarray,
        recipe: Recipe,
        ignored: Collection[str] = (),
        seed: int = 0,
    ) -> None:
        self.side, self.recipe, self.seed = side, recipe, seed
        self.passages = passages(corpus, side, rows[:_TRAINING_REVIEWS], recipe.training_tokens)
        too_few = TooFewReviews(f"topics need {FEWEST_PASSAGES} texts with some words in common")
        if len(self.passages) < FEWEST_PASSAGES:
            raise too_few
        self.terms = learn_terms(self.passages, ignored, as_published=recipe.as_published)
        if len(self.terms.spellings) < _FEWEST_TERMS:
            raise too_few
        self.reader = Reader(self.terms, self.vocabulary, ignored)
        documents = self.reader.documents(self.passages)
        # A lone term tells nothing of what goes with what.
        self.documents = documents.take(documents.lengths > 1)
        if len(self.documents) < _PASSAGES_PER_TOPIC:
            raise too_few

    @property
    def vocabulary(self) -> Vocabulary:
        return self.passages.tokens.vocabulary

    def search(self, report: Callable[[str], None]) -> pd.Series:
        """The mean coherence of each number of topics that there is enough text for."""
        room = min(
            len(self.documents) // _PASSAGES_PER_TOPIC,
            len(self.terms.spellings) // _TERMS_PER_TOPIC,
        )
        counts = [count for count in self.recipe.topic_counts if count <= max(room, 2)]
        if not self.recipe.as_published:
            # Three candidates, near the number that this much text can keep apart.
            counts = [it for it in counts if it**2 <= max(len(self.documents) / 2.5, 4)][-3:]
        sample = self.documents.head(self.recipe.search_terms)
        return pd.Series(coherence_curve(sample, counts, self.seed, report), counts)

    def fit(self, topic_count: int, guides: Sequence[Collection[str]] = ()) -> TopicModel:
        """`guides` are the spellings of earlier topics, from which the first topics start."""
        starts = np.full(len(self.terms.spellings), -1)
        for topic, spellings in reversed(list(enumerate(guides))):
            starts[np.isin(self.terms.spellings, list(spellings))] = topic
        lda = fit_lda(self.documents, topic_count, seed=self.seed, guides=starts)
        scores = coherence(lda, self.documents.presence())
        sizes = lda.counts.sum(axis=0)
        kept = np.argsort(-sizes, kind="stable")
        if not self.recipe.as_published:
            tops = self.terms.spellings[_telling_terms(lda)]
            is_significant = (
                (scores > _LEAST_COHERENCE)
                & (sizes > _LEAST_PART_OF_EVEN_SHARE * sizes.mean())
                & ~_is_foreign(tops, self.vocabulary.language)
            )
            kept = kept[is_significant[kept]]
        if not len(kept):
            raise TooFewReviews("the texts have no subject in common yet")
        return TopicModel(self.terms, lda, kept, scores[kept])


def review_shares(
    model: TopicModel,
    corpus: Corpus,
    side: str,
    rows: np.ndarray,
    recipe: Recipe,
    ignored: Collection[str] = (),
) -> pd.DataFrame:
    """Fold the reviews in `rows` into the topics: one `review_id`, `topic` and `share` a row."""
    reader = Reader(model.terms, corpus.tokens.vocabulary, ignored)
    tables = []
    for piece in np.array_split(rows, len(rows) // _REVIEWS_AT_ONCE + 1):
        said = passages(corpus, side, piece)
        shares = model.shares(reader.documents(said), recipe)
        owners, topics = np.nonzero(shares)
        review_ids = said.reviews["review_id"].array[owners]
        tables.append(
            pd.DataFrame(
                {"review_id": review_ids, "topic": topics, "share": shares[owners, topics]}
            )
        )
    return pd.concat(tables, ignore_index=True)


def label(terms: Sequence[str]) -> str:
    """A topic's name: its first three terms that do not repeat a word."""
    chosen: list[str] = []
    said: set[str] = set()
    for term in terms:
        beginnings = {word[:5] for word in term.split() if len(word) > 3}
        if len(chosen) < 3 and not beginnings & said:
            chosen.append(term)
            said |= beginnings
    text = ", ".join(chosen)
    return text[0].upper() + text[1:]


def _normalised(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-12)


def _telling_terms(lda: Lda) -> np.ndarray:
    overall = lda.counts.sum(axis=1, keepdims=True) / lda.counts.sum()
    relevance = np.log(lda.phi) - (1 - _RELEVANCE) * np.log(overall)
    return np.argsort(-relevance, axis=0, kind="stable")[:_TERMS_SHOWN].T


def _is_foreign(tops: np.ndarray, own: Language) -> np.ndarray:
    """Which topics gather the little words of another language, from texts written in two."""
    others = [language(code) for code in SUPPORTED if code != own.code]
    foreign = {fold(word) for other in others for word in other.words("stop")}
    counts = [sum(not foreign.isdisjoint(fold(term).split()[::2]) for term in top) for top in tops]
    return np.array(counts) >= _FOREIGN_TERMS
