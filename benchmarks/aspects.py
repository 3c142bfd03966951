"""Aspects by the starter models alone, against sentences that people labelled."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa

from analysis.aspects.mentions import find_mentions
from analysis.sentiment.reading import read_corpus
from analysis.sentiment.starter import Model, starter_model
from analysis.text.corpus import build_corpora

LABELS = Path(__file__).resolve().parents[2] / "shared" / "labels"

# Per file: the kind of place, and for each category the labels and our aspects that it covers.
SETS = {
    "aspects_restaurants_en": (
        "restaurant",
        [
            (["food"], ["food", "drinks"]),
            (["service"], ["service", "waiting"]),
            (["price"], ["value"]),
            (["ambience"], ["atmosphere"]),
        ],
    ),
    "aspects_hotels_it": (
        "hotel",
        [
            (["cleanliness"], ["cleaning"]),
            (["staff"], ["staff"]),
            (["value"], ["value"]),
            (["wifi"], ["wifi"]),
            (["location"], ["location"]),
        ],
    ),
    "aspects_hotels_en": (
        "hotel",
        [
            (["cleanliness"], ["cleaning"]),
            (["service"], ["staff"]),
            (["prices"], ["value"]),
            (["location"], ["location"]),
            (["food_drinks"], ["food", "bar"]),
            (["rooms", "room_amenities"], ["room"]),
        ],
    ),
}


def measure(name: str, models: Callable[[str], Model] = starter_model) -> dict[str, float]:
    """F1 of finding a sentence's categories, and balanced accuracy of the polarity of those found.

    A neutral or tied answer counts as negative.
    """
    kind, categories = SETS[name]
    lines = (LABELS / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    sentences = [json.loads(line) for line in lines]
    table = pa.table({"text": [one["text"] for one in sentences], "kind": [kind] * len(sentences)})
    said: list[list[tuple[str, float]]] = [[] for _ in sentences]
    for code, corpus in build_corpora(table).items():
        mentions = find_mentions(read_corpus(corpus, models(code))).to_pandas()
        rows = corpus.reviews["row"].to_numpy()[mentions["review"]]
        scores = mentions["score"].where(mentions["polarity"] != "neutral", 0)
        for row, aspect, score in zip(rows, mentions["aspect"], scores, strict=True):
            said[row].append((aspect, score))

    found = labelled = both = 0
    right: dict[str, list[bool]] = {"positive": [], "negative": []}
    for sentence, ours in zip(sentences, said, strict=True):
        for labels, aspects in categories:
            given = [a for a in sentence["aspects"] if set(a["aspect"].split()) & set(labels)]
            polarities = {label["polarity"] for label in given}
            answers = [score for aspect, score in ours if aspect in aspects]
            found, labelled = found + bool(answers), labelled + bool(given)
            both += bool(answers and given)
            if answers and len(polarities) == 1 and (polarity := polarities.pop()) in right:
                right[polarity].append((sum(answers) > 0) == (polarity == "positive"))
    recalls = {polarity: float(np.mean(hits)) for polarity, hits in right.items()}
    return {
        "precision": both / found,
        "recall": both / labelled,
        "f1": 2 * both / (found + labelled),
        **recalls,
        "balanced_accuracy": sum(recalls.values()) / 2,
    }


if __name__ == "__main__":
    for name in SETS:
        print(name, *(f"{figure} {value:.3f}" for figure, value in measure(name).items()), sep="  ")
