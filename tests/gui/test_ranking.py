import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from etl.rankings import load_ranking
from gui import theme


def order(page):
    return [row["place_id"] for row in page.table.rows]


def test_from_a_slider_to_a_new_order(user, analysed, qtbot):
    page, ranking = user.open("ranking"), load_ranking(analysed, "hotel")
    before = order(page)
    assert before == list(ranking.table()["place_id"])
    along = page.balance.rect().center()
    along.setX(page.balance.width() - 25)
    user.click(page.balance, along)
    assert page.balance.value() > page.balance.maximum() / 2
    qtbot.keyClick(page.balance, Qt.Key.Key_End)
    user.settle()
    assert order(page) == list(ranking.table(1)["place_id"]) != before

    user.click(page.sides.tabBar(), page.sides.tabBar().tabRect(1).center())
    index, topic = next(
        each for each in enumerate(page.weights.shown) if each[1]["side"] == "negative"
    )
    qtbot.keyClick(page.weights.sliders[index], Qt.Key.Key_End)
    user.settle()
    weighted = ranking.table(1, {topic["topic_id"]: 8})
    assert [row["score"] for row in page.table.rows] == list(weighted["score"])

    user.click(page.views.tabBar(), page.views.tabBar().tabRect(1).center())
    assert user.painted(page.heat_map, theme.current().good) > 200
    assert user.painted(page.heat_map, theme.current().bad) > 200


def test_a_rank_explains_itself_down_to_the_reviews(user, analysed):
    place = user.open_place("Sleepy Octopus Inn")
    rank = place.rank.figure.text()
    user.click(place.rank)
    page = user.page
    assert page.why.text() == f"{rank}. Sleepy Octopus Inn"
    effects = [row["contribution"] for row in page.reasons.rows]
    assert sum(effects) == pytest.approx(page.table.current["score"], abs=1e-6)
    topic = next(
        row for row in page.reasons.rows if row["terms"] and row["standing"] == "More complaints"
    )
    user.click_cell(page.reasons, "label", topic_id=topic["topic_id"])
    with analysed.read() as connection:
        [(count,)] = connection.execute(
            "select count(*) from review_topics join reviews using (review_id)"
            " where topic_id = ? and place_id = ?",
            [topic["topic_id"], place.target],
        ).fetchall()
    assert user.page.subtitle.text() == f"{count} reviews"


def test_a_topic_has_quotes_and_a_trend_and_can_be_renamed(user):
    page = user.open("topics")
    assert "“" in page.quotes.text()
    assert user.painted(page.chart) > 100
    user.click(page.rename)
    user.type(user.dialog.focusWidget(), "Warm <i>welcome</i>")
    user.click(user.dialog.confirm)
    user.wait(lambda: page.topic.title.text() == "Warm <i>welcome</i>")
    assert page.table.current["label"] == "Warm <i>welcome</i>"


def test_a_count_opens_as_many_reviews_whatever_the_hidden_filters(user):
    user.choose(user.desk.filters.source, "Tripadvisor")
    user.choose(user.desk.filters.dates, "2025")
    user.click_cell(user.open("ranking").table, "reviews", name="Hotel Fenicottero Blu")
    assert user.page.subtitle.text() == "380 reviews"
    user.click(user.page.chips["source"])
    assert user.page.subtitle.text() == "0 reviews"


def test_the_list_is_exported(user, tmp_path):
    page = user.open("ranking")
    user.will_choose(path := tmp_path / "ranking.csv")
    [opener] = page.views.currentWidget().findChildren(QPushButton)
    user.pick(opener, "Save as a table")
    user.wait_for_file(path)
    saved = pd.read_csv(path)
    assert saved["Name"].tolist() == [row["name"] for row in page.table.rows]
    assert "too few to say" in saved["Likely rank"].tolist()
