"""Finding the names of places, cities and people, which would otherwise become topics."""

import numpy as np
import pandas as pd

from analysis.text.tokens import tokenize
from analysis.topics.sides import Passages

_SHARE_IN_OWN_NAME = 0.5
_SHARE_IN_ONE_PLACE_OR_CITY = 0.6
_SHARE_CAPITALISED = 0.5
_USES_LOOKED_AT = 12


def name_stems(passages: Passages, positions: np.ndarray) -> np.ndarray:
    """The ids of the stems that are names, judged by the tokens at `positions`.

    A name is mostly written with a capital, and either belongs to the name of the place under
    review or its city, or is peculiar to one place or city. So the "sea" of a Sea View Hotel stays
    a word, and so do the building works that only one hotel has.
    """
    vocabulary = passages.tokens.vocabulary
    stems = vocabulary.stem_ids[passages.tokens.ids[positions]]
    owners = passages.owners(positions)
    uses = np.maximum(np.bincount(stems, minlength=len(vocabulary.stems)), 1)

    in_own_name = stems[_is_in_own_name(passages, stems, owners)]
    suspect = np.bincount(in_own_name, minlength=len(uses)) / uses > _SHARE_IN_OWN_NAME
    for column in ("place_id", "city"):
        groups = pd.factorize(passages.reviews[column], use_na_sentinel=False)[0]
        suspect |= _concentration(stems, groups[owners], uses) > _SHARE_IN_ONE_PLACE_OR_CITY

    looked_at = pd.DataFrame({"stem": stems, "at": positions})[suspect[stems]]
    looked_at = looked_at.groupby("stem").head(_USES_LOOKED_AT)
    at = looked_at["at"].to_numpy()
    capitals = pd.Series([word[0].isupper() for word in passages.tokens.quotes(at, at)], dtype=bool)
    shares = capitals.groupby(looked_at["stem"].to_numpy()).mean()
    return shares.index[shares > _SHARE_CAPITALISED].to_numpy(int)


def _is_in_own_name(passages: Passages, stems: np.ndarray, owners: np.ndarray) -> np.ndarray:
    vocabulary, reviews = passages.tokens.vocabulary, passages.reviews
    places, titles = pd.factorize(reviews["name"].fillna("") + " " + reviews["city"].fillna(""))
    words = tokenize(list(titles), vocabulary.language)
    known = pd.Index(vocabulary.stems).get_indexer(words.vocabulary.stems)
    title_stems = known[words.vocabulary.stem_ids[words.ids]]
    width = np.int64(len(vocabulary.stems) + 1)
    pairs = pd.Series(places[owners] * width + stems)
    return pairs.isin(words.text_numbers() * width + title_stems).to_numpy()


def _concentration(stems: np.ndarray, groups: np.ndarray, uses: np.ndarray) -> np.ndarray:
    """Each stem's largest share in one group, from 0 for what the group's size gives to 1."""
    sizes = np.bincount(groups) / len(groups)
    cells, counts = np.unique(stems.astype(np.int64) * len(sizes) + groups, return_counts=True)
    cell_stems, expected = cells // len(sizes), sizes[cells % len(sizes)]
    # Being in a group that has nearly every review is no sign of anything.
    excess = (counts / uses[cell_stems] - expected) / np.maximum(1 - expected, 0.2)
    largest = np.zeros(len(uses))
    np.maximum.at(largest, cell_stems, excess)
    return largest
