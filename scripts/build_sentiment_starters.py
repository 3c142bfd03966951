"""Rebuild the starter sentiment models from a folder of review tables.

    python -m scripts.build_sentiment_starters [FOLDER]

A review whose number divides by 5 is left out, so that the benchmarks can measure on it.
"""

import sys
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

from analysis.sentiment.model import SentimentModel
from analysis.sentiment.seeds import seed_model
from analysis.sentiment.starter import FOLDER
from analysis.sentiment.terms import subjects
from analysis.sentiment.training import Examples, examples, learn
from analysis.text.clauses import opinion_sides
from analysis.text.corpus import PARTS, TEXT, Corpus, build_corpora
from analysis.text.language import SUPPORTED
from analysis.text.tokens import tokenize

CORPORA = Path(__file__).resolve().parents[2] / "shared" / "corpora"
MOST_TERMS = 250_000
_PHRASES_PER_WORD = 5
_RATED_KEPT = 2_000


def read_corpora(pattern: Path) -> pa.Table:
    return duckdb.sql(
        r"""
        select
            columns('^(language|title|text|liked|disliked)$'),
            1 + 4 * (rating - 1) / (rating_scale - 1) as rating_of_5,
            regexp_extract(review_id, '\d+')::integer % 5 = 0 as is_held_out
        from read_parquet(?, union_by_name = true)
        order by review_id
        """,
        params=[str(pattern)],
    ).to_arrow_table()


def seed_phrases(corpus: Corpus) -> tuple[list[str], list[int]]:
    """Phrases such as "staff not rude", made of the language's word lists, and their labels.

    Guests write "not" under disliked so often that it would otherwise outweigh any word after it.
    """
    words, vocabulary = corpus.language.words, corpus.tokens.vocabulary
    named = corpus.tokens.ids[subjects(corpus.tokens, opinion_sides(corpus.tokens))]
    random = np.random.default_rng(0)
    texts, labels = [], []
    for label, list_name in enumerate(("negative", "positive")):
        # A word like "sadly" starts a clause of its own, which no negation reaches.
        for opinion in sorted(set(words(list_name)) - set(words("contrasts"))):
            for is_negated in (False, True) * _PHRASES_PER_WORD:
                negation = words("negations")[0] if is_negated else ""
                subject = vocabulary.words[random.choice(named)] * (random.random() < 0.6)
                texts.append(f"{subject} {negation} {opinion.lstrip('=')}")
                labels.append(label ^ is_negated)
    return texts, labels


def build(corpus: Corpus) -> SentimentModel:
    """Rated texts first and then comments, which are fewer but know short phrases better."""
    training = corpus.take(~corpus.reviews["is_held_out"].to_numpy())
    texts, labels = seed_phrases(training)
    has_text = np.diff(training.tokens.offsets)[TEXT :: len(PARTS)] > 0
    model = seed_model(corpus.language)
    # Some rated texts stay in the second round, or a language with no comments would forget them.
    for chosen in (has_text, ~has_text | (np.cumsum(has_text) <= _RATED_KEPT)):
        real = examples(training.take(chosen))
        tokens = tokenize(real.tokens.texts.to_pylist() + texts, corpus.language)
        model = learn(Examples(tokens, np.concatenate([real.labels, labels])), model)
    return model.strongest(MOST_TERMS)


def main(folder: Path) -> None:
    corpora = build_corpora(read_corpora(folder / "*.parquet"))
    for code in SUPPORTED:
        model = build(corpora[code])
        np.savez_compressed(FOLDER / f"{code}.npz", allow_pickle=False, **model.to_arrays())
        print(f"{code}: {len(model.keys):,} terms from {len(corpora[code]):,} reviews")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else CORPORA)
