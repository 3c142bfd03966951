"""Helpfulness on real reviews: the taggers' accuracy, and speed beside a row-by-row script.

`guestlens evaluate helpfulness` measures how good the scores are.
"""

import re
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from nltk.tag.perceptron import PerceptronTagger
from nltk.tokenize import wordpunct_tokenize

from analysis.aspects.mentions import find_mentions
from analysis.helpfulness.classifiers import SVM, PaperModel, balanced_sample, tuned
from analysis.helpfulness.content import with_aspects
from analysis.helpfulness.features import aspect_words, paper_features, paper_vectors
from analysis.helpfulness.tagging import shipped_tagger
from analysis.sentiment.reading import Reading
from analysis.sentiment.starter import starter_model
from analysis.text.corpus import Corpus, build_corpora
from analysis.text.language import language
from analysis.vectors import WordVectors, unit
from etl.helpfulness.scoring import HelpfulnessScorer
from scripts.train_taggers import accuracy, train_on

SHARED = Path(__file__).resolve().parents[2] / "shared"
SIZES = (100, 50_000)
# The script's time is in proportion to the reviews, and all of them would take it minutes.
MOST_FOR_THE_SCRIPT = 2_500


def read_hotels() -> pa.Table:
    table = pq.read_table(SHARED / "corpora" / "tripadvisor_hotels.parquet")
    frame = table.to_pandas().sample(max(SIZES), random_state=0)
    facts = frame[["text", "helpful_votes"]].assign(
        kind="hotel",
        rating_of_5=frame["rating"],
        sub_rating_count=frame.filter(regex="^rating_(?!scale)").count(axis=1),
        traveller=None,
        is_cut=False,
    )
    return pa.Table.from_pandas(facts, preserve_index=False)


def row_by_row_features(
    reviews: pa.Table, vectors: WordVectors, tagger: PerceptronTagger
) -> np.ndarray:
    """The paper's features as an analyst would write them, with a word list for subjectivity."""
    by_word = dict(zip(vectors.words, vectors.vectors, strict=True))
    aspects = unit(np.array([vectors.of(words).sum(axis=0) for words in aspect_words("en")]))
    opinions = {*language("en").words("positive"), *language("en").words("negative")}
    rows = []
    for review in reviews.to_pylist():
        text = re.sub(r"https?://\S+|[@#]\w+", " ", review["text"].lower())
        sentences = [wordpunct_tokenize(part) for part in re.split(r"(?<=[.!?])\s+", text)]
        tagged = [pair for words in sentences for pair in tagger.tag(words) if pair[0].isalnum()]
        words, tags = [word for word, _ in tagged], [tag for _, tag in tagged]
        known = (by_word[word] for word in set(words) if word in by_word)
        vector = unit(sum(known, np.zeros(aspects.shape[1])))
        subjective = sum(not opinions.isdisjoint(sentence) for sentence in sentences)
        size = max(1, len(words))
        grammar = tags.count("ADJ") / size, len(set(tags)) / size**0.5
        facts = review["rating_of_5"], review["sub_rating_count"], 0
        subjectivity = subjective, subjective / len(sentences)
        rows.append([*vector, *grammar, *subjectivity, *aspects @ vector, *facts])
    return np.array(rows)


def english(reviews: pa.Table) -> Corpus:
    return build_corpora(reviews, ["en"] * len(reviews))["en"]


def covered(corpus: Corpus) -> Corpus:
    return with_aspects(corpus, find_mentions(Reading.of(corpus, starter_model("en"))))


def seconds(work: Callable[[], object]) -> float:
    """Processor time, over all threads."""
    started = time.process_time()
    work()
    return time.process_time() - started


def main() -> None:
    for path in sorted((SHARED / "labels").glob("pos_*.jsonl")):
        tagger = shipped_tagger(path.stem.removeprefix("pos_"))
        assert tagger
        print("{}: {:.1%} of {:,} test tokens".format(path.stem, *accuracy(tagger, path)))

    reviews = read_hotels()
    corpus = english(reviews)
    vectors = paper_vectors(corpus)
    sample, labels = balanced_sample(corpus, corpus.reviews["helpful_votes"] >= 4)
    features = paper_features(sample, vectors).to_numpy(float)
    svm = tuned(SVM, features, labels)[0].fit(features, labels)
    paper, default = PaperModel.of(vectors, svm), HelpfulnessScorer({})
    nltk_tagger = train_on(SHARED / "labels" / "pos_en.jsonl")

    def compare(table: pa.Table) -> None:
        few = table.slice(0, MOST_FOR_THE_SCRIPT)
        script = (len(table) / len(few)) * seconds(
            lambda: svm.decision_function(row_by_row_features(few, vectors, nltk_tagger))
        )
        ready = covered(english(table))
        timings = {
            "Row by row, RBF SVM": script,
            "paper, from the texts": seconds(lambda: [*map(paper.score, english(table).slices())]),
            "default, from the texts": seconds(
                lambda: [default.score(covered(piece)) for piece in english(table).slices()]
            ),
            "default, after aspects": seconds(lambda: default.score(ready)),
        }
        print(f"\n{len(table):,} reviews")
        for name, taken in timings.items():
            print(f"  {name:24} {taken:8.3f} s {script / taken:7.1f} times")

    for size in SIZES:
        compare(reviews.slice(0, size))


if __name__ == "__main__":
    main()
