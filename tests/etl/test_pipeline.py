import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from analysis.text.corpus import tokenized
from crawler.demo import invented_observations
from db.batches import from_observations
from db.inbox import new_id
from db.records import Observation, Place, Review
from etl import models
from etl.pipeline import follow, is_behind, refresh
from etl.steps import cleaning
from etl.warehouse import open_workspace

RESULTS = (
    "review_sentiment",
    "aspect_mentions",
    "aspect_opinions",
    "aspect_changes",
    "review_helpfulness",
    "topics",
    "review_topics",
    "place_topics",
    "place_rankings",
)
KILLED = """
import os, sys
import etl.results, etl.steps.ranking
from cli.app import main

def die(*_):
    os._exit(9)

{}
main()
"""
DEATHS = (
    "etl.steps.ranking.run = die",
    "write = etl.results.Draft._publish; etl.results.Draft._publish = lambda *a: die(write(*a))",
)


@pytest.fixture(scope="module")
def reviews():
    return [
        seen for seen in invented_observations() if seen.review and seen.review.language == "en"
    ][::6]


def results(query):
    return {name: query(f"select columns(*)::varchar from {name} order by all") for name in RESULTS}


def test_one_review_is_too_few_for_some_steps_and_the_others_run(workspace, store, query):
    inn = Place(place_name="Invented Inn")
    store([Observation(inn, Review(text="Lovely staff", rating=5, rating_scale=5))])
    assert is_behind(workspace)
    notes = refresh(workspace)
    assert any("topics" in note for note in notes)
    assert query("select polarity from review_sentiment") == [("positive",)]
    assert query("select count(score) from review_helpfulness") == [(1,)]
    assert not is_behind(workspace)
    stamp = workspace.stamp()
    assert refresh(workspace) == notes
    assert workspace.stamp() == stamp


def test_an_interrupted_analysis_ends_where_an_undisturbed_one_does(
    workspace, store, query, reviews
):
    def cancel(message):
        if "helpfulness" in message:
            raise KeyboardInterrupt

    store(reviews)
    with pytest.raises(KeyboardInterrupt):
        refresh(workspace, cancel)
    assert is_behind(workspace)
    refresh(workspace)
    resumed = results(query)
    assert all(rows for name, rows in resumed.items() if name != "aspect_changes")
    refresh(workspace, refit=True)
    assert results(query) == resumed


def test_results_keep_up_while_reviews_arrive(workspace, query, reviews):
    waiting, scored = [reviews[:10], reviews[10:30]], []

    def running():
        scored.append(query("select count(*) from review_sentiment")[0][0])
        if waiting:
            workspace.inbox.drop(from_observations(waiting.pop(0)), origin="test", run_id=new_id())
        return bool(waiting)

    follow(workspace, running)
    assert scored == [0, 10]
    assert query("select count(*) from review_sentiment") == [(30,)]


def test_a_killed_analysis_leaves_the_old_results_and_is_then_repeated(
    workspace, store, query, reviews, tmp_path
):
    store(reviews[::8])
    refresh(workspace)
    store(reviews[1::8])
    before = results(query)
    undisturbed = open_workspace(shutil.copytree(workspace.folder, tmp_path / "undisturbed"))
    for death in DEATHS:
        killed = subprocess.run([sys.executable, "-c", KILLED.format(death), "analyse"])
        assert killed.returncode == 9
        assert results(query) == before

    seen, stamp = [], workspace.stamp()
    refresh(workspace, lambda message: seen.append(workspace.stamp() == stamp))
    assert len(seen) > 5
    assert all(seen)
    refresh(undisturbed)
    with undisturbed.read() as connection:
        assert results(query) == results(lambda sql: connection.execute(sql).fetchall()) != before


def test_results_that_wait_on_the_disk_are_the_same(workspace, store, query, reviews, monkeypatch):
    store(reviews)
    refresh(workspace)
    held, files = results(query), set(workspace.folder.iterdir())
    monkeypatch.setattr("etl.results._MOST_BYTES_HELD", 0)
    monkeypatch.setattr("analysis.text.corpus._TOKENS_PER_SLICE", 3_000)
    refresh(workspace, refit=True)
    assert results(query) == held
    assert set(workspace.folder.iterdir()) == files


