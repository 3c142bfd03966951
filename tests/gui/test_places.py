from datetime import date

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QPushButton,
    QSlider,
    QTableView,
    QToolTip,
)

from db.records import Observation, Place, Review
from gui import theme

DECLINING = "Hotel Fenicottero Blu"


def names(table):
    return [row["name"] for row in table.rows]


def test_every_kind_of_place_is_listed(user):
    assert DECLINING in names(user.open("hotel").table)
    assert "Taverna Blue Cicada" in names(user.open("restaurant").table)
    assert names(user.open("other").table) == ["Salt Museum"]


def test_search_ignores_case_and_accents_and_combines_with_the_filters(user):
    page = user.open("hotel")
    user.type(page.search, "CAFE")
    assert [row["place_id"] for row in page.table.rows] == ["own:odd"]
    page.search.clear()
    user.choose(page.facets["city"], "Chania")
    user.choose(page.facets["stars"], "4-star")
    assert names(page.table) == ["Minotaur's Nap Hotel"]


def test_sorting_keeps_places_with_too_few_reviews_last(user):
    table = user.open("hotel").table
    header, column = table.horizontalHeader(), [each.key for each in table.columns].index("share")
    middle = header.rect().center()
    middle.setX(header.sectionViewportPosition(column) + 30)
    for descending in (False, True):
        user.click(header.viewport(), middle)
        *shares, last = (row["share"].value for row in table.rows)
        assert last is None
        assert shares == sorted(shares, reverse=descending)


def test_a_place_has_painted_charts_its_rank_and_its_reviews(user, analysed):
    page = user.open_place(DECLINING)
    with analysed.read() as connection:
        [(share, count)] = connection.execute(
            "select avg((polarity = 'positive')::int) filter (polarity != 'neutral'), count(*)"
            " from reviews join review_sentiment using (review_id) where place_id = ?",
            [page.target],
        ).fetchall()
    assert page.view.positive.figure.text() == f"{share:.0%}"
    assert page.view.reviews.figure.text() == str(count)
    assert user.painted(page.view.chart) > 400
    assert user.painted(page.view.aspect_chart) > 400
    user.choose(page.view.measure, "Guest rating")
    ratings, counts = (page.view.chart.table[name] for name in ("Value", "Based on"))
    assert np.average(ratings, weights=counts) == pytest.approx(page.view.summary.rating)
    assert user.painted(page.view.chart) > 400
    assert len(page.useful.reviews) > 2


def test_from_a_weak_aspect_to_its_quotes(user):
    page = user.open_place(DECLINING)
    [food] = [row for row in page.view.weaknesses.rows if row["aspect"] == "food"]
    assert food["change"].clear
    assert food["change"].amount < -40
    assert page.advice.fixes.rows[0]["aspect"] == page.advice.changes.rows[0]["aspect"] == "food"
    user.click_cell(page.view.weaknesses, "name", aspect="food")
    assert user.page.subtitle.text() == f"{food['complaints']} reviews with complaints about Food"
    for review in user.page.list.reviews:
        assert review["place_name"] == DECLINING
        quotes = {m["quote"] for m in review["mentions"] if m["aspect"] == "food"}
        marked = {review[s.field][s.start : s.end] for s in review["spans"] if s.kind == "negative"}
        assert marked & quotes
    user.click(user.desk.back)
    assert user.page is page


def test_a_point_of_a_chart_opens_the_reviews_of_its_period(user, qtbot):
    chart = user.open_place(DECLINING).view.chart
    _, period = chart.marks[3].target
    qtbot.mouseMove(chart.viewport(), chart.position_of(chart.marks[3]))
    assert f"{period.estimate.value:.0%} positive" in QToolTip.text()
    user.click_mark(chart, chart.marks[3])
    assert user.page.subtitle.text() == f"{period.count} reviews"
    assert all(period.start <= each["review_date"] <= period.end for each in user.page.list.reviews)


def test_a_chart_is_saved_as_a_picture_and_as_a_table(user, tmp_path):
    view = user.open_place(DECLINING).view
    [export] = [each for each in view.chart_card.findChildren(QPushButton) if each.menu()]
    for entry, path in (("Save as a picture", "chart.png"), ("Save as a table", "chart.csv")):
        user.desk.problem.say("")
        user.will_choose(tmp_path / path)
        user.pick(export, entry)
        user.wait_for_file(tmp_path / path)
    assert QImage(str(tmp_path / "chart.png")).size() == view.chart_card.size()
    saved = pd.read_csv(tmp_path / "chart.csv")
    assert saved["Based on"].sum() == view.summary.share.count


