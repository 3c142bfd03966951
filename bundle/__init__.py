"""The stand-alone bundle, which needs no Python. `python run.py bundle` builds it."""
