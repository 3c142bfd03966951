"""One hotel or restaurant."""

from PySide6.QtWidgets import QBoxLayout

from gui.navigation import listing_of
from gui.pages.page import Page
from gui.queries.competitors import candidates
from gui.queries.headline import rank_figure
from gui.queries.place import Profile, Voices, profile, unanswered_complaints, voices
from gui.queries.places import describe
from gui.queries.scope import Row, Scope, Selection
from gui.queries.shares import ENOUGH
from gui.state import State
from gui.widgets.advice import Advice
from gui.widgets.basics import button, column, columns, holding, icon_button, label, row, with_menu
from gui.widgets.cards import Card, Notice, Tile
from gui.widgets.dialog import confirm
from gui.widgets.exports import report_button
from gui.widgets.place_picker import PlacePicker, nearest_first
from gui.widgets.review_list import ReviewList, ReviewView
from gui.widgets.summary_view import SummaryView
from gui.wording import count_of
from gui.work.answering import Query, Reading
from gui.work.loader import Steps


def _caveat(reviews: int) -> str:
    if not reviews:
        return "This place has no reviews for these filters."
    few = f"With {count_of(reviews, 'review')}, there are too few to say much."
    return few if reviews < ENOUGH else ""


class PlacePage(Page):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._scope, self._kind = Scope(), ""
        self._lookup, self._voices = self.another_loader(), self.another_loader()
        self.notes = Notice()
        self.remarks = label(role="muted", wrap=True)
        self.view = view = SummaryView(state)
        self.advice = Advice(state)
        self.rank = Tile(lambda: state.go("ranking", (self._kind, self.target)))
        self.useful, self.to_answer = (
            ReviewList(lambda: ReviewView(state, 260, with_place=False)) for _ in range(2)
        )
        self.all_reviews = button(
            "All reviews", lambda: state.show_reviews(Selection(self._scope)), "link"
        )
        self.all_to_answer = button(
            "See all", lambda: state.show_reviews(unanswered_complaints(self._scope)), "link"
        )
        self.compare = button("Compare", lambda: state.go("compare", self.target))
        self.report = report_button(state, lambda: self._scope)
        actions = {
            "Merge with another place…": self._merge,
            "Split into its sources": self._split,
            "Delete this place…": self._delete,
        }
        self.more = with_menu(icon_button("More", "dots-vertical"), actions)
        useful_card = Card("Most useful reviews", (self.useful, 1))
        useful_card.tools.addWidget(self.all_reviews)
        answer_card = Card("Newest negative reviews without a reply", (self.to_answer, 1))
        answer_card.tools.addWidget(self.all_to_answer)
        beside_aspects = column((view.aspect_card, 1), view.quotes_card, gap=12)
        self._groups = columns((self.advice.changes_card, 1), (view.travellers_card, 1))
        self.lay_out(
            self.notes,
            row(view.positive, view.rating, view.reviews, self.rank, view.answered, gap=12),
            columns((view.chart_card, 1), (self.advice.fixes_card, 1)),
            columns((view.strengths_card, 1), (view.weaknesses_card, 1)),
            columns((view.aspects_card, 1), (holding(beside_aspects), 1)),
            columns((view.scores_card, 1), (holding(self._groups), 1)),
            columns((useful_card, 1), (answer_card, 1)),
            self.remarks,
            None,
            tools=(self.compare, self.report, self.more),
        )

    def reading(self) -> Reading:
        return Query(profile, self.state.scope, self.target)

    def present(self, place: Profile) -> Steps:
        facts, summary = place.facts, place.summary
        self._scope, self._kind = summary.scope, facts["kind"]
        self.section = listing_of(self._kind)
        self.remarks.setText("\n".join(self.state.contents.caveats))
        self.state.place_id = facts["place_id"]
        self.more.menu().actions()[1].setVisible(len(facts["sources"]) > 1)
        self.title.setText(facts["name"])
        self.subtitle.setText(describe(facts))
        self.notes.say(_caveat(summary.reviews))
        yield from self.view.present(summary)
        self.advice.present(place)
        self.rank.present(rank_figure(facts, summary.scope))
        self.read(self._voices, Query(voices, summary.scope, self.target), self._present_voices)

    def _present_voices(self, place: Voices) -> Steps:
        self.view.quote(place.quotes)
        self.advice.quote(place.quotes)
        self.view.scores.present(place.scores)
        self.view.scores_card.setVisible(bool(place.scores))
        ways = QBoxLayout.Direction
        self._groups.setDirection(ways.TopToBottom if place.scores else ways.LeftToRight)
        yield
        self.useful.present(place.useful, "There are no reviews to show.")
        self.to_answer.present(place.to_answer.reviews, "No negative review waits for a reply.")
        self.all_to_answer.setText(f"See all {place.to_answer.total:,}")
        self.all_to_answer.setVisible(place.to_answer.total > len(place.to_answer.reviews))

    def _merge(self) -> None:
        def ask(other: Row) -> None:
            text = f"The reviews of {other['name']} will count as those of {self._scope.label}."
            task = ("Merging", "etl.merging:merge_places", self.target, other["place_id"])
            confirm(self, "Merge them?", text, "Merge", lambda: self.state.change(*task))

        def pick(places: list[Row]) -> None:
            by_id = {place["place_id"]: place for place in places}
            others = nearest_first(places, by_id[self.target])
            picker = PlacePicker(self, f"Which place is the same as {self._scope.label}?", others)
            picker.then(lambda: ask(by_id[picker.chosen.pop()]))

        self.read(self._lookup, Query(candidates), pick)

    def _split(self) -> None:
        self.state.change("Splitting", "etl.merging:split_place", self.target)

    def _delete(self) -> None:
        def delete() -> None:
            self.state.change("Deleting", "etl.removal:delete_place", self.target)
            self.state.go(self.section)

        text = "Its reviews are erased from this workspace for good. Backups keep their copies."
        confirm(self, f"Delete {self._scope.label}?", text, "Delete", delete)
