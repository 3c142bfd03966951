import pkgutil

import pandas as pd
import pytest
from PySide6.QtGui import QPainter, QPicture

from etl.aspect_words import aspect_words
from etl.evaluations import store_evaluation
from etl.sentiment.models import read_settings
from gui import theme
from gui.charts.curves import CurveChart
from gui.queries.evaluations import METHODS


def open_tab(user, index):
    page = user.open("models")
    user.click(page.tabs, page.tabs.tabRect(index).center())
    return page


def test_stored_evaluations_and_coherence_are_drawn(user, analysed):
    tab = user.open("models").evaluations
    assert tab.status.text().startswith("Not evaluated yet")
    curves = [
        (name, x / 10, (x / 10) ** bend)
        for name, bend in (("A", 0.2), ("B", 0.6))
        for x in range(11)
    ]
    roc = pd.DataFrame(curves, columns=["method", "false_positive_rate", "true_positive_rate"])
    store_evaluation(analysed, "sentiment", {"roc": roc})
    user.wait(lambda: tab.table.rows)
    assert all(user.painted(tab.charts[0], colour) > 100 for colour in theme.current().series[:2])
    user.choose(tab.method, "Topics")
    assert user.painted(tab.charts[1]) > 20


def test_a_chart_that_is_drawn_again_keeps_its_units(qtbot):
    chart = CurveChart("Shares")
    qtbot.addWidget(chart)
    chart.show()
    for _ in range(2):
        chart.present({"A": [(0.1, 0.2), (0.5, 0.8)]}, "x", "y")
        qtbot.wait(20)
    picture = QPicture()
    with QPainter(picture) as painter:
        *_, texts = chart.bottom.generateDrawSpecs(painter)
    assert "0.4" in [text for *_, text in texts]


@pytest.mark.parametrize("name", [each.function for each in METHODS.values() if each.function])
def test_each_evaluation_that_is_offered_exists(name):
    assert callable(pkgutil.resolve_name(name))


def test_edited_aspect_words_and_settings_are_stored(user, analysed, no_analysis):
    tab = open_tab(user, 1).words
    user.choose(tab.language, "English")
    user.click_cell(tab.aspects, "name", aspect="wifi")
    gone, *kept = tab.aspects.current["words"]
    tab.words.setPlainText(f"{', '.join(kept)},\n Satellite  Dish ")
    user.click(tab.save)
    user.wait(lambda: "satellite dish" in tab.aspects.current["words"])
    user.wait(lambda: gone not in tab.aspects.current["words"])

    tab = open_tab(user, 2).settings
    user.choose(tab.error, "Missing a complaint")
    user.click(tab.save_sentiment)
    user.wait(lambda: not any(job.active for job in user.desk.state.jobs))
    with analysed.read() as connection:
        assert read_settings(connection).error == "type1"
        assert set(aspect_words(connection, "hotel", "en")["wifi"]) == {*kept, "satellite dish"}


def test_typed_words_outlast_a_look_at_another_aspect(user):
    tab = open_tab(user, 1).words
    user.click_cell(tab.aspects, "name", aspect="wifi")
    tab.words.setPlainText("router")
    for aspect in ("bar", "wifi"):
        user.click_cell(tab.aspects, "name", aspect=aspect)
        assert tab.save.isEnabled() == (aspect == "wifi")
    assert tab.words.toPlainText() == "router"