def test_a_few_more_reviews_are_analysed_alone_and_count_everywhere(
    workspace, store, query, reviews, monkeypatch
):
    monkeypatch.setattr("etl.steps.sentiment.ALWAYS_REFIT_BELOW", 0)
    monkeypatch.setattr("etl.steps.tone.ALWAYS_REFIT_BELOW", 0)
    store(reviews[10:])
    refresh(workspace)
    first = reviews[10]
    store([*reviews[:10], replace(first, review=replace(first.review, title="Now it is filthy"))])
    tokenised = []
    monkeypatch.setattr(
        "etl.snapshot.tokenized",
        lambda parts: (
            tokenised.extend(len(facts) for facts, _ in parts.values()) or tokenized(parts)
        ),
    )
    refresh(workspace)
    assert sum(tokenised) == 11
    assert query("select sum(reviews) from place_rankings") == [(len(reviews),)]
    assert query("select count(score) from review_helpfulness") == [(len(reviews),)]
    assert query("select count(*) from review_sentiment") == [(len(reviews),)]
    assert query("select count(*) from aspect_opinions") == query(
        "select count(distinct (review_id, aspect)) from aspect_mentions"
    )
    assert query("from aspect_mentions where quote = 'Now it is filthy'")


def test_an_upgrade_of_the_views_alone_keeps_the_results(workspace, store, query, monkeypatch):
    store([Observation(Place(place_name="Invented Inn"), Review(text="Lovely staff"))])
    refresh(workspace)
    notes = models.layer("marts")["analysis_notes"]
    monkeypatch.setitem(models.layer("marts"), "analysis_notes", f"{notes} limit 0")
    open_workspace(workspace.folder)
    assert query("from analysis_notes") == []
    assert query("select polarity from review_sentiment") == [("positive",)]
    assert not is_behind(workspace)


def changed(seen, **facts):
    return replace(seen, review=replace(seen.review, **facts))


def test_reviews_that_change_during_an_analysis_are_still_learned_from(
    workspace, store, query, reviews, monkeypatch
):
    def clean_and_load(job, clean=cleaning.run):
        clean(job)
        store([changed(seen, helpful_votes=99) for seen in reviews])

    store(reviews[:20])
    refresh(workspace)
    store(reviews[20:])
    with monkeypatch.context() as meanwhile:
        meanwhile.setattr(cleaning, "run", clean_and_load)
        refresh(workspace)
    topics = query("select topic_id from topics order by all")
    assert len(topics) > 4
    store(
        [
            changed(seen, title=None, text="Autre chose", liked=None)
            for seen in reviews
            if seen.review.text
        ]
    )
    refresh(workspace)
    assert query("select count(*) from review_sentiment") == [(len(reviews),)]
    assert not query(
        "from topic_quotes join reviews using (review_id)"
        " where not contains(concat(title, text, liked, disliked, tip), quote)"
    )


def test_a_review_counts_once_as_it_becomes_a_copy_and_ceases_to_be(
    workspace, store, query, reviews
):
    def counts():
        refresh(workspace)
        return query(
            "select (select count(*) from reviews), (select count(*) from review_sentiment),"
            " (select sum(reviews) from place_rankings)"
        )

    first = next(seen for seen in reviews if seen.review.text and seen.review.review_date)
    store([first, changed(first, review_id="other", text="Lovely staff")])
    store([changed(first, review_id=None)])
    assert counts() == [(2, 2, 2)]
    store([changed(first, text="On second thoughts, awful")])
    assert counts() == [(3, 3, 3)]


def test_a_cancelled_analysis_starts_nothing_new(workspace, store, reviews, monkeypatch):
    def cancel(message):
        raise KeyboardInterrupt

    store(reviews[:5])
    monkeypatch.setattr("etl.snapshot.tokenized", lambda parts: read.append(parts))
    read = []
    with pytest.raises(KeyboardInterrupt):
        refresh(workspace, cancel)
    assert read == []
