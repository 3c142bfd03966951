"""Votes, set against those of comparable reviews.

A count of votes mostly says how many people saw a review. Reviews of one place and calendar
quarter were seen by about as many, so what differs among them is owed to what they say.
"""

import numpy as np
import pandas as pd


def comparable_groups(reviews: pd.DataFrame) -> np.ndarray:
    """A number for each review's place and quarter, or -1 where its votes tell nothing.

    That is so if they or the date are unknown, or if its whole group has the same votes.
    """
    quarters = pd.to_datetime(reviews["review_date"]).dt.to_period("Q")
    votes = reviews["helpful_votes"].astype(float)
    groups = votes.groupby([reviews["place_id"], quarters])
    is_telling = votes.notna() & (groups.transform("max") > groups.transform("min"))
    return groups.ngroup().where(is_telling, -1).to_numpy(int)


def standing(votes: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Where each review's votes stand in its group, from -0.5 for the fewest to 0.5."""
    grouped = pd.Series(votes).groupby(groups)
    return ((grouped.rank() - 0.5) / grouped.transform("size") - 0.5).to_numpy()
