"""The paper's labels for emoticons, repeated punctuation and negation (its section 3.1).

The text pipeline has already dropped links, hashtags and mentions.
"""

from dataclasses import replace

import emoji
import numpy as np
import pandas as pd

from analysis.sentiment.seeds import seed_model
from analysis.text.cleaning import Kind
from analysis.text.corpus import Corpus
from analysis.text.tokens import Vocabulary, tokenize

_MARKS = {"...": "multidot", "!!": "multiex", "??": "multiquestion"}
_FEELINGS = {"positive": "posemoji", "negative": "negemoji"}
_NEGATIONS = {"el": "grnot"}


def preprocessed(corpus: Corpus) -> Corpus:
    """The same tokens, with a word such as "posemoji" or "multidot" for each that has a label."""
    vocabulary, language = corpus.tokens.vocabulary, corpus.language
    words = np.array(vocabulary.words, object)
    labels = np.array([_MARKS.get(word) for word in words], object)
    labels[vocabulary.is_negation] = _NEGATIONS.get(language.code, "not")
    is_emoji = vocabulary.kinds == Kind.EMOJI
    if is_emoji.any():
        symbols = tokenize([emoji.emojize(name) for name in words[is_emoji]], language)
        feelings = seed_model(language).read(symbols).polarities.to_pylist()
        labels[is_emoji] = [_FEELINGS.get(feeling) for feeling in feelings]

    has_label = labels.astype(bool)
    ids, distinct = pd.factorize(np.where(has_label, labels, words))
    kinds = np.zeros(len(distinct), np.int8)
    kinds[ids] = np.where(has_label, Kind.WORD, vocabulary.kinds)
    tokens = replace(
        corpus.tokens,
        vocabulary=Vocabulary(language, distinct.tolist(), kinds),
        ids=ids.astype(np.int32)[corpus.tokens.ids],
    )
    return replace(corpus, tokens=tokens)
