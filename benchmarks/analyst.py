"""What an analyst would write on the same libraries, from a file to sentiment, use and a ranking.

    python -m benchmarks.analyst FILE

Prints each stage's seconds as JSON.
"""

import json
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd

SECONDS: dict[str, float] = {}
TOPICS = {True: 36, False: 24}


@contextmanager
def stage(name: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    SECONDS[name] = time.perf_counter() - started


def clean_row_by_row(texts: pd.Series) -> pd.Series:
    """The five steps of cleaning, with pandas and NLTK."""
    import emoji
    import stopwordsiso
    from nltk.stem import SnowballStemmer
    from nltk.tokenize import wordpunct_tokenize

    stemmer, stop = SnowballStemmer("english"), stopwordsiso.stopwords("en")

    def clean(text: str) -> list[str]:
        text = re.sub(r"https?://\S+|www\.\S+|[@#]\w+", " ", text)
        text = emoji.demojize(text.replace(":)", "🙂").replace(":(", "🙁"))
        words = wordpunct_tokenize(text.lower())
        return [stemmer.stem(word) for word in words if word.isalpha() and word not in stop]

    return texts.map(clean)


def sentiment(reviews: pd.DataFrame) -> np.ndarray:
    from itbnb import TbNB
    from sklearn.feature_extraction.text import CountVectorizer

    X = CountVectorizer(analyzer=list, binary=True).fit_transform(reviews["stems"])
    return TbNB().fit(X, reviews["is_positive"].astype(int)).predict(X)


def helpfulness(reviews: pd.DataFrame) -> np.ndarray:
    """An SVM on summed word vectors, learnt from a balanced sample of the paper's size."""
    from gensim.models import Word2Vec
    from sklearn.preprocessing import normalize
    from sklearn.svm import SVC

    vectors = Word2Vec(reviews["stems"].tolist(), vector_size=100, min_count=2, workers=2).wv
    X = normalize(
        [sum((vectors[s] for s in stems if s in vectors), np.zeros(100)) for stems in reviews.stems]
    )
    votes = reviews.filter(regex="helpful_votes").max(axis=1).fillna(0)
    y = votes.rank(method="first") > len(votes) / 2
    sample = y.groupby(y).sample(min(1_000, len(y) // 2), random_state=0).index
    return SVC().fit(X[sample], y[sample]).decision_function(X)


def memberships(side: pd.DataFrame, topic_count: int) -> pd.DataFrame:
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel

    words = Dictionary(side["stems"])
    words.filter_extremes(no_below=min(5, len(side) // 20))
    bags = [words.doc2bow(stems) for stems in side["stems"]]
    model = LdaModel(bags, topic_count, words, passes=10, eta=0.05, eval_every=None, random_state=0)
    counts = model.inference(bags)[0]
    shares = pd.DataFrame(counts / counts.sum(axis=1, keepdims=True))
    return shares.groupby(side["place_name"].to_numpy()).mean()


def main(path: str) -> None:
    with stage("import"):
        reviews = pd.read_parquet(path)
        texts = reviews.filter(regex="^(title|text|liked|disliked)$").fillna("")
        reviews["is_positive"] = reviews["rating"] / reviews["rating_scale"] >= 0.8
    with stage("cleaning"):
        reviews["stems"] = clean_row_by_row(texts.apply(" ".join, axis=1))
    with stage("sentiment"):
        reviews["sentiment"] = sentiment(reviews)
    with stage("helpfulness"):
        reviews["helpfulness"] = helpfulness(reviews)
    with stage("topics"):
        sides = {
            is_positive: memberships(side, TOPICS[bool(is_positive)])
            for is_positive, side in reviews.groupby("is_positive")
        }
    with stage("ranking"):
        superiority = {
            is_positive: (shares.rank(method="max") * shares.mean()).sum(axis=1)
            for is_positive, shares in sides.items()
        }
        superiority[True].sub(superiority[False], fill_value=0).rank(ascending=False)
    print(json.dumps(SECONDS))


if __name__ == "__main__":
    main(sys.argv[1])
