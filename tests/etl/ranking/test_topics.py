import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from cli.app import app
from db.errors import GuestlensError
from db.records import Observation, Place, Review
from etl.pipeline import refresh
from etl.topics import ignore_words, refit_topics, rename_topic
from etl.warehouse import rebuild


def topic_with(query, word):
    [(topic_id,)] = query("select arg_max(topic_id, weight) from topics where ? in terms[:8]", word)
    return topic_id


def test_planted_subjects_become_topics_with_quotes_and_trends(workspace, store, query, town):
    store(town)
    refresh(workspace)
    sides = dict(query("select topic_id, side from topics"))
    found = [
        topic_with(query, word) for word in ("croissants", "sauna", "tram", "earplugs", "drain")
    ]
    assert [sides[topic_id] for topic_id in found] == ["positive"] * 3 + ["negative"] * 2
    assert len(set(found)) == 5
    assert query(
        "select distinct quote = text from topic_quotes join reviews using (review_id)"
    ) == [(True,)]
    assert query("select count(distinct topic_id) from topic_quotes") == [(len(sides),)]
    assert query("select round(sum(share)) from topic_trends") == [(len(town),)]


def test_new_reviews_are_folded_in_until_there_are_enough(workspace, store, query, town, invent):
    store(town)
    refresh(workspace)
    before = query("select topic_id, terms, coherence from topics order by all")
    store(invent("new", 10, 1, praise=["pool"]))
    refresh(workspace)
    assert query("select topic_id, terms, coherence from topics order by all") == before
    assert query(
        "select arg_max(topic_id, membership) from place_topics where place_id = 'test:new'"
    ) == [(topic_with(query, "sauna"),)]

    store(invent("newer", 90, 0.6))
    refresh(workspace)
    assert query("select topic_id, terms, coherence from topics order by all") != before
    assert query("select round(sum(share)), count(distinct review_id) from review_topics") == [
        (420, 420)
    ]


def test_names_and_ids_outlast_refits_and_rebuilds(workspace, store, query, town, invent):
    store(town)
    refresh(workspace)
    pool, noise = topic_with(query, "sauna"), topic_with(query, "earplugs")
    rename_topic(workspace, pool, " Our  <b>spa</b>'s ")
    store(invent("more", 300, 0.6))
    refresh(workspace)
    with workspace.write() as connection:
        rebuild(connection)
    refit_topics(workspace)
    refresh(workspace)
    assert query("select topic_id, label from topics where is_renamed") == [
        (pool, "Our <b>spa</b>'s")
    ]
    assert query("select 'sauna' in terms from topics where is_renamed") == [(True,)]
    assert query("select 'earplugs' in terms from topics where topic_id = ?", noise) == [(True,)]

    rename_topic(workspace, pool, "")
    assert query("from topics where is_renamed") == []
    with pytest.raises(GuestlensError, match="no topic"):
        rename_topic(workspace, "praise-999", "Spa")


def test_ignored_words_leave_the_topics_and_can_return(workspace, store, query, town):
    store(town)
    ignore_words(workspace, ["Croissant"])
    refresh(workspace)
    assert query("from topics where 'croissants' in terms") == []
    ignore_words(workspace, ["croissant"], ignored=False)
    refresh(workspace)
    assert topic_with(query, "croissants")


def test_a_changed_rating_or_kind_moves_a_reviews_topics(workspace, store, query, town):
    store(town)
    refresh(workspace)
    happy = next(it for it in town if it.review.rating == 5)
    store([replace(happy, review=replace(happy.review, rating=1))])
    store([Observation(Place(source="test", place_id="best", place_kind="restaurant"))])
    refresh(workspace)
    assert query("""
        select distinct topics.kind = places.kind, (side = 'positive') = (reviews.rating >= 4)
        from review_topics
        join topics using (topic_id)
        join reviews using (review_id)
        join places using (place_id)
    """) == [(True, True)]
    assert query("select distinct kind from topics order by kind") == [("hotel",), ("restaurant",)]


def test_reviews_whose_words_disagree_with_their_stars_are_listed(store, town):
    def review(number, rating, **said):
        return Observation(
            town[0].place, Review(review_id=number, rating=rating, rating_scale=5, **said)
        )

    anger = "Terrible. Rude staff, a filthy room, and awful noise."
    joy = "Wonderful! Lovely staff, an excellent breakfast, and a perfect pool."
    store(
        [
            *town,
            review("a", 5, text=anger),
            review("b", 1, text=joy),
            review("c", 5, disliked=anger),
        ]
    )
    listed = CliRunner().invoke(app, ["topics", "divergent", "--format", "json"]).stdout
    found = {row["words"]: row["direction"] for row in json.loads(listed)}
    assert found == {anger: "words worse", joy: "words better"}
