import re

import duckdb
import pytest
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QMenu

from gui.queries.search import folded, holds, patterns
from gui.queries.shares import Share, difference


def shown_text(view):
    document = QTextDocument()
    document.setHtml(view.words.text())
    return document.toPlainText()


@pytest.mark.parametrize(
    ("search", "text", "found"),
    [
        ("creme BRULEE", "The Crème brûlée", True),
        ("crème", "creme, and cre\u0300me", True),
        ("creme", "cre\u0300me", True),
        ("καθαρός", "ΠΟΛΥ ΚΑΘΑΡΟΣ", True),
        ("ΚΑΘΑΡΟΣ", "καθαρός", True),
        ("strasse", "Hauptstraße", True),
        ("coeur l'hotel", "au cœur de l’hôtel", True),
        ('"rude staff"', "rude\nstaff", True),
        ('"rude staff"', "staff was rude", False),
        ("a.c", "abc", False),
        ("(50%) [x] \\ 😀 a-b", "(50%) [x] \\ 😀 a-b", True),
    ],
)
def test_search_means_the_same_to_duckdb_and_python(search, text, found):
    assert all(re.search(pattern, text) for pattern in patterns(search)) == found
    stored = f"select {folded('$text')} as words"
    finds = duckdb.execute(f"select {holds(search) or 'true'} from ({stored})", {"text": text})
    assert finds.fetchall() == [(found,)]


def test_a_found_review_shows_its_markup_as_text_with_the_match_marked(user):
    page = user.open("reviews")
    page.search.setText("καθαρό lovely")
    user.wait(lambda: any(each["place_id"] == "own:odd" for each in page.list.reviews))
    [view] = [
        each
        for each in page.list.views
        if each.isVisible() and each.review["place_id"] == "own:odd"
    ]
    assert shown_text(view) == "<h1>Lovely</h1> room, ΚΑΘΑΡΟ δωμάτιο 😀"
    review = view.review
    marked = {
        review["text"][each.start : each.end] for each in review["spans"] if each.kind == "match"
    }
    assert marked == {"ΚΑΘΑΡΟ", "Lovely"}
    user.click(view.place)
    assert user.page.title.text().startswith("<b>Café & <img")


def test_reviews_come_most_useful_first_page_after_page(user, analysed):
    page = user.open("reviews")
    seen = [each["review_id"] for each in page.list.reviews]
    user.click(page.next)
    seen += [each["review_id"] for each in page.list.reviews]
    with analysed.read() as connection:
        scores = dict(
            connection.execute("select review_id, score from review_helpfulness").fetchall()
        )
    assert len(set(seen)) == len(seen) > len(page.list.reviews)
    best = sorted(scores.values(), reverse=True)[: len(seen)]
    assert [scores[each] for each in seen] == pytest.approx(best)


def test_telling_words_are_marked_and_a_corrected_label_lasts(user, analysed):
    user.click_cell(user.open("hotel").table, "reviews", place_id="own:odd")
    page = user.page

    def rude():
        return next(view for view in page.list.views if view.review["text"] == "Rude staff.")

    assert (0, 4, "negative") in [(span.start, span.end, span.kind) for span in rude().telling]
    assert ">Negative<" in rude().polarity.text()
    user.click(rude().correct)
    user.pick(rude().findChild(QMenu), "Positive")
    user.wait(lambda: ">Positive (corrected)<" in rude().polarity.text())
    user.choose(page.polarity, "Positive")
    assert "Rude staff." in [review["text"] for review in page.list.reviews]
    with analysed.read() as connection:
        assert connection.execute("select polarity from own.polarities").fetchall() == [
            ("positive",)
        ]


def test_the_apps_interval_is_the_marts_interval(query):
    for positive, negative in ((0, 5), (5, 0), (7, 3), (900, 100)):
        [bounds] = query(
            "select results.share_bound($1, $2, -1.96), results.share_bound($1, $2, 1.96)",
            positive,
            positive + negative,
        )
        assert Share(positive, negative).interval == pytest.approx(bounds, abs=1e-9)


def test_a_change_is_clear_only_beyond_chance():
    assert difference(Share(3, 1), Share(50, 50)) is None
    assert not difference(Share(8, 2), Share(6, 4)).clear
    assert str(difference(Share(60, 40), Share(80, 20))) == "▼ 20 pts"
    assert difference(Share(60, 40), Share(80, 20)).clear
