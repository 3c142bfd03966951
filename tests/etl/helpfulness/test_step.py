import pytest

from db.errors import GuestlensError
from etl.helpfulness.scoring import HelpfulnessScorer
from etl.helpfulness.settings import change_settings, read_settings
from etl.importing import import_files
from etl.pipeline import refresh
from tests.analysis.helpfulness.invented import corpus_of, invented_rows

AUTHOR = {"author_review_count": 10, "author_helpful_votes": 10}
# Votes, the author's reviews, the author's votes, and the label.
RULE = [
    (4, 10, 6, True),
    (3, 10, 6, False),
    (4, 10, 5, False),
    (4, 10, 40, False),
    (4, 10, 39, True),
    (4, 10, None, None),
    (4, 0, 0, None),
    (None, 10, 6, None),
    (None, 10, 1, False),
    (1, None, None, False),
]
LABELS = """
    select is_helpful from review_helpfulness join reviews using (review_id)
    order by source_review_id::integer
"""
SCORES = """
    select score, reason, model from review_helpfulness join reviews using (review_id)
    order by source_review_id::integer
"""


def rule_rows():
    names = "helpful_votes", "author_review_count", "author_helpful_votes"
    return [dict(zip(names, case, strict=False), text="A fine stay.") for case in RULE]


def test_the_rule_keeps_unknown_apart_from_false(analyse, query):
    analyse(rule_rows())
    assert query(LABELS) == [(label,) for *_, label in RULE]


def test_the_thresholds_are_settings(analyse, query, workspace):
    analyse(rule_rows()[:3])
    change_settings(workspace, fewest_votes=3)
    assert query(LABELS) == [(True,), (True,), (False,)]
    change_settings(workspace, h_ratio_above=0)
    assert query(LABELS) == [(True,)] * 3


@pytest.mark.parametrize(
    "change",
    [{"method": "best"}, {"fewest_votes": 0}, {"h_ratio_above": float("nan")}],
)
def test_a_bad_setting_is_refused_and_changes_nothing(workspace, query, change):
    with pytest.raises(GuestlensError):
        change_settings(workspace, **{"fewest_votes": 9} | change)
    assert query("from helpfulness_settings") == [("default", 4, 0.5)]


def test_with_too_few_votes_the_starter_scores_every_review(analyse, query):
    [note] = analyse(
        [{"liked": "Lovely room and a great breakfast.", "disliked": "Slow wifi."}, {}]
    )
    assert "starter model" in note
    (written, _, model), blank = query(SCORES)
    assert 0 < written < 1
    assert model == "starter"
    assert blank == (0, "has no text", "starter")


def test_it_learns_once_votes_suffice_and_then_leaves_old_scores_alone(analyse, query, workspace):
    rows = invented_rows(505)
    assert analyse(rows[:50])
    assert analyse(rows[50:500], first_id=50) == []
    before = query(SCORES)
    assert {model for *_, model in before} == {"workspace"}

    analyse(rows[500:], first_id=500)
    after = query(SCORES)
    assert after[:500] == before
    unstored = HelpfulnessScorer.of(workspace).score(corpus_of(rows[500:]))
    assert after[500:] == [(pytest.approx(s), *rest) for s, *rest in unstored.to_numpy().tolist()]


def test_votes_that_come_later_are_learned_from(analyse, query):
    rows = invented_rows(400)
    analyse([row | {"helpful_votes": 0} for row in rows])
    assert analyse(rows) == []
    assert query("select model, count(*) from review_helpfulness group by all") == [
        ("workspace", 400)
    ]


def test_the_papers_svm_scores_the_languages_that_have_labels(analyse, query, workspace):
    change_settings(workspace, method="paper")
    rows = [row | AUTHOR for row in [*invented_rows(120), *invented_rows(6, "el")]]
    notes = analyse(rows)
    assert "Greek has 3 and 3" in notes[0]
    found = query(SCORES)
    assert [model for *_, model in found] == ["paper"] * 120 + ["starter"] * 6
    assert [(score > 0.5,) for score, *_ in found[:120]] == query(LABELS)[:120]

    change_settings(workspace, method="default")
    refresh(workspace)
    assert {model for *_, model in query(SCORES)} == {"starter"}


def test_a_vector_file_that_cannot_be_read_is_a_note(analyse, query, workspace, tmp_path):
    file = tmp_path / "words.vec"
    with pytest.raises(GuestlensError, match="no file"):
        change_settings(workspace, vector_files={"en": file})
    file.write_text("Dear diary")
    change_settings(workspace, method="paper", vector_files={"English": file})
    assert "words.vec is not" in analyse([row | AUTHOR for row in invented_rows(60)])[0]
    assert query("select count(score) from review_helpfulness") == [(60,)]

    change_settings(workspace, vector_files={"en": None})
    with workspace.read() as connection:
        assert read_settings(connection).vector_files == {}


def test_the_rule_labels_218_real_reviews_helpful(shared, workspace, query):
    list(import_files(workspace, [shared / "corpora" / "tripadvisor_votes.parquet"]))
    refresh(workspace)
    counts = "select count(*) filter (is_helpful), count(score) from review_helpfulness"
    assert query(counts) == [(218, 9232)]
