import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from analysis.ranking.contest import Contest, Evidence
from analysis.ranking.superiority import crisp_superiority, graded_superiority

# So few values that most pairs tie somewhere.
tables = arrays(
    float,
    st.tuples(st.integers(1, 9), st.integers(2, 5)),
    elements=st.sampled_from([0, 0.1, 0.25, 0.5, 1, 2]),
)


@given(tables)
def test_crisp_superiority_is_the_all_pairs_definition(memberships):
    expected = [
        sum((own >= rival for q, rival in enumerate(memberships) if q != p), np.zeros(len(own)))
        for p, own in enumerate(memberships)
    ]
    assert np.array_equal(crisp_superiority(memberships), expected)


@given(tables, st.sampled_from([0.15, 0.5, 5]))
def test_graded_superiority_is_the_mean_clipped_difference(memberships, largest):
    leads = np.clip(memberships[:, None] - memberships[None], -largest, largest)
    expected = leads.sum(axis=1) / max(len(memberships) - 1, 1)
    assert graded_superiority(memberships, largest) == pytest.approx(expected)


def test_the_published_score_by_hand():
    evidence = Evidence(
        place_ids=np.array(["a", "b", "c"]),
        topic_ids=np.array(["p1", "p2", "c1"]),
        is_complaint=np.array([False, False, True]),
        prevalence=np.array([0.75, 0.25, 1]),
        strengths=np.array([[0.8, 0.2, 1], [0.5, 0.5, 1], [0.5, 0.5, 0]]),
        review_weights=np.ones(3),
    )
    standings = Contest(evidence).standings(0.2)
    assert standings["praise"].tolist() == [1.5, 1.25, 1.25]
    assert standings["complaints"].tolist() == [2, 2, 0]
    assert standings["score"].tolist() == pytest.approx([0.8, 0.6, 1.0])
    assert standings["rank"].tolist() == [2, 3, 1]
