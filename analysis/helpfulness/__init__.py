"""How useful a review is to a reader, after Tsamis et al. (2020)."""
