"""Searching and reading reviews. Every figure in the app leads here."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QPushButton, QScrollArea

from analysis.aspects.lexicon import aspect_label
from gui.pages.page import Page
from gui.queries.reviews import ONLY, ORDERS, Found, find_reviews, telling_words
from gui.queries.scope import Scope, Selection
from gui.state import State
from gui.widgets.basics import Choice, Markup, button, field, label, literal, row
from gui.widgets.cards import Card
from gui.widgets.filter_bar import language_name
from gui.widgets.review_list import ReviewList, ReviewView
from gui.widgets.review_text import key_to_marks
from gui.wording import POLARITIES, TRAVELLERS, count_of, period, shortened, source_name
from gui.work.answering import Query, Reading

_PER_PAGE = 15
_ABOUT = {
    "positive": "praise for",
    "negative": "complaints about",
    "neutral": "remarks on",
    None: "opinions on",
}


class ReviewsPage(Page):
    """Its target is a selection. What that adds to the filter bar shows as removable chips."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "Reviews")
        self._explaining = self.another_loader()
        self._first = 0
        self._shown_first = 0
        self._asked: Selection | None = None
        self._topic: tuple[str, str] | None = None
        self._extra: dict[str, dict] = {}
        self.search = field("Search reviews", 'Search for words or a "whole phrase"', "magnify")
        self._typing = QTimer(self, singleShot=True, interval=300)
        self._typing.timeout.connect(self.reload)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.search.returnPressed.connect(self.reload)
        self.aspect = Choice("Aspect", "All aspects")
        self.polarity = Choice("Opinion", "Any opinion", POLARITIES.items())
        self.order = Choice("Order", options=[(order, order) for order in ORDERS])
        self.only = Choice("Only some reviews", "Any review", ((key, key) for key in ONLY))
        for choice in (self.aspect, self.polarity, self.only, self.order):
            choice.setMaximumWidth(190)
            choice.chosen.connect(self.reload)
        self.chips = {
            name: button("", partial(self._drop, name), "chip")
            for name in ("places", "dates", "source", "language", "traveller", "topic")
        }
        self.list = ReviewList(lambda: ReviewView(state, 600, with_place=True))
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setAccessibleName("Reviews found")
        # A scroll bar that came and went would make every text wrap anew.
        self._scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._scroller.setWidget(self.list)
        self.list.setContentsMargins(0, 0, 8, 0)
        self.list.setObjectName("paper")
        self.list.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.position = label(role="muted")
        self._key = Markup()
        self._key.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.previous = button("Previous", lambda: self._turn(-1))
        self.next = button("Next", lambda: self._turn(1))
        card = Card(
            "",
            row((self.search, 1), self.aspect, self.polarity, self.only, self.order),
            row(*self.chips.values(), None),
            (self._scroller, 1),
            row(self.position, (self._key, 1), self.previous, self.next),
        )
        self.lay_out((card, 1))

    def enter(self, target: Selection | None) -> None:
        if target is self.target and self._asked:
            return
        super().enter(target)
        self.target, self.stale = target, True
        chosen, bar = target or Selection(self.state.scope), self.state.scope
        scope = chosen.scope
        extras = {
            "places": (scope.label, ("place_ids", "kind", "label")),
            "dates": (period(scope.since, scope.until), ("since", "until")),
            "source": (source_name(scope.source) if scope.source else "All sources", ("source",)),
            "language": (
                language_name(scope.language) if scope.language else "All languages",
                ("language",),
            ),
            "traveller": (TRAVELLERS.get(scope.traveller or "", "All travellers"), ("traveller",)),
        }
        self._extra = {}
        for name, (text, keys) in extras.items():
            if text and any(getattr(scope, key) != getattr(bar, key) for key in keys):
                self._extra[name] = {key: getattr(scope, key) for key in keys}
            self._label(self.chips[name], text if name in self._extra else "")
        self._topic = chosen.topic
        self._label(self.chips["topic"], f"Topic: {chosen.topic[1]}" if chosen.topic else "")
        self._offer_aspects()
        self.aspect.choose(chosen.aspect)
        self.polarity.choose(chosen.polarity)
        self.order.choose(chosen.order)
        self.only.choose(chosen.only)
        self.search.setText(chosen.words)

    def reading(self) -> Reading:
        self._typing.stop()
        self._offer_aspects()
        scope: Scope = self.state.scope
        for extra in self._extra.values():
            scope = replace(scope, **extra)
        selection = Selection(
            scope,
            self.aspect.value,
            self.polarity.value,
            self._topic,
            self.only.value,
            self.search.text(),
            self.order.value,
        )
        if selection != self._asked:
            self._asked, self._first, self._shown_first = selection, 0, -1
        return Query(find_reviews, selection, self._first, _PER_PAGE)

    def present(self, found: Found) -> None:
        assert self._asked
        if self._first and not found.reviews:
            # The last page has emptied, as when its only review was corrected.
            self._turn(-1)
            return
        counted = count_of(found.total, "review")
        if aspect := self._asked.aspect:
            counted += f" with {_ABOUT[self._asked.polarity]} {aspect_label(aspect)}"
        self.subtitle.setText(counted)
        self.list.present(found.reviews, "No review matches. Try fewer words or filters.")
        ids = [review["review_id"] for review in found.reviews]
        self._explaining.cancel()
        if aspect:
            self.list.mark({})
        elif ids:
            self.read(self._explaining, Query(telling_words, ids), self.list.mark)
        last = self._first + len(found.reviews)
        self.position.setText(f"{self._first + 1:,} to {last:,} of {found.total:,}" if last else "")
        self._key.setText(key_to_marks(about_aspect=bool(aspect)) if ids else "")
        self.previous.setEnabled(self._first > 0)
        self.next.setEnabled(last < found.total)
        if self._shown_first != self._first:
            self._shown_first = self._first
            self._scroller.verticalScrollBar().setValue(0)

    def _offer_aspects(self) -> None:
        named = ((aspect, aspect_label(aspect)) for aspect in self.state.contents.aspects)
        self.aspect.offer(sorted(named, key=lambda pair: pair[1]))

    def _label(self, chip: QPushButton, text: str) -> None:
        chip.setText(f"{literal(shortened(text, 60))}  ×")
        chip.setAccessibleName(f"Remove the filter {text}")
        chip.setVisible(bool(text))

    def _drop(self, name: str) -> None:
        self._extra.pop(name, None)
        if name == "topic":
            self._topic = None
        self.chips[name].hide()
        self.reload()

    def _turn(self, pages: int) -> None:
        self._first = max(0, self._first + pages * _PER_PAGE)
        self.reload()
