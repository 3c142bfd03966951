"""From reviews' shares of the topics to what places are compared on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.ranking.contest import Evidence
from analysis.ranking.criteria import NEGATIVE, OTHER

_NEUTRAL_STARS = 3.5
# In stars. Even a delighted guest's "disliked" half counts this much, and the praise as much more.
_LESSER_HALF = 0.5
_HALF_LIFE_DAYS = 730
_LEAST_FRESHNESS = 0.25
_USUAL_PRIOR_WEIGHT = 8
_PRIOR_WEIGHTS = (2, 30)
_PLACES_TO_TRUST_THEIR_SPREAD = 5
# It only sets the width of intervals, which more reviews would hardly move.
_REVIEWS_FOR_COVARIANCE = 100_000


@dataclass(frozen=True, eq=False)
class Discussion:
    """The reviews of one kind of place, and their `shares`, of shape (reviews, topics).

    `reviews` has `place_id`, `language`, `review_date` and `has_halves`. `topics` has `topic_id`,
    `side` and `language`. A review's shares on a side sum to 1 or to 0. The reviews stand in no
    particular order.
    """

    reviews: pd.DataFrame
    topics: pd.DataFrame
    shares: sparse.csr_array

    @cached_property
    def _places(self) -> tuple[np.ndarray, np.ndarray]:
        numbers, place_ids = pd.factorize(self.reviews["place_id"], sort=True)
        return numbers, np.array(place_ids, str)

    @cached_property
    def _sides(self) -> np.ndarray:
        """0 for each topic of praise, and 1 for each of complaint."""
        return (self.topics["side"] == NEGATIVE).to_numpy(int)

    def memberships(self) -> np.ndarray:
        """The mean shares of each place's reviews on a side, which are 0 if it has none there."""
        places, place_ids = self._places
        sums = self._sums(np.ones((len(places), 2)), places, len(place_ids))
        return _within_sides(sums[:, :-2], self._sides)

    def as_published(self) -> Evidence:
        return Evidence(
            self._places[1],
            self.topics["topic_id"].to_numpy(str),
            self._sides == 1,
            _within_sides(self.shares.sum(axis=0), self._sides),
            self.memberships(),
            np.bincount(self._places[0]),
        )

    def mended(self, stars: np.ndarray) -> Evidence:
        """Evidence from each review's opinion, in stars, or NaN where it has none.

        A place's strength in a topic is the stars above or below neutral that its average review
        spends on that topic. Each side ends with one more criterion, for what is on no topic.
        """
        places, place_ids = self._places
        weights = self._recency * ~np.isnan(stars)
        stars = np.nan_to_num(stars, nan=_NEUTRAL_STARS)
        leanings = np.outer(stars - _NEUTRAL_STARS, [1, -1])
        has_halves = self.reviews["has_halves"].to_numpy(bool)
        has_lesser_half = has_halves & (self._is_said & (leanings <= 0)).any(axis=1)
        lesser = np.outer(has_lesser_half, [_LESSER_HALF, _LESSER_HALF])
        sides = np.append(self._sides, [0, 1])

        # A review's facts are its amounts on each criterion, and its form: its language, and
        # whether it has halves.
        languages, codes = pd.factorize(self.reviews["language"], sort=True)
        forms, form_count = 2 * languages + has_halves, 2 * len(codes)
        amounts, total = np.maximum(leanings, 0) + lesser, max(weights.sum(), 1e-9)
        in_forms = np.bincount(places * form_count + forms, weights, len(place_ids) * form_count)
        sums = np.hstack(
            [
                self._sums(amounts * weights[:, None], places, len(place_ids)),
                in_forms.reshape(-1, form_count),
            ]
        )
        means = sums.sum(axis=0) / total
        in_halves = self._sums(lesser * weights[:, None] / total, forms, form_count)
        levelling = self._levelling(means, in_halves, codes)

        sample = slice(_REVIEWS_FOR_COVARIANCE)
        facts = sparse.hstack(
            [self._spread(amounts[sample]), _indicators(forms[sample], form_count)]
        )
        covariance = levelling.T @ (levelling.T @ _covariance(facts.tocsr(), weights[sample])).T
        review_weights = np.bincount(places, weights)
        prior = _prior_weight(places, weights, stars)
        strengths = sums @ levelling + prior * (levelling.T @ means)
        return Evidence(
            place_ids,
            np.array([*self.topics["topic_id"], *OTHER.values()], str),
            sides == 1,
            _within_sides(means[: len(sides)], sides),
            (strengths / (review_weights + prior)[:, None]).astype(np.float32),
            review_weights,
            np.array(prior),
            covariance,
        )

    @cached_property
    def _is_said(self) -> np.ndarray:
        """Whether each review has topics on each side."""
        return self.shares @ np.eye(2)[self._sides] > 0

    @cached_property
    def _criteria(self) -> sparse.csr_array:
        """The shares, then for each side a 1 where a review is on no topic."""
        return sparse.hstack([self.shares, sparse.csr_array(~self._is_said)], format="csr")

    @cached_property
    def _cells(self) -> tuple[np.ndarray, np.ndarray]:
        """The review of each entry of `_criteria`, and its place among the reviews' sides."""
        owners = np.repeat(np.arange(len(self.reviews)), np.diff(self._criteria.indptr))
        return owners, 2 * owners + np.append(self._sides, [0, 1])[self._criteria.indices]

    def _spread(self, totals: np.ndarray) -> sparse.csr_array:
        """The first reviews' totals on each side, each spread over that side's criteria."""
        first = self._criteria[: len(totals)]
        spread = first.data * totals.ravel()[self._cells[1][: first.nnz]]
        return sparse.csr_array((spread, first.indices, first.indptr), first.shape)

    def _sums(self, totals: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
        """What `_spread` gives, added up in groups of reviews."""
        criteria, (owners, cells) = self._criteria, self._cells
        width, spread = criteria.shape[1], criteria.data * totals.ravel()[cells]
        sums = np.bincount((groups * width)[owners] + criteria.indices, spread, count * width)
        return sums.reshape(count, width)

    def _levelling(
        self, means: np.ndarray, in_halves: np.ndarray, codes: pd.Index
    ) -> sparse.csr_array:
        """Turns a review's amounts and form into strengths that do not depend on the form.

        A review can say nothing on another language's topics, so there it counts as the average
        review in that language. As much is taken from "no topic", which leaves its totals alone.
        And what lesser halves usually add to its form is replaced by what they add overall, or one
        site's places would seem more talked about than another's.
        """
        count = len(self.topics)
        form_shares, overall = np.maximum(means[count + 2 :], 1e-12), in_halves.sum(axis=0)
        own = codes.get_indexer(self.topics["language"])
        typical = (means[:count] - overall[:count]) / form_shares.reshape(-1, 2).sum(axis=1)[own]
        added = typical * (np.arange(len(form_shares))[:, None] // 2 != own)
        taken = np.einsum("ft,ts->fs", added, np.eye(2)[self._sides])
        by_form = np.hstack([added, -taken]) + overall - in_halves / form_shares[:, None]
        return sparse.csr_array(np.vstack([np.eye(count + 2), by_form]))

    @cached_property
    def _recency(self) -> np.ndarray:
        """Each review's weight, which halves for every two years before its place's latest.

        A place whose latest is older than most places' loses weight as a whole, down to a quarter.
        An undated review weighs what its place's dated ones do on average.
        """
        places = self._places[0]
        days = (self.reviews["review_date"] - pd.Timestamp(0)).dt.days.astype(float)
        if days.isna().all():
            return np.ones(len(days))
        latest = days.groupby(places).max()
        freshness = (2 ** ((latest - latest.median()) / _HALF_LIFE_DAYS)).clip(_LEAST_FRESHNESS, 1)
        weights = 2 ** ((days - latest.to_numpy()[places]) / _HALF_LIFE_DAYS)
        weights *= freshness.to_numpy()[places]
        return weights.fillna(weights.groupby(places).transform("mean")).fillna(1).to_numpy()


def _indicators(numbers: np.ndarray, width: int) -> sparse.csr_array:
    rows = np.arange(len(numbers) + 1)
    return sparse.csr_array((np.ones(len(numbers)), numbers, rows), (len(numbers), width))


def _covariance(facts: sparse.csr_array, weights: np.ndarray) -> np.ndarray:
    weighted = sparse.diags_array(weights / max(weights.sum(), 1e-9)) @ facts
    means = weighted.sum(axis=0)
    return (facts.T @ weighted).toarray() - np.outer(means, means)


def _within_sides(values: np.ndarray, sides: np.ndarray) -> np.ndarray:
    totals = np.einsum("...t,ts->...s", values, np.eye(2)[sides])[..., sides]
    return values / np.where(totals > 0, totals, 1)


def _prior_weight(places: np.ndarray, weights: np.ndarray, stars: np.ndarray) -> float:
    """How many average reviews to add to each place: opinions' variance within places over between.

    With few places, the variance between them leans on what is usual.
    """
    places, stars = places[weights > 0], stars[weights > 0]
    by_place = pd.Series(stars).groupby(places).agg(["size", "mean", "var"]).query("size > 1")
    if by_place.empty or not by_place["var"].any():
        return _USUAL_PRIOR_WEIGHT
    within = np.average(by_place["var"], weights=by_place["size"] - 1)
    excess = (by_place["mean"] - by_place["mean"].mean()) ** 2 - within / by_place["size"]
    trust = by_place["size"] / (by_place["size"] + _USUAL_PRIOR_WEIGHT)
    between = np.average(
        [*excess, within / _USUAL_PRIOR_WEIGHT], weights=[*trust, _PLACES_TO_TRUST_THEIR_SPREAD]
    )
    return float(np.clip(within / max(between, 1e-9), *_PRIOR_WEIGHTS))
