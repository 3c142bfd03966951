"""Measurements on the real data in ../shared. Run each as `python -m benchmarks.<name>`."""
