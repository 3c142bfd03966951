"""The default score: a sum of effects of what a review says, learned from relative votes.

Saying more about the place never lowers a score. Learning starts from a prior model and moves
from it as far as the votes warrant, so a few noisy votes do little harm.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from scipy.special import expit

from analysis.errors import TooFewReviews
from analysis.helpfulness.content import Content, content_of
from analysis.helpfulness.votes import comparable_groups, standing
from analysis.text.corpus import Corpus
from analysis.text.remembering import remembered
from analysis.text.tokens import Vocabulary

STARTER_FILE = Path(__file__).with_name("starter.npz")
FEWEST_VOTED = 100
"""Reviews that must have more votes than comparable ones, before a model is learned."""

# Each measure's effect is a line that bends at these values.
_TERM_BENDS = np.array([0, 2, 5, 10, 20, 35, 55, 80, 115, 160, 230, 400])
_ASPECT_BENDS = np.array([0, 1, 2, 3, 5, 8])
_FIGURE_BENDS = np.array([0, 1, 3, 8])
_RATINGS = np.arange(1, 6)
_RISES = np.repeat(
    [0.04, 0.015, 0.005], [len(bends) - 1 for bends in (_TERM_BENDS, _ASPECT_BENDS, _FIGURE_BENDS)]
)
_LEAST_SHARE_OF_RISE = 0.3
# A rating counts in full only where this many terms explain it.
_TERMS_TO_BACK_A_RATING = 20
_STEEPNESS = 8
_PRIOR_STRENGTH = 25
_MOST_REVIEWS = 100_000
_FEWEST_USES = 15
_STEM_PENALTIES = (100, 20, 4, 1)


@dataclass(frozen=True, eq=False)
class HelpfulnessModel:
    weights: np.ndarray
    """One for each column of `_design`."""
    bias: float
    stem_weights: Mapping[str, pd.Series] = field(default_factory=dict)
    """By language: what each stem adds, where that predicted held-out votes."""

    def score(self, content: Content) -> np.ndarray:
        """From 0 to 1, and 0 only for a review with no words."""
        # BLAS would give a review other last digits in another batch.
        total = (
            np.einsum("rc,c->r", _design(content), self.weights) + self.bias + self.wording(content)
        )
        return np.where(content.terms > 0, expit(_STEEPNESS * total), 0.0)

    def wording(self, content: Content) -> np.ndarray:
        """The effect of each review's choice of words."""
        vocabulary = content.corpus.tokens.vocabulary
        if vocabulary.language.code not in self.stem_weights:
            return np.zeros(len(content.terms))
        return content.presence @ _stem_weights(vocabulary, self)

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = {"weights": self.weights, "bias": np.array(self.bias)}
        for code, weights in self.stem_weights.items():
            arrays[f"stems_{code}"] = weights.index.to_numpy(str)
            arrays[f"weights_{code}"] = weights.to_numpy()
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "HelpfulnessModel":
        codes = [name.removeprefix("stems_") for name in arrays if name.startswith("stems_")]
        stem_weights = {
            code: pd.Series(arrays[f"weights_{code}"], arrays[f"stems_{code}"]) for code in codes
        }
        return cls(arrays["weights"], float(arrays["bias"]), stem_weights)


@remembered
def _stem_weights(vocabulary: Vocabulary, model: HelpfulnessModel) -> np.ndarray:
    weights = model.stem_weights[vocabulary.language.code]
    known = pc.index_in(vocabulary.stem_array, pa.array(weights.index, pa.string()))
    return np.append(weights, 0.0)[known.fill_null(-1).to_numpy()]


UNTRAINED = HelpfulnessModel(np.concatenate([_RISES, np.zeros(len(_RATINGS) + 2)]), -0.27)
"""What is believed before any vote is seen, and the starter's prior: more said is better."""


@cache
def starter_model() -> HelpfulnessModel:
    with np.load(STARTER_FILE, allow_pickle=False) as arrays:
        return HelpfulnessModel.from_arrays(arrays)


@dataclass(frozen=True, eq=False)
class _Examples:
    """One language's reviews with telling votes. `design` is centred within each group."""

    content: Content
    design: np.ndarray
    target: np.ndarray


