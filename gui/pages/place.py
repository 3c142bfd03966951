"""One hotel or restaurant."""

from gui.navigation import listing_of
from gui.pages.page import Page, Reading
from gui.queries.place import Profile, profile, unanswered_complaints
from gui.queries.places import describe
from gui.queries.scope import Scope, Selection
from gui.queries.shares import ENOUGH
from gui.state import State
from gui.widgets.basics import button, columns, row
from gui.widgets.cards import Card, Notice, Tile
from gui.widgets.review_list import ReviewList, ReviewView
from gui.widgets.summary_view import SummaryView
from gui.wording import count_of


class PlacePage(Page):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._scope, self._kind = Scope(), ""
        self.notes = Notice()
        self.view = view = SummaryView(state)
        self.rank = Tile("Rank", lambda: state.go(listing_of(self._kind)))
        self.useful, self.to_answer = (
            ReviewList(lambda: ReviewView(state, 260, with_place=False)) for _ in range(2)
        )
        self.all_reviews = button(
            "All reviews", lambda: state.show_reviews(Selection(self._scope)), "link"
        )
        self.all_to_answer = button(
            "See all", lambda: state.show_reviews(unanswered_complaints(self._scope)), "link"
        )
        useful_card = Card("Most useful reviews", (self.useful, 1))
        useful_card.tools.addWidget(self.all_reviews)
        answer_card = Card("Newest negative reviews without a reply", (self.to_answer, 1))
        answer_card.tools.addWidget(self.all_to_answer)
        self.lay_out(
            self.notes,
            row(view.positive, view.rating, view.reviews, self.rank, view.answered, gap=12),
            columns((view.chart_card, 3), (view.extremes_card, 2)),
            columns((view.aspects_card, 1), (view.aspect_card, 1)),
            view.travellers_card,
            columns((useful_card, 1), (answer_card, 1)),
            None,
        )

    def reading(self) -> Reading:
        scope, place_id = self.state.scope, self.target
        return lambda connection: profile(connection, scope, place_id)

    def present(self, place: Profile) -> None:
        facts, summary = place.facts, place.summary
        self._scope, self._kind = summary.scope, facts["kind"]
        self.title.setText(facts["name"])
        self.subtitle.setText(describe(facts))
        self.notes.say(" ".join(self._caveats(place)))
        self.view.present(summary)
        if facts["rank"]:
            self.rank.present(
                f"{facts['rank']:,}", f"of {count_of(facts['ranked'], facts['kind'])}"
            )
        else:
            self.rank.present(None, "not ranked")
        self.useful.present(place.useful, "There are no reviews to show.")
        self.to_answer.present(place.to_answer.reviews, "No negative review waits for a reply.")
        self.all_to_answer.setText(f"See all {place.to_answer.total:,}")
        self.all_to_answer.setVisible(place.to_answer.total > len(place.to_answer.reviews))

    def _caveats(self, place: Profile) -> list[str]:
        caveats, summary = [], place.summary
        if not summary.reviews:
            caveats.append("This place has no reviews for these filters.")
        elif summary.reviews < ENOUGH:
            caveats.append(
                f"With {count_of(summary.reviews, 'review')}, there are too few to say much."
            )
        return [*caveats, *self.state.contents.notes]
