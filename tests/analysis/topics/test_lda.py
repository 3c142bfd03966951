import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from analysis.topics.coherence import coherence, coherence_curve
from analysis.topics.documents import Documents
from analysis.topics.lda import Lda, fit_lda

ALPHA = np.array([0.3, 0.2, 0.15, 0.15, 0.1, 0.1])


def planted(count, length=30, seed=0):
    """Documents drawn from LDA's own story, with the true topics and mixtures."""
    random = np.random.default_rng(seed)
    phi = random.dirichlet(np.full(300, 0.05), len(ALPHA))
    theta = random.dirichlet(ALPHA, count)
    counts = random.multinomial(length, theta @ phi)
    terms = np.repeat(np.tile(np.arange(300), count), counts.ravel())
    return Documents(np.arange(count + 1) * length, terms, 300), phi, theta


@pytest.mark.parametrize("count", [1_000, 12_000], ids=["one stage", "two stages, in halves"])
def test_planted_topics_mixtures_and_prior_are_found(count):
    documents, phi, theta = planted(count)
    model = fit_lda(documents, len(ALPHA))

    overlaps = np.minimum(phi[:, None], model.phi.T[None]).sum(axis=2)
    true, found = linear_sum_assignment(-overlaps)
    assert overlaps[true, found].min() > 0.85
    assert np.abs(model.fold_in(documents)[:, found] / 30 - theta).mean() < 0.045
    assert model.alpha[found] == pytest.approx(ALPHA, rel=0.25)


def test_the_number_of_threads_changes_nothing(monkeypatch):
    documents = planted(4_500)[0]
    answers = []
    for threads in ("1", "4"):
        monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
        model = fit_lda(documents, 6)
        answers.append((model.counts.tobytes(), model.fold_in(documents).tobytes()))
    assert answers[0] == answers[1]
    assert fit_lda(documents, 6, seed=1).counts.tobytes() != answers[0][0]


def test_folding_in_reads_each_document_alone_and_leaves_the_model():
    documents = planted(300)[0]
    model = fit_lda(documents, 6)
    before = model.counts.copy()
    together = model.fold_in(documents)
    assert np.array_equal(model.fold_in(documents.take(np.array([299, 7]))), together[[299, 7]])
    assert np.array_equal(model.counts, before)
    assert together.sum(axis=1) == pytest.approx(30, abs=1e-3)


def test_coherence_is_the_mean_lift_of_lower_terms_given_higher():
    documents = Documents(np.array([0, 3, 5, 6, 7]), np.array([0, 1, 1, 0, 2, 1, 2]), 3)
    model = Lda(np.array([[3.0], [2.0], [1.0]]), np.ones(1))
    lifts = [1 / 2 - 2 / 4, 1 / 2 - 2 / 4, 0 / 2 - 2 / 4]
    assert coherence(model, documents.presence()) == pytest.approx([np.mean(lifts)])


def test_coherence_peaks_near_the_planted_number():
    counts = [2, 6, 30]
    curve = coherence_curve(planted(800)[0], counts, 0, lambda message: None)
    assert counts[curve.argmax()] == 6


def test_the_kernel_loads_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    nowhere = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache"),
    }
    script = "from analysis.topics.cvb0 import sweep; print(sweep.stats.cache_path)"
    printed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | nowhere)
    assert printed.strip() == b"None"
