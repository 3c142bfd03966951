"""A workspace's sentiment: its settings and models, explanations, corrections and evaluation."""
