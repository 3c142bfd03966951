"""What is believed of a language before any review is read: its opinion words, and emoji."""

import emoji
import numpy as np
import pyarrow as pa

from analysis.sentiment import terms
from analysis.sentiment.model import SentimentModel
from analysis.text.language import Language, fold
from analysis.text.phrases import entry_words

SEED_WEIGHT = 5.0
# "Not bad" is fainter praise than "not good" is blame.
_WHEN_NEGATED = {1: -1.0, -1: 0.8}
_EMOJI = {
    1: "🙂😀😃😄😁😊☺😍🥰😘🤩😋😎🤗😇😛😉👍👌👏🙌🙏💯❤♥💕💖💙💚💛💜🧡⭐🌟✨🥳🎉🔝🤤",
    -1: "🙁☹😞😟😠😡🤬😤😢😭😩😫😖😣😒😑😐😕🙄😔😱🤢🤮👎💩💔❌😬🤦",
}


def seed_model(language: Language) -> SentimentModel:
    pieces: dict[str, int] = {}
    weights: dict[int, float] = {}
    for sign, list_name in ((1, "positive"), (-1, "negative")):
        entries = language.words(list_name)
        names = [[emoji.demojize(symbol)] for symbol in _EMOJI[sign]]
        spelled = zip(entries, entry_words(entries, language), strict=True)
        for entry, words in [*spelled, *(("=", name) for name in names)]:
            exact = entry.startswith("=")
            texts = [fold(word) for word in words] if exact else language.stem(words)
            numbers = np.array([pieces.setdefault(text, len(pieces)) for text in texts])
            for is_negated, weight in ((False, sign), (True, _WHEN_NEGATED[sign])):
                *before, last = terms.unit(numbers, is_negated)
                form = terms.PAIR if before else terms.WORD if exact else terms.STEM
                weights[int(terms.key(form, sum(before), last))] = weight * SEED_WEIGHT
    return SentimentModel(
        pa.array(list(pieces), pa.string()),
        np.fromiter(weights, np.int64),
        np.fromiter(weights.values(), np.float32),
    )
