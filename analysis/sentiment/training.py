"""Learning a language's model from reviews, which label themselves.

What a guest wrote under "liked" is positive and under "disliked" negative. Other texts and titles
go by the review's rating.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from analysis.errors import TooFewReviews
from analysis.sentiment import terms
from analysis.sentiment.fillers import has_made_up_title, says_all_was_well, says_nothing
from analysis.sentiment.model import SentimentModel, shares
from analysis.sentiment.paper import PaperModel
from analysis.sentiment.starter import Model, starter_model
from analysis.text.clauses import count_in
from analysis.text.corpus import DISLIKED, LIKED, PARTS, TEXT, TITLE, Corpus
from analysis.text.tokens import Tokens

if TYPE_CHECKING:
    from analysis.sentiment.classifier import Classifier

UNLABELLED = -1
FEWEST_PER_LABEL = 5
# A starter model is a firmer prior than a word list.
_FREEDOM = 0.5
_MOST_TOKENS = 1_500_000
# A threshold found on this many texts counts as much as the prior's.
_TEXTS_TO_TRUST_A_THRESHOLD = 2_000


@dataclass(frozen=True)
class Examples:
    """Texts, and 1 for each positive and 0 for each negative one."""

    tokens: Tokens
    labels: np.ndarray


def text_labels(corpus: Corpus) -> np.ndarray:
    """The label of each of the corpus's texts, of shape (n_reviews, len(PARTS))."""
    tokens = corpus.tokens
    rating = corpus.reviews["rating_of_5"].to_numpy(float)
    by_rating = np.select([rating >= 4, rating <= 2], [1, 0], UNLABELLED)
    labels = np.full((len(corpus), len(PARTS)), UNLABELLED)
    labels[:, TEXT] = by_rating
    labels[:, TITLE] = np.where(has_made_up_title(corpus), UNLABELLED, by_rating)
    labels[:, LIKED], labels[:, DISLIKED] = 1, 0
    labels[says_all_was_well(tokens).reshape(labels.shape) & (labels == 0)] = UNLABELLED
    labels[(says_nothing(tokens) | (np.diff(tokens.offsets) == 0)).reshape(labels.shape)] = (
        UNLABELLED
    )
    return labels


def examples(corpus: Corpus, most_tokens: float = np.inf) -> Examples:
    """The labelled texts, or a sample of them of about `most_tokens`.

    Rated texts are mostly positive, so the commoner label is thinned for titles and for texts:
    otherwise their style alone would read as praise.
    """
    labels = text_labels(corpus)
    random = np.random.default_rng(0)
    for part in (TITLE, TEXT):
        rarer, commoner = sorted((np.flatnonzero(labels[:, part] == y) for y in (0, 1)), key=len)
        labels[random.permutation(commoner)[len(rarer) :], part] = UNLABELLED
    chosen = random.permutation(np.flatnonzero(labels.ravel() != UNLABELLED))
    within = np.cumsum(np.diff(corpus.tokens.offsets)[chosen]) <= most_tokens
    chosen = np.sort(chosen[within])
    return Examples(corpus.tokens.take(chosen), labels.ravel()[chosen])


def term_matrix(tokens: Tokens, pieces: pa.Array) -> tuple[sparse.csr_array, np.ndarray]:
    """The summed `shares` of each term in each text, and the terms' keys, bar the rarest."""
    found = np.stack(terms.term_keys(tokens, terms.plain_units(tokens.vocabulary, pieces)), axis=1)
    codes, keys = pd.factorize(found.ravel())
    is_kept = (np.bincount(codes) >= 2) & (keys != 0)
    places = np.flatnonzero(is_kept[codes])
    offsets = np.searchsorted(places, tokens.offsets * found.shape[1]).astype(np.int32)
    values = shares(tokens.offsets)[places // found.shape[1]]
    columns = (np.cumsum(is_kept, dtype=np.int32) - 1)[codes[places]]
    matrix = sparse.csr_array((values, columns, offsets), (len(tokens), is_kept.sum()))
    matrix.sum_duplicates()
    return matrix, keys[is_kept]


def learn(known: Examples, prior: SentimentModel, **options: Any) -> SentimentModel:
    """The prior, moved as far as the examples warrant. `options` are those of `Classifier`."""
    classifier = _classifier(known, options)
    pieces = terms.with_vocabulary(prior.pieces, known.tokens.vocabulary)
    matrix, keys = term_matrix(known.tokens, pieces)
    fitted = classifier.learn(matrix, known.labels, prior.weights_of(keys))
    trust = len(known.labels) / (len(known.labels) + _TEXTS_TO_TRUST_A_THRESHOLD)
    if fitted.error != "both":
        trust = 1.0  # The prior's threshold was not chosen for that error.
    untouched = ~pd.Index(prior.keys).isin(keys)
    return SentimentModel(
        pieces,
        np.concatenate([prior.keys[untouched], keys]),
        np.concatenate([prior.weights[untouched], fitted.weights_]).astype(np.float32),
        trust * fitted.threshold_ + (1 - trust) * prior.threshold,
    )


def learn_as_published(known: Examples, error: str = "both") -> PaperModel:
    classifier = _classifier(known, {"method": "paper", "error": error})
    counts = known.tokens.term_counts()
    seen = np.unique(counts.indices)
    fitted = classifier.learn(counts[:, seen], known.labels)
    stems = [known.tokens.vocabulary.stems[stem] for stem in seen]
    return PaperModel(stems, fitted.weights_, fitted.threshold_ - fitted.bias_)


def learn_from(corpus: Corpus, method: str = "default", error: str = "both") -> Model:
    """A workspace's own model. By default it is the starter, moved by a sample of the reviews."""
    if method == "paper":
        return learn_as_published(examples(corpus), error)
    starter = starter_model(corpus.language.code)
    return learn(examples(corpus, _MOST_TOKENS), starter, freedom=_FREEDOM, error=error)


def _classifier(known: Examples, options: dict[str, Any]) -> "Classifier":
    has_terms = (
        count_in(known.tokens.vocabulary.is_term[known.tokens.ids], known.tokens.offsets) > 0
    )
    if np.bincount(known.labels[has_terms], minlength=2).min() < FEWEST_PER_LABEL:
        raise TooFewReviews(
            f"Learning sentiment takes {FEWEST_PER_LABEL} positive and as many negative texts."
        )
    from analysis.sentiment.classifier import Classifier

    return Classifier(**options)
