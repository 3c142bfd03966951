"""What guests write about: LDA on the praise and on the complaints (Novas et al., 2023)."""
