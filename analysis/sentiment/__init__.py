"""Sentiment: threshold-based Naive Bayes, as published and as mended."""
