"""The models that ship with the product. `scripts/build_sentiment_starters.py` makes them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from analysis.sentiment.model import SentimentModel
from analysis.sentiment.paper import PaperModel
from analysis.sentiment.seeds import seed_model
from analysis.text.language import language

FOLDER = Path(__file__).with_name("starters")
Model = SentimentModel | PaperModel


@cache
def starter_model(code: str) -> SentimentModel:
    """A language's shipped model. Without one, it has its opinion words if any, and the emoji."""
    path = FOLDER / f"{code}.npz"
    if not path.exists():
        return seed_model(language(code))
    with np.load(path, allow_pickle=False) as arrays:
        return SentimentModel.from_arrays(dict(arrays))


def model_of(code: str, stored: Mapping[str, dict[str, np.ndarray]]) -> Model:
    """A workspace's own model of a language, from its stored arrays, or else the starter."""
    if code not in stored:
        return starter_model(code)
    return (PaperModel if "stems" in stored[code] else SentimentModel).from_arrays(stored[code])
