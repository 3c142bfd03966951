"""A list of reviews."""

import html
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from analysis.aspects.lexicon import OTHER, aspect_label
from etl.sentiment.explanations import correct_polarity
from gui import theme
from gui.queries.reviews import Span
from gui.queries.scope import Row
from gui.state import State
from gui.widgets.basics import Line, Markup, button, column, icon_button, label, literal, row
from gui.widgets.review_text import facts_of, rating_of, words_of
from gui.wording import POLARITIES
from gui.work.loader import Loader, Steps

_SIGNS = {"positive": "+", "negative": "−", "mixed": "±"}


def _polarity_colour(polarity: str | None) -> str:
    colours = theme.current()
    return {"positive": colours.good, "negative": colours.bad}.get(polarity or "", colours.muted)


class ReviewView(QFrame):
    """One review. A long text is cut to `room` characters around its first mark."""

    def __init__(self, state: State, room: int, with_place: bool) -> None:
        super().__init__()
        self.setObjectName("review")
        self.review: Row = {}
        self.telling: list[Span] = []
        self._state, self._theme = state, theme.current()
        self._room, self._whole, self._with_place = room, False, with_place
        self.rating = label(role="strong")
        self.polarity = label(role="strong")
        self.polarity.setTextFormat(Qt.TextFormat.RichText)
        self.facts = Line(role="muted")
        self.place = button("", lambda: state.go("place", self.review["place_id"]), "link")
        self.correct = icon_button("Correct this label", "pencil-outline", self._offer_labels)
        self.correct.setIconSize(QSize(14, 14))
        self.more = button("Read all", self._unfold, "link")
        self.words = Markup()
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.aspects = Markup()
        self.heading = row(self.rating, self.polarity, self.correct, (self.facts, 1), self.place)
        layout = column(self.heading, self.words, row((self.aspects, 1), self.more), gap=4)
        layout.setContentsMargins(0, 9, 0, 9)
        self.setLayout(layout)

    def present(self, review: Row, telling: list[Span]) -> None:
        """`telling` are the words that drove its score."""
        if (review, telling, theme.current()) == (self.review, self.telling, self._theme):
            return
        self._whole &= review["review_id"] == self.review.get("review_id")
        self.telling, self._theme = telling, theme.current()
        self.review = review
        self.rating.setText(rating_of(review))
        self.rating.setVisible(review["rating"] is not None)
        polarity = review["polarity"]
        corrected = " (corrected)" if review["is_corrected"] else ""
        verdict = POLARITIES.get(polarity, "Not analysed yet") + corrected
        self.polarity.setText(f'<span style="color: {_polarity_colour(polarity)}">{verdict}</span>')
        self.correct.setVisible(review["polarity"] is not None)
        self.facts.setText(facts_of(review, reason=self._with_place))
        name = self.fontMetrics().elidedText(review["place_name"], Qt.TextElideMode.ElideRight, 240)
        self.place.setText(literal(name))
        self.place.setVisible(self._with_place)
        self._write_words()
        opinions: dict[str, str] = {}
        for mention in review["mentions"]:
            aspect, polarity = mention["aspect"], mention["polarity"]
            if polarity != "neutral" and aspect != OTHER:
                opinions[aspect] = (
                    polarity if opinions.get(aspect, polarity) == polarity else "mixed"
                )
        self.aspects.setText(
            " &nbsp; ".join(
                f'<nobr style="color: {_polarity_colour(side)}">'
                f"{sign}&nbsp;{html.escape(aspect_label(aspect)).replace('-', '-&#8288;')}</nobr>"
                for side, sign in _SIGNS.items()
                for aspect in opinions
                if opinions[aspect] == side
            )
        )
        self.aspects.setVisible(bool(opinions) or not self.more.isHidden())

    def _write_words(self) -> None:
        words, cut = words_of(
            self.review | {"spans": self.telling + self.review["spans"]},
            None if self._whole else self._room,
        )
        self.words.setText(words)
        self.more.setVisible(cut)

    def _offer_labels(self) -> None:
        menu, state, review_id = QMenu(self), self._state, self.review["review_id"]
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        labels: dict[str | None, str] = dict(POLARITIES.items())
        if self.review["is_corrected"]:
            labels[None] = "Let Guestlens decide again"
        for polarity, text in labels.items():
            correction = partial(correct_polarity, state.workspace, review_id, polarity)
            menu.addAction(text, partial(state.run, correction))
        menu.popup(self.correct.mapToGlobal(self.correct.rect().bottomLeft()))

    def _unfold(self) -> None:
        self._whole = True
        self._write_words()


class ReviewList(QWidget):
    """Its views are kept and filled again, so a live update does not move the page."""

    def __init__(self, make_view: Callable[[], ReviewView]) -> None:
        super().__init__()
        self.views: list[ReviewView] = []
        self.reviews: list[Row] = []
        self._telling: dict[str, list[Span]] = {}
        self._make_view = make_view
        self._later = Loader(self)
        self.message = label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setMargin(20)
        self._layout = column(self.message, None, gap=0)
        self.setLayout(self._layout)

    def present(self, reviews: list[Row], empty: str) -> None:
        self.reviews = reviews
        self.message.setText(empty)
        self.message.setVisible(not reviews)
        for view in self.views[len(reviews) :]:
            view.hide()
        self._later.pace(self._fill())

    def mark(self, telling: dict[str, list[Span]]) -> None:
        self._telling = telling
        self._later.pace(self._fill())

    def _fill(self) -> Steps:
        """Laying out text is slow, so it is done a review at a time, between other events."""
        for index, review in enumerate(self.reviews):
            if index == len(self.views):
                self.views.append(self._make_view())
                self._layout.insertWidget(len(self.views), self.views[index])
            view = self.views[index]
            view.present(review, self._telling.get(review["review_id"], []))
            view.show()
            yield
