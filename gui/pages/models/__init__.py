"""The Models page: evaluations, aspect words and settings."""
