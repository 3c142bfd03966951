"""Changes worth a look: where an aspect's share of praise moved more than chance allows."""

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

PREVIOUS, LAST_YEAR = "previous period", "same season last year"
FALSE_ALARMS_PER_PLACE = 0.02
# The months in a period, and how many months earlier the period is that it is held against.
_COMPARISONS = ((3, 3), (6, 6), (12, 12), (3, 12), (6, 12))
_FEWEST_OPINIONS = 5
_SMALLEST_SHIFT = 0.1
_MONTHS_PER_SERIES = 1 << 20


def find_changes(monthly: pd.DataFrame) -> pd.DataFrame:
    """The clearest period of each change, by Fisher's exact test.

    `monthly` has `place_id`, `aspect`, `month` (a count of months), `opinions` and `praises`, in
    that order. A place's tests share one allowance for false alarms, by Bonferroni's rule.
    """
    series = monthly.groupby(["place_id", "aspect"], sort=False).ngroup().to_numpy()
    keys = series * _MONTHS_PER_SERIES + monthly["month"].to_numpy()
    totals = np.cumsum(np.vstack([[0, 0], monthly[["opinions", "praises"]].to_numpy(int)]), axis=0)

    def period(back: int, months: int) -> np.ndarray:
        ends = (np.searchsorted(keys, keys - back - gap, side="right") for gap in (0, months))
        return (totals[next(ends)] - totals[next(ends)]).T

    age = monthly["month"] - monthly.groupby("place_id")["month"].transform("min")
    frames = []
    for months, back in _COMPARISONS:
        (opinions, praises), (before, praises_before) = period(0, months), period(back, months)
        tests = monthly[["place_id", "aspect", "month"]].assign(
            months=months,
            back=back,
            against=PREVIOUS if back == months else LAST_YEAR,
            opinions=opinions,
            praises=praises,
            opinions_before=before,
            praises_before=praises_before,
        )
        # A period that began before the first review would hold only part of its season.
        is_whole = age >= back + months - 1
        frames.append(tests[is_whole & (np.minimum(opinions, before) >= _FEWEST_OPINIONS)])
    return _clearest(_significant(pd.concat(frames, ignore_index=True)))


def _significant(tests: pd.DataFrame) -> pd.DataFrame:
    now, before = tests["opinions"], tests["opinions_before"]
    pooled = (tests["praises"] + tests["praises_before"]) / (now + before)
    tests = tests.assign(
        allowed=FALSE_ALARMS_PER_PLACE / tests.groupby("place_id")["month"].transform("size"),
        shift=tests["praises"] / now - tests["praises_before"] / before,
    )
    # The exact test is slow, and is passed only by shifts of well over two standard errors.
    error = np.sqrt(pooled * (1 - pooled) * (1 / now + 1 / before))
    tests["surely"] = tests["shift"].abs() - 3 * error
    tests = tests[tests["shift"].abs() > np.maximum(2.3 * error, _SMALLEST_SHIFT)]
    is_rise = tests["shift"] > 0
    total = tests["opinions"] + tests["opinions_before"]
    praises = tests["praises"] + tests["praises_before"]
    # A rise now is a shortfall before, so one tail serves both.
    fewest = tests["praises_before"].where(is_rise, tests["praises"])
    drawn = tests["opinions_before"].where(is_rise, tests["opinions"])
    tests = tests.assign(p_value=2 * hypergeom.cdf(fewest, total, praises, drawn))
    return tests[tests["p_value"] < tests["allowed"]].drop(columns="allowed")


def _clearest(tests: pd.DataFrame) -> pd.DataFrame:
    """Of overlapping periods that tell of one change, the one whose shift is surely largest."""
    kept = []
    ordered = tests.sort_values(["surely", "month", "months"], ascending=False)
    for _, group in ordered.groupby(["place_id", "aspect", "against", ordered["shift"] > 0]):
        taken: set[int] = set()
        for row, last, months, back in group[["month", "months", "back"]].itertuples():
            if taken.isdisjoint(range(last - months + 1, last + 1)):
                kept.append(row)
                taken.update(range(last - months - back + 1, last + back + 1))
    return tests.loc[sorted(kept)].drop(columns=["shift", "surely"])
