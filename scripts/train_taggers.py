"""Rebuild the shipped part-of-speech taggers, and print their accuracy on the test sentences.

    python -m scripts.train_taggers FOLDER

FOLDER has a `pos_<language>.jsonl` for each language: one Universal Dependencies sentence a line,
as `{"split": "train" | "dev" | "test", "words": [...], "tags": [...]}`.
"""

import json
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
from nltk.tag.perceptron import PerceptronTagger

from analysis.helpfulness.tagging import Tagger, train_nltk_tagger
from analysis.text.language import language
from analysis.text.tokens import Tokens, offsets_of, tokenize

# The treebanks split what guests write as one word.
_ITALIAN_STEMS = {"di": "de", "a": "a", "da": "da", "in": "ne", "su": "su"}
_ITALIAN_ENDINGS = {
    "il": "l", "lo": "llo", "la": "lla", "l'": "ll'", "i": "i", "gli": "gli", "le": "lle"
}  # fmt: skip
_CONTRACTIONS = {
    "it": {
        (preposition, article): stem + ending
        for preposition, stem in _ITALIAN_STEMS.items()
        for article, ending in _ITALIAN_ENDINGS.items()
    },
    "el": {
        ("σ", article): "σ" + article
        for article in ("το", "τον", "τη", "την", "τα", "τους", "τις", "του", "της", "των")
    },
}
_SPELLINGS = {"n't": "not", "n’t": "not", "ca": "can", "wo": "will"}


def read_treebank(path: Path, splits: set[str]) -> tuple[Tokens, np.ndarray, np.ndarray]:
    """The tokens that the text pipeline makes of the sentences, their tags, and the offsets."""
    code = path.stem.removeprefix("pos_")
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    sentences = [_as_written(row, code) for row in rows if row["split"] in splits]
    words, tags = zip(*(pair for sentence in sentences for pair in sentence), strict=True)
    tokens = tokenize(words, language(code))
    offsets = tokens.offsets[offsets_of(np.array([len(sentence) for sentence in sentences]))]
    return tokens, np.array(tags)[tokens.text_numbers()], np.unique(offsets)


def accuracy(tagger: Tagger, path: Path) -> tuple[float, int]:
    """The share of the test tokens that are tagged rightly, and their number."""
    tokens, tags, offsets = read_treebank(path, {"test"})
    return float(np.mean(tagger.tags[tagger.tag(tokens, offsets)] == tags)), len(tags)


def _as_written(row: dict[str, list[str]], code: str) -> list[tuple[str, str]]:
    pairs: list[tuple[str, str]] = []
    for word, tag in zip(row["words"], row["tags"], strict=True):
        last_word, last_tag = pairs[-1] if pairs else ("", "")
        joined = _CONTRACTIONS.get(code, {}).get((last_word.lower(), word))
        if joined and last_tag == "ADP":
            pairs[-1] = (joined, last_tag)
        else:
            pairs.append((_SPELLINGS.get(word, word) if code == "en" else word, tag))
    return pairs


def train_on(path: Path) -> PerceptronTagger:
    """Train on every sentence but the test ones."""
    tokens, tags, offsets = read_treebank(path, {"train", "dev"})
    words = [tokens.vocabulary.words[word] for word in tokens.ids]
    pairs = list(zip(words, tags.tolist(), strict=True))
    return train_nltk_tagger([pairs[start:end] for start, end in pairwise(offsets)])


def main(folder: Path) -> None:
    for path in sorted(folder.glob("pos_*.jsonl")):
        tagger = Tagger.from_nltk(train_on(path))
        tagger.save(path.stem.removeprefix("pos_"))
        print("{}: {:.1%} of {:,} test tokens".format(path.stem, *accuracy(tagger, path)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