def learn(corpora: Iterable[Corpus], prior: HelpfulnessModel) -> HelpfulnessModel:
    """Learn from corpora that came from `with_aspects`. One set of effects serves all languages."""
    from scipy.optimize import lsq_linear

    examples = [found for found in map(_examples, corpora) if found]
    voted = sum(int((found.target > 0).sum()) for found in examples)
    if voted < FEWEST_VOTED:
        raise TooFewReviews(
            f"Learning helpfulness needs {FEWEST_VOTED} dated reviews with more votes than others "
            "of their place and quarter."
        )
    design = np.vstack([found.design for found in examples])
    target = np.concatenate([found.target for found in examples])
    gram = design.T @ design + _PRIOR_STRENGTH * np.eye(len(prior.weights))
    root = np.linalg.cholesky(gram)
    moments = np.linalg.solve(root, design.T @ target + _PRIOR_STRENGTH * prior.weights)
    least = _LEAST_SHARE_OF_RISE * UNTRAINED.weights
    weights = lsq_linear(root.T, moments, (least, np.inf), method="bvls").x

    # Votes within groups say nothing of the level, so the average score stays the prior's.
    typical = sum(_design(found.content).sum(axis=0) for found in examples) / len(target)
    bias = prior.bias + float(typical @ (prior.weights - weights))
    stem_weights = {
        found.content.corpus.language.code: learned
        for found in examples
        if (learned := _learn_stems(found, weights)) is not None
    }
    return HelpfulnessModel(weights, bias, stem_weights)


def _design(content: Content) -> np.ndarray:
    backing = np.minimum(1, content.terms / _TERMS_TO_BACK_A_RATING)
    nearness = np.maximum(0, 1 - np.abs(content.rating[:, None] - _RATINGS))
    return np.column_stack(
        [
            _ramps(content.terms_on_topic, _TERM_BENDS),
            _ramps(content.aspects, _ASPECT_BENDS),
            _ramps(content.figures, _FIGURE_BENDS),
            np.nan_to_num(nearness, nan=1 / len(_RATINGS))
            * np.maximum(backing, content.is_caption)[:, None],
            content.is_caption,
            content.is_caption * backing,
        ]
    )


def _ramps(values: np.ndarray, bends: np.ndarray) -> np.ndarray:
    """How far each value has come between each bend and the next, from 0 to 1."""
    return np.clip((values[:, None] - bends[:-1]) / np.diff(bends), 0, 1)


def _examples(corpus: Corpus) -> _Examples | None:
    if corpus.reviews["helpful_votes"].nunique() < 2:
        return None
    groups = comparable_groups(corpus.reviews)
    is_kept = groups >= 0
    if not is_kept.any():
        return None
    draws = np.random.default_rng(0).random(groups.max() + 1)[groups]
    is_kept &= draws <= max(_MOST_REVIEWS / is_kept.sum(), draws[is_kept].min())
    content, groups = content_of(corpus.take(is_kept)), groups[is_kept]
    design = pd.DataFrame(_design(content))
    centred = design - design.groupby(groups).transform("mean")
    votes = content.corpus.reviews["helpful_votes"].to_numpy(float)
    return _Examples(content, centred.to_numpy(), standing(votes, groups))


def _learn_stems(examples: _Examples, weights: np.ndarray) -> pd.Series | None:
    """Ridge weights for what the effects leave unexplained, or None if they would be noise.

    The penalty is eased for as long as that better predicts every fourth review.
    """
    if (examples.target > 0).sum() < FEWEST_VOTED:
        return None
    presence = examples.content.presence
    common = np.flatnonzero(np.bincount(presence.indices) >= _FEWEST_USES)
    presence, rest = presence[:, common], examples.target - examples.design @ weights
    is_held = np.arange(len(rest)) % 4 == 0
    train, held = presence[~is_held], presence[is_held]
    best, least_error = None, np.sum(rest[is_held] ** 2)
    for penalty in _STEM_PENALTIES:
        error = np.sum((held @ _ridge(train, rest[~is_held], penalty) - rest[is_held]) ** 2)
        if error >= least_error:
            break
        best, least_error = penalty, error
    if best is None:
        return None
    stems = np.array(examples.content.corpus.tokens.vocabulary.stems, object)[common]
    return pd.Series(_ridge(presence, rest, best), stems)


def _ridge(matrix: sparse.csr_array, target: np.ndarray, penalty: float) -> np.ndarray:
    from scipy.sparse.linalg import lsqr

    return lsqr(matrix, target, damp=penalty**0.5, atol=1e-3, btol=1e-3, iter_lim=30)[0]
