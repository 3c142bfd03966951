"""Our LDA beside tomotopy's and gensim's, on the positive restaurant reviews: 36 topics, β = 0.05.

Perplexity is by document completion on 5,000 other reviews, with one estimator for every engine.
NPMI is of each topic's top ten terms. Pass --quick to leave gensim out.
"""

import sys
import time
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy import sparse

from analysis.text.corpus import build_corpora
from analysis.text.tokens import offsets_of
from analysis.topics.documents import Documents
from analysis.topics.lda import BETA, fit_lda
from benchmarks.samples import CORPORA

TOPICS, HELD_OUT, FEWEST_USES, THREADS = 36, 5_000, 10, 2

Fitted = tuple[np.ndarray, np.ndarray]
"""φ, of shape (terms, topics), and α."""
Engine = Callable[[Documents], Callable[[], Fitted]]
"""Prepares its input, untimed, and returns the fit to time."""


def read_documents() -> tuple[Documents, Documents]:
    reviews = pq.read_table(
        CORPORA / "tripadvisor_restaurants_dc.parquet", columns=["text", "rating"]
    )
    reviews = reviews.filter(pc.field("rating") >= 4)
    reviews = reviews.take(np.random.default_rng(0).permutation(len(reviews)))
    corpus = build_corpora(reviews, ["en"] * len(reviews))["en"]
    stems, offsets = corpus.tokens.terms(corpus.review_offsets)
    is_common = np.bincount(stems[offsets[HELD_OUT] :], minlength=stems.max() + 1) >= FEWEST_USES
    kept = np.flatnonzero(is_common[stems])
    terms = (np.cumsum(is_common) - 1)[stems[kept]]
    documents = Documents(np.searchsorted(kept, offsets), terms, int(is_common.sum()))
    rows = np.flatnonzero(documents.lengths)
    return documents.take(rows[rows >= HELD_OUT]), documents.take(rows[rows < HELD_OUT])


def ours(documents: Documents, seed: int) -> Callable[[], Fitted]:
    fit_lda(documents.head(1_000), 2)  # Loads the compiled kernel.

    def fit() -> Fitted:
        model = fit_lda(documents, TOPICS, seed=seed)
        return model.phi, model.alpha

    return fit


def tomotopy(documents: Documents, scheme: str, optimise_every: int) -> Callable[[], Fitted]:
    import tomotopy as tp

    model = tp.LDAModel(k=TOPICS, alpha=0.1, eta=float(BETA), seed=1)
    model.optim_interval = optimise_every
    for terms in np.split(documents.terms.astype(str), documents.offsets[1:-1]):
        model.add_doc(terms.tolist())

    def fit() -> Fitted:
        with warnings.catch_warnings(action="ignore"):
            model.train(200, workers=THREADS, parallel=tp.ParallelScheme[scheme])
        phi = np.zeros((documents.term_count, TOPICS))
        chances = [model.get_topic_word_dist(topic) for topic in range(TOPICS)]
        phi[[int(term) for term in model.used_vocabs]] = np.transpose(chances)
        return phi, np.array(model.alpha)

    return fit


def gensim(documents: Documents) -> Callable[[], Fitted]:
    from gensim.models import LdaModel

    bags = [
        np.transpose(np.unique(terms, return_counts=True)).tolist()
        for terms in np.split(documents.terms, documents.offsets[1:-1])
    ]

    def fit() -> Fitted:
        model = LdaModel(bags, TOPICS, passes=10, alpha="auto", eta=float(BETA), eval_every=None)
        return model.get_topics().T, model.alpha

    return fit


def perplexity(phi: np.ndarray, alpha: np.ndarray, documents: Documents) -> float:
    """Of every second token, given a mixture estimated by EM from the others."""
    owners = documents.numbers()
    is_seen = (np.arange(len(owners)) - documents.offsets[owners]) % 2 == 0
    seen, chances = owners[is_seen], phi[documents.terms[is_seen]]
    sums = sparse.csr_array(
        (np.ones(len(seen)), np.arange(len(seen)), offsets_of(np.bincount(seen)))
    )
    theta = np.tile(alpha, (len(documents), 1))
    for _ in range(50):
        odds = chances * theta[seen]
        theta = alpha + sums @ (odds / odds.sum(axis=1, keepdims=True))
    theta /= theta.sum(axis=1, keepdims=True)
    likelihoods = (theta[owners[~is_seen]] * phi[documents.terms[~is_seen]]).sum(axis=1)
    return float(np.exp(-np.log(likelihoods).mean()))


def npmi(phi: np.ndarray, presence: sparse.csc_array) -> float:
    scores = []
    for chances in phi.T:
        columns = presence[:, np.argsort(-chances)[:10]]
        joint = (columns.T @ columns).toarray() / presence.shape[0] + 1e-12
        pairs = np.log(joint / np.outer(joint.diagonal(), joint.diagonal())) / -np.log(joint)
        scores.append(pairs[np.triu_indices(10, 1)].mean())
    return float(np.mean(scores))


def main() -> None:
    training, held_out = read_documents()
    print(f"{len(training):,} documents, {len(training.terms):,} tokens")
    engines: dict[str, Engine] = {
        f"Guestlens, seed {seed}": partial(ours, seed=seed) for seed in range(3)
    }
    for scheme in ("COPY_MERGE", "PARTITION"):
        for every, prior in ((0, "fixed"), (10, "optimised")):
            name = f"tomotopy, {scheme.lower()}, {prior} α"
            engines[name] = partial(tomotopy, scheme=scheme, optimise_every=every)
    if "--quick" not in sys.argv:
        engines["gensim, 10 passes"] = gensim
    presence = training.presence()
    print(f"{'engine':36}{'seconds':>8}{'CPU s':>8}{'perplexity':>12}{'NPMI':>8}")
    for name, engine in engines.items():
        fit = engine(training)
        started, cpu = time.perf_counter(), time.process_time()
        phi, alpha = fit()
        seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
        quality = f"{perplexity(phi, alpha, held_out):12.0f}{npmi(phi, presence):8.3f}"
        print(f"{name:36}{seconds:8.1f}{cpu:8.1f}{quality}", flush=True)


if __name__ == "__main__":
    main()