def test_a_chart_works_by_keyboard(user, qtbot):
    chart = user.open_place(DECLINING).view.chart
    whole = chart.view.viewRange()
    qtbot.keyClick(chart, Qt.Key.Key_Plus)
    assert chart.view.viewRange()[0][0] > whole[0][0]
    qtbot.keyClick(chart, Qt.Key.Key_0)
    assert chart.view.viewRange() == whole
    qtbot.keyClick(chart, Qt.Key.Key_Right)
    qtbot.keyClick(chart, Qt.Key.Key_Return)
    assert user.page.target.scope.since == chart.marks[0].target[1].start


def test_few_and_undated_reviews_are_said_plainly(user):
    user.click_cell(user.open("hotel").table, "name", place_id="own:odd")
    view = user.page.view
    assert (view.positive.figure.text(), view.positive.remark.text()) == ("–", "too few to say")
    assert view.rating.figure.text() == "–"
    assert "None of these reviews has a date" in view.chart.message.text()
    assert user.painted(view.chart) == 0
    assert "3 reviews" in user.page.notes.message.text()


def test_the_filter_bar_narrows_every_figure(user, analysed):
    page = user.open_place(DECLINING)
    user.choose(user.desk.filters.dates, "2025")
    user.choose(user.desk.filters.language, "Italian")
    user.choose(user.desk.filters.traveller, "Couples")
    with analysed.read() as connection:
        [(count,)] = connection.execute(
            "select count(*) from reviews where place_id = ? and year(review_date) = 2025"
            " and language = 'it' and traveller = 'couple'",
            [page.target],
        ).fetchall()
    assert page.view.reviews.figure.text() == str(count)
    user.choose(user.desk.filters.source, "Tripadvisor")
    assert page.view.reviews.figure.text() == "0"
    user.click(user.desk.filters.clear)
    assert page.view.reviews.figure.text() == "380"


def test_the_theme_the_place_and_the_filters_are_remembered(user, start_app, analysed):
    user.open_place(DECLINING)
    user.choose(user.desk.filters.dates, "2025")
    user.click(user.desk.theme_button)
    assert user.painted(user.page.view.chart, theme.DARK.series[0]) > 100
    user.window.close()
    theme.apply(theme.LIGHT)
    again = start_app(analysed.folder)
    assert again.page.title.text() == DECLINING
    assert again.desk.filters.dates.currentText() == "2025"
    assert again.painted(again.page.view.chart, theme.DARK.card) > 10_000


def test_every_page_fits_a_small_screen_and_names_its_controls(user):
    user.open_place(DECLINING)
    for key in [None, *user.desk.sidebar.offer()]:
        page = user.open(key) if key else user.page
        assert user.desk.problem.isHidden()
        assert user.window.size().toTuple() == (1366, 768)
        assert page.horizontalScrollBar().maximum() == 0
        for kind in (QAbstractButton, QComboBox, QLineEdit, QSlider, QTableView, QGraphicsView):
            for control in user.window.findChildren(kind):
                if control.isVisible() and control.focusPolicy() & Qt.FocusPolicy.TabFocus:
                    assert control.accessibleName() or control.text(), (key, control)


def test_three_reviews_earn_no_rank(user):
    rows = user.open("hotel").table.rows
    assert [row["reviews"] for row in rows if row["rank"] is None] == [3]
    page = user.open_place(rows[-1]["name"])
    assert "too few recent reviews" in page.rank.remark.text()


def test_a_merge_waits_for_a_yes(user):
    page = user.open_place("Hotel Fenicottero Blu")
    user.pick(page.more, "Merge")
    first = user.dialog.table.rows[0]
    assert (first["kind"], first["city"]) == ("hotel", "Cagliari")
    user.click_cell(user.dialog.table, "name", name=first["name"])
    assert user.dialog.windowTitle() == "Merge them?"
    assert not user.desk.state.jobs


def test_a_mistyped_year_is_not_the_latest(start_app, workspace, store, no_analysis):
    place = Place(source="own", place_name="Luna")
    years = (2023, 2024, 2024, 2924)
    days = (date(year, 5, day) for day, year in enumerate(years, 1))
    store(Observation(place, Review(text=f"On {day}", review_date=day)) for day in days)
    summary = start_app(workspace.folder).page.view.summary
    assert summary.undated == 1
    assert "3 May 2024 with" in summary.comparison.long
