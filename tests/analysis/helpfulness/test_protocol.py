from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from analysis.errors import TooFewReviews
from analysis.helpfulness.classifiers import SVM, PaperModel, balanced_sample, tuned
from analysis.helpfulness.features import paper_vectors
from analysis.helpfulness.pairs import count_pairs, is_held_out
from analysis.helpfulness.protocol import Experiment
from tests.analysis.helpfulness.invented import corpus_of, invented_rows


@pytest.fixture(scope="module")
def corpus():
    """Helpful reviews give advice, and have one star."""
    rows = invented_rows(160)
    return corpus_of([row | {"rating_of_5": 1 if row["helpful_votes"] > 3 else 4} for row in rows])


@pytest.fixture(scope="module")
def experiment(corpus):
    return Experiment.on(corpus, corpus.reviews["helpful_votes"] > 3)


def test_the_sample_is_balanced_and_has_no_unknown_label(corpus):
    known = pd.Series([True] * 25 + [None] * 35 + [False] * 100)
    sample, labels = balanced_sample(corpus, known)
    assert np.bincount(labels).tolist() == [25, 25]
    assert sample.reviews["row"].is_unique
    assert known[sample.reviews["row"]].tolist() == labels.astype(bool).tolist()
    with pytest.raises(TooFewReviews, match="English has 19 and 100"):
        balanced_sample(corpus, known.mask(known.index < 6))


def test_the_stored_svm_scores_as_scikit_learns_does(corpus, experiment):
    features = experiment.features.to_numpy(float)
    fitted = tuned(SVM, features, experiment.labels)[0].fit(features, experiment.labels)
    model = PaperModel.from_arrays(PaperModel.of(paper_vectors(corpus), fitted).to_arrays())
    assert model.score(experiment.sample) == pytest.approx(
        expit(fitted.decision_function(features))
    )


def test_cross_validation_never_tests_on_what_it_trained_on(corpus):
    noise = pd.Series(np.random.default_rng(0).random(len(corpus)) < 0.5)
    row = next(Experiment.on(corpus, noise).classifiers())
    assert row["low"] < 0.5 < row["high"]
    assert row["published"] == 0.8046


@pytest.mark.parametrize("name", ["text_network", "numeric_network", "combined_network"])
def test_each_network_learns_a_planted_rule(experiment, name):
    pytest.importorskip("torch", reason="needs the neural extra")
    from analysis.helpfulness import networks

    inputs = networks.word_counts(experiment.sample), networks.numeric_inputs(experiment.features)
    labels, rows = experiment.labels, np.arange(len(experiment.labels))
    train, test = rows[rows % 4 > 0], rows[rows % 4 == 0]
    # The test rows' labels are turned over, so a network that saw them would be misled.
    given_labels = np.where(rows % 4 == 0, 1 - labels, labels)
    predicted = networks.fit_and_predict(
        getattr(networks, name), *inputs, given_labels, train, test
    )
    assert np.mean(predicted == labels[test]) > 0.9


def test_the_text_network_reads_the_parts_that_it_is_told_to():
    pytest.importorskip("torch", reason="needs the neural extra")
    from analysis.helpfulness.networks import word_counts

    corpus = corpus_of([{"title": "Grand view", "text": "The 2 beds, the beds!", "tip": "Go"}])
    assert word_counts(corpus).sum() == 5
    assert word_counts(corpus, ("title",)).sum() == 2


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=12))
def test_pairs_are_counted_as_by_trying_each(reviews):
    credits = [(np.sign(a[0] - b[0]) + 1) / 2 for a, b in permutations(reviews, 2) if a[1] > b[1]]
    assert count_pairs(*np.array(reviews, float).T) == (sum(credits), len(credits))


def test_places_whose_id_divides_by_three_are_held_out():
    ids = pd.Series(["tripadvisor:9", "tripadvisor:10", "tripadvisor:9"])
    assert is_held_out(ids).tolist() == [True, False, True]
    assert 70 < is_held_out(pd.Series([f"booking:gr/inn-{n}" for n in range(300)])).sum() < 130
