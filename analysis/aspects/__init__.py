"""Aspects: what each clause of a review is about, and what it says of it."""
