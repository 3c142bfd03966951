"""Helpfulness in a workspace: its settings, scores, evaluation and each place's chosen reviews."""
