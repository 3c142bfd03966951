"""Changes worth a look: where an aspect's share of praise moved more than chance allows."""

from collections import defaultdict
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import gammaln

from analysis.text.tokens import offsets_of, ranges

PREVIOUS, LAST_YEAR = "previous period", "same season last year"
FALSE_ALARMS_PER_PLACE = 0.02
# The months in a period, and how many months earlier the period is that it is held against.
_COMPARISONS = ((3, 3), (6, 6), (12, 12), (3, 12), (6, 12))
_FEWEST_OPINIONS = 5
_SMALLEST_SHIFT = 0.1
_MONTHS_PER_SERIES = 1 << 20
_COUNTS = ("opinions", "praises", "opinions_before", "praises_before")


def find_changes(monthly: pd.DataFrame) -> pd.DataFrame:
    """The clearest period of each change, by Fisher's exact test.

    `monthly` has `place_id`, `aspect`, `month` (a count of months), `opinions` and `praises`. A
    place's tests share one allowance for false alarms, by Bonferroni's rule.
    """
    places, aspects = (pd.factorize(monthly[name], sort=True)[0] for name in ("place_id", "aspect"))
    series = places * (aspects.max(initial=0) + 1) + aspects
    keys = series * _MONTHS_PER_SERIES + monthly["month"].to_numpy()
    order = np.argsort(keys)
    keys, places = keys[order], places[order]
    totals = [offsets_of(monthly[name].to_numpy()[order]) for name in ("opinions", "praises")]

    @cache
    def up_to(back: int) -> np.ndarray:
        ends = np.searchsorted(keys, keys - back, side="right")
        return np.array([total[ends] for total in totals])

    month = pd.Series(keys % _MONTHS_PER_SERIES)
    age = (month - month.groupby(places).transform("min")).to_numpy()
    frames, test_counts = [], np.zeros(places.max(initial=0) + 1, int)
    for months, back in _COMPARISONS:
        now, before = up_to(0) - up_to(months), up_to(back) - up_to(back + months)
        # A period that began before the first review would hold only part of its season.
        is_whole = age >= back + months - 1
        rows = np.flatnonzero(is_whole & (np.minimum(now[0], before[0]) >= _FEWEST_OPINIONS))
        test_counts += np.bincount(places[rows], minlength=len(test_counts))
        counts = dict(zip(_COUNTS, [*now[:, rows], *before[:, rows]], strict=True))
        tests = _promising(pd.DataFrame({"row": rows, **counts}))
        against = PREVIOUS if back == months else LAST_YEAR
        frames.append(tests.assign(months=months, back=back, against=against))

    tests = pd.concat(frames, ignore_index=True)
    tests["p_value"] = _p_values(tests)
    tests = tests[tests["p_value"] < FALSE_ALARMS_PER_PLACE / test_counts[places[tests["row"]]]]
    named = monthly[["place_id", "aspect", "month"]].take(order[tests["row"]]).set_axis(tests.index)
    return _clearest(named.join(tests.drop(columns="row")))


def _promising(tests: pd.DataFrame) -> pd.DataFrame:
    """The exact test is slow, and is passed only by shifts of well over two standard errors."""
    now, praises, before, praises_before = (tests[name].to_numpy() for name in _COUNTS)
    pooled = (praises + praises_before) / (now + before)
    shift = praises / now - praises_before / before
    error = np.sqrt(pooled * (1 - pooled) * (1 / now + 1 / before))
    tests = tests.assign(shift=shift, surely=np.abs(shift) - 3 * error)
    return tests[np.abs(shift) > np.maximum(2.3 * error, _SMALLEST_SHIFT)]


def _p_values(tests: pd.DataFrame) -> np.ndarray:
    """Twice the lower tail of the hypergeometric distribution.

    SciPy's own takes longer to import than this does to run on a million reviews.
    """
    now, praises, before, praises_before = (tests[name].to_numpy() for name in _COUNTS)
    # A rise now is a shortfall before, so one tail serves both.
    is_rise = tests["shift"].to_numpy() > 0
    fewest, drawn = np.where(is_rise, [praises_before, before], [praises, now])
    praised, total = praises + praises_before, now + before
    least = np.maximum(0, drawn - (total - praised))
    owners = np.repeat(np.arange(len(tests)), fewest - least + 1)
    hits = ranges(least, fewest - least + 1)
    log_factorials = gammaln(np.arange(total.max(initial=0) + 1) + 1)

    def log_choices(n: np.ndarray, k: np.ndarray) -> np.ndarray:
        return log_factorials[n] - log_factorials[k] - log_factorials[n - k]

    ways = log_choices(praised[owners], hits)
    ways += log_choices((total - praised)[owners], drawn[owners] - hits)
    return 2 * np.bincount(owners, np.exp(ways - log_choices(total, drawn)[owners]), len(tests))


def _clearest(tests: pd.DataFrame) -> pd.DataFrame:
    """Of overlapping periods that tell of one change, the one whose shift is surely largest."""
    kept = []
    taken: dict[tuple[object, ...], set[int]] = defaultdict(set)
    ordered = tests.sort_values(["surely", "month", "months"], ascending=False)
    columns = ["place_id", "aspect", "against", "shift", "month", "months", "back"]
    for row, *change, shift, last, months, back in ordered[columns].itertuples():
        told = taken[*change, shift > 0]
        if told.isdisjoint(range(last - months + 1, last + 1)):
            kept.append(row)
            told.update(range(last - months - back + 1, last + back + 1))
    return tests.loc[sorted(kept)].drop(columns=["shift", "surely"])
