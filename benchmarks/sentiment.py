"""Sentiment of Booking comments beside its peers, and then its speed.

Reviews whose number divides by 5 are held out, from the starter models too. The box that a comment
was written in is the truth, and comments that only say "nothing" are left out for every method.
Guestlens sees each held-out comment alone, as plain text with no stated language.
"""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
from itbnb import TbNB as PackageTbNB
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from analysis.errors import TooFewReviews
from analysis.sentiment.model import SentimentModel
from analysis.sentiment.reading import Reading
from analysis.sentiment.starter import starter_model
from analysis.sentiment.tbnb import TbNB
from analysis.sentiment.training import UNLABELLED, learn_from, text_labels
from analysis.text.corpus import DISLIKED, LIKED, Corpus, build_corpora
from analysis.text.language import language
from analysis.text.tokens import tokenize
from benchmarks.analyst import clean_row_by_row
from scripts.build_sentiment_starters import CORPORA, read_corpora


def comments(corpora: dict[str, Corpus]) -> pd.DataFrame:
    frames = []
    for code, corpus in corpora.items():
        labels = text_labels(corpus)
        is_comment = np.isin(np.arange(labels.shape[1]), [LIKED, DISLIKED]) & (labels != UNLABELLED)
        tokens = corpus.tokens.take(np.flatnonzero(is_comment))
        stem_ids, offsets = tokens.terms()
        stems = np.array(tokens.vocabulary.stems, object)[stem_ids]
        frame = {
            "language": code,
            "text": tokens.texts.to_pylist(),
            "stems": [list(part) for part in np.split(stems, offsets[1:-1])][: len(tokens)],
            "label": labels[is_comment],
            "is_held_out": corpus.reviews["is_held_out"].to_numpy()[np.nonzero(is_comment)[0]],
        }
        frames.append(pd.DataFrame(frame))
    return pd.concat([frame for frame in frames if len(frame)], ignore_index=True)


def is_positive(texts: pd.Series, models: Callable[[str], SentimentModel]) -> np.ndarray:
    answers = np.zeros(len(texts), bool)
    for code, corpus in build_corpora(pa.table({"text": texts.tolist()})).items():
        answers[corpus.reviews["row"]] = Reading.of(corpus, models(code)).reviews().scores > 0
    return answers


def compare(name: str) -> None:
    corpora = build_corpora(read_corpora(CORPORA / f"{name}.parquet"))
    rows = comments(corpora)
    train, test = rows[~rows["is_held_out"]], rows[rows["is_held_out"]]
    learned = {}
    for code, corpus in corpora.items():
        try:
            learned[code] = learn_from(corpus.take(~corpus.reviews["is_held_out"].to_numpy()))
        except TooFewReviews:
            continue
    pairs = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, min_df=2),
        LogisticRegression(C=4, max_iter=1000),
    )
    package = make_pipeline(CountVectorizer(analyzer=list, binary=True), PackageTbNB())
    answers = {
        "itbnb": package.fit(train["stems"], train["label"]).predict(test["stems"]),
        "tf-idf pairs": pairs.fit(train["text"], train["label"]).predict(test["text"]),
        "starter alone": is_positive(test["text"], starter_model),
        "default": is_positive(test["text"], lambda code: learned.get(code) or starter_model(code)),
    }
    for title, chosen in (("all", test["label"] >= 0), ("English", test["language"] == "en")):
        errors = (
            f"{who} {(said != test['label'])[chosen].mean():.2%}" for who, said in answers.items()
        )
        print(f"{name}, {title} ({chosen.sum():,} comments), wrong:", ", ".join(errors))


def ratio(title: str, peer: Callable[[], object], ours: Callable[[], object]) -> None:
    seconds = []
    for work in (peer, ours):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    print(f"{title}: {seconds[0]:.2f} s against {seconds[1]:.2f} s, {seconds[0] / seconds[1]:.1f}x")


def time_stages() -> None:
    for name in ("tripadvisor_restaurants_dc", "tripadvisor_hotels"):
        texts = pd.read_parquet(CORPORA / f"{name}.parquet")["text"].dropna()
        ratio(
            f"Cleaning {name}, pandas + NLTK",
            lambda texts=texts: clean_row_by_row(texts),
            lambda texts=texts: tokenize(pa.array(texts.tolist()), language("en")).terms(),
        )
    rows = comments(build_corpora(read_corpora(CORPORA / "booking_france.parquet")))
    X, y = CountVectorizer(analyzer=list, binary=True).fit_transform(rows["stems"]), rows["label"]
    ratio(
        "Paper fit with its threshold, itbnb",
        lambda: PackageTbNB().fit(X, y),
        lambda: TbNB(method="paper").fit(X, y),
    )


if __name__ == "__main__":
    for name in ("booking_france", "booking_europe", "booking_mixed"):
        compare(name)
    time_stages()
