"""Documents as LDA reads them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from analysis.text.tokens import offsets_of, ranges


@dataclass(frozen=True, eq=False)
class Documents:
    """Document `i` has the term ids `terms[offsets[i]:offsets[i + 1]]`, each below `term_count`."""

    offsets: np.ndarray
    terms: np.ndarray
    term_count: int

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def numbers(self) -> np.ndarray:
        """The document of each token."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def take(self, rows: np.ndarray) -> "Documents":
        lengths = self.lengths[rows]
        terms = self.terms[ranges(self.offsets[:-1][rows], lengths)]
        return Documents(offsets_of(lengths), terms, self.term_count)

    def head(self, tokens: int) -> "Documents":
        """The first documents, up to the one that reaches this many tokens."""
        offsets = self.offsets[: np.searchsorted(self.offsets, tokens) + 1]
        return Documents(offsets, self.terms[: offsets[-1]], self.term_count)

    def presence(self) -> sparse.csc_array:
        """1 where a document has a term, of shape (documents, terms)."""
        ones = np.ones(len(self.terms), np.float32)
        matrix = sparse.csr_array((ones, self.terms, self.offsets), (len(self), self.term_count))
        by_term = matrix.tocsc()
        by_term.sum_duplicates()
        by_term.data[:] = 1
        return by_term
