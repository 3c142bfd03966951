import pytest

from db.errors import GuestlensError
from db.records import Observation, Place, Review
from etl.paper_ranking import run_paper
from etl.pipeline import refresh
from etl.rankings import load_ranking


def names(ranking, *choices):
    return [name.removeprefix("Hotel ") for name in ranking.table(*choices)["name"]]


def test_the_tables_agree_with_each_other_and_with_live_ranking(workspace, store, query, town):
    store(town)
    refresh(workspace)
    ranking = load_ranking(workspace, "hotel")
    stored = query("select place_id, rank, score from place_rankings order by rank")
    assert stored == list(ranking.table()[["place_id", "rank", "score"]].itertuples(False))
    assert names(ranking)[::3] == ["best", "worst"]
    assert names(load_ranking(workspace, "hotel", words_only=True))[::3] == ["best", "worst"]

    sums = dict(query("select place_id, sum(contribution) from rank_breakdown group by all"))
    assert sums == pytest.approx({place_id: score for place_id, _, score in stored}, abs=1e-8)
    totals = query("""
        select sum(membership) from place_topics join topics using (topic_id)
        group by place_id, side
        union all select sum(weight) from topics group by side
    """)
    assert [total for (total,) in totals] == pytest.approx([1] * 10)
    assert ranking.heat_map().sum(axis=1).tolist() == pytest.approx([2] * 4)


def test_rivals_and_weights_can_be_chosen(workspace, store, town):
    store(town)
    refresh(workspace)
    ranking = load_ranking(workspace, "hotel")
    assert names(ranking.among(city=" evora")) == ["metro", "worst"]
    assert names(ranking.among(cuisine="thai", city="Pisa")) == ["pool"]
    assert names(ranking.among(price_band="€€€")) == ["pool"]
    assert names(ranking.among(place_ids=["test:worst", "test:best"])) == ["best", "worst"]
    assert names(ranking.among(city="Oslo")) == []

    for subject, word in (("pool", "sauna"), ("metro", "tram")):
        with workspace.read() as connection:
            found = connection.execute("select topic_id from topics where ? in terms[:8]", [word])
            weights = {topic_id: 20 for (topic_id,) in found.fetchall()}
        assert names(ranking, 0.5, weights)[0] == subject
        score = ranking.table(0.3, weights).set_index("place_id")["score"]["test:pool"]
        assert ranking.breakdown("test:pool", 0.3, weights)["contribution"].sum() == pytest.approx(
            score
        )
    for choices in ((1.5,), (float("nan"),), (0.5, {"praise-1": -1})):
        with pytest.raises(GuestlensError, match="cannot"):
            ranking.table(*choices)


def test_places_are_ranked_with_too_few_reviews_for_topics(workspace, store, query):
    def review(name, kind, **said):
        return Observation(Place(place_name=name, place_kind=kind), Review(**said))

    store(
        [
            review("Rated", "hotel", rating=9, rating_scale=10),
            review("Unrated", "hotel", text="A filthy, terrible room and rude staff."),
            review("Alone", "museum", rating=4, rating_scale=5),
            Observation(Place(place_name="Unreviewed")),
        ]
    )
    assert any("Too few hotel reviews to find topics" in note for note in refresh(workspace))
    assert query(
        "select name, rank, has_enough_reviews from place_rankings join places using (place_id)"
        " order by name"
    ) == [("Alone", 1, False), ("Rated", 1, False), ("Unrated", 2, False)]


def test_ranks_do_not_depend_on_how_the_reviews_arrived(workspace, store, query, town):
    for part in (town[::2], town[1:-20:2], town):
        store(part)
        refresh(workspace)
    trickled = query("select score from place_rankings order by place_id")
    refresh(workspace, refit=True)
    at_once = query("select score from place_rankings order by place_id")
    assert [it for (it,) in trickled] == pytest.approx([it for (it,) in at_once], abs=0.01)


def test_the_papers_method_filters_searches_once_and_stores(workspace, store, query, town, invent):
    long = Review(review_id="long", text="the pool was warm " * 201, rating=5, rating_scale=5)
    store([*town, *invent("new", 9, 1), *invent("small", 12, 0.5)])
    store([Observation(invent("small", 1, 0.5)[0].place, long)])
    run_paper(workspace, most_reviews=70)
    ranking = load_ranking(workspace, "hotel", method="paper")
    counted = dict(zip(ranking.evidence.place_ids, ranking.evidence.review_weights, strict=True))
    assert counted == {"test:small": 12, **{f"test:{it.place.place_id}": 70 for it in town}}
    six = ranking.by_lambda()
    assert sorted(six["low_stars"] + six["high_stars"]) == [13, 80, 80, 80, 80]
    assert six["lambda_0.5"].tolist() == ranking.table()["rank"].tolist()
    assert six.set_index("name")["star_rank"][["Hotel best", "Hotel worst"]].tolist() == [1, 5]
    assert query("select side, count(*) from paper_topics group by all order by side") == query(
        "select side, arg_max(topic_count, coherence) from topic_coherence"
        " where method = 'paper' group by all order by side"
    )

    store(invent("best", 2, 1, first=80))
    said = []
    run_paper(workspace, said.append, most_reviews=70)
    assert not any("trying" in message for message in said)
    refresh(workspace, refit=True)
    assert load_ranking(workspace, "hotel", method="paper") is None
