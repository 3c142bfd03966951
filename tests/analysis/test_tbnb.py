import itbnb
import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.metrics import f1_score, matthews_corrcoef
from sklearn.utils.estimator_checks import check_estimator

from analysis.sentiment.evaluation import metrics
from analysis.sentiment.model import SentimentModel
from analysis.sentiment.reading import read_corpus
from analysis.sentiment.starter import starter_model
from analysis.sentiment.tbnb import TbNB
from analysis.sentiment.training import examples, learn_as_published, learn_from
from analysis.text.corpus import build_corpora


@pytest.fixture(scope="module")
def texts():
    random = np.random.default_rng(1)
    y = (random.random(1500) < 0.6).astype(int)
    chances = random.uniform(0.02, 0.2, (2, 60))
    return sparse.csr_matrix((random.random((1500, 60)) < chances[y]).astype(float)), y


def english(**columns):
    table = pa.table(columns)
    return build_corpora(table, ["en"] * len(table))["en"]


@pytest.mark.parametrize("options", [{}, {"method": "paper"}, {"iterative": True}])
def test_it_is_a_scikit_learn_estimator(options):
    results = check_estimator(TbNB(**options), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize(
    ("error", "criterion"), [("both", "balanced_error"), ("type1", "fpr"), ("type2", "fnr")]
)
def test_the_paper_method_equals_the_authors_package(texts, error, criterion):
    X, y = texts
    ours, theirs = TbNB("paper", error).fit(X, y), itbnb.TbNB(criterion=criterion).fit(X, y)
    assert np.abs(ours.score_samples(X) - theirs.decision_function(X)).max() < 1e-9
    assert ours.threshold_ == pytest.approx(theirs.threshold_, abs=1e-9)


def test_real_comments_get_the_scores_of_the_authors_package(shared):
    import pyarrow.parquet as pq

    table = pq.read_table(shared / "corpora" / "booking_europe.parquet")[:1500]
    known = examples(
        english(liked=table["liked"], disliked=table["disliked"], rating_of_5=table["rating"])
    )
    counts = known.tokens.term_counts()
    X = sparse.csr_matrix(counts[:, np.unique(counts.indices)].sign())
    theirs = itbnb.TbNB().fit(X, known.labels)
    ours = read_corpus(english(text=known.tokens.texts), learn_as_published(known)).reviews()
    expected = theirs.decision_function(X) - theirs.threshold_
    assert ours.is_opinion.mean() > 0.99
    assert np.abs(ours.scores - expected)[ours.is_opinion].max() < 1e-9


def test_the_threshold_trades_one_error_for_the_other(texts):
    first, both, second = (
        TbNB(error=error).fit(*texts).threshold_ for error in ("type1", "both", "type2")
    )
    assert first > both > second


def test_refinement_changes_only_doubtful_answers(texts):
    X, y = texts
    plain, refined = TbNB("paper").fit(X, y), TbNB("paper", iterative=True).fit(X, y)
    changed = plain.score_samples(X)[plain.predict(X) != refined.predict(X)]
    window = refined.refinements_[0]
    assert len(changed)
    assert window.low <= changed.min() <= changed.max() <= window.high


def test_a_workspaces_reviews_teach_new_words_and_keep_the_starters():
    learned = learn_from(
        english(
            liked=[f"So zorbish, room {number}" for number in range(200)],
            disliked=[f"So glumpy, room {number}" for number in range(200)],
            rating_of_5=[4.0] * 200,
        )
    )
    asked = english(text=["zorbish", "glumpy", "Delicious", "Filthy"])
    assert read_corpus(asked, starter_model("en")).reviews().is_opinion.tolist() == [0, 0, 1, 1]
    for model in (learned, SentimentModel.from_arrays(learned.to_arrays())):
        assert (
            read_corpus(asked, model).reviews().polarities.to_pylist()
            == ["positive", "negative"] * 2
        )


def test_metrics_agree_with_their_definitions():
    truth, said = np.array([1, 1, 1, 1, 0, 0, 0]), np.array([1, 1, 1, 0, 0, 0, 1])
    found = metrics(truth, said)
    assert found["mcc"] == pytest.approx(matthews_corrcoef(truth, said))
    assert found["f1"] == pytest.approx(f1_score(truth, said))
    assert found["bm"] == pytest.approx(3 / 4 + 2 / 3 - 1)
    assert found["fall_out"] == pytest.approx(1 / 3)
