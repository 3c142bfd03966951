"""The fuzzy ranking of places over topics (Novas et al., 2023). Needs only NumPy and pandas."""
