"""What to fix first, and the changes worth a look."""

from gui.queries.place import Profile
from gui.queries.scope import Row, Scope, Selection
from gui.state import State
from gui.widgets.cards import Card
from gui.widgets.cells import Column, Difference, Gain, Number
from gui.widgets.exports import offer_export
from gui.widgets.table import Table

FIX_COLUMNS = (
    Column("name", "Aspect"),
    Number("complaints", "Complaints", 94, link=True),
    Gain("gain", "Rating to gain", 170),
    Column("range", "Likely range", 110),
)
CHANGE_COLUMNS = (
    Column("name", "Aspect", 112),
    Column("when", "When"),
    Number("shares", "Positive", 100, str),
    Difference("change", "Change", 86),
)
FIX_REMARK = "How much higher the rating out of 5 would be without these complaints"


class Advice:
    """Both cards come from all of a place's reviews, whatever the filters."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._scope = Scope()
        self.fixes = Table("What to fix first", FIX_COLUMNS, "aspect", fit=True, opens=True)
        self.fixes.opened.connect(self._open_fix)
        self.fixes_card = Card(
            "What to fix first",
            self.fixes,
            None,
            hint=FIX_REMARK,
            about="From a regression of ratings on complaints, over all the place's reviews and "
            "whatever the filters. It shows an association, not a proven cause.",
        )
        offer_export(state, self.fixes_card, self.fixes)
        self.changes = Table("Changes worth a look", CHANGE_COLUMNS, "id", fit=True, opens=True)
        self.changes.opened.connect(self._open_change)
        self.changes_card = Card(
            "Changes worth a look",
            self.changes,
            None,
            hint="Aspects that moved more than chance allows",
            about="By Fisher's exact test against the previous period and the same season last "
            "year, over all the place's reviews and whatever the filters.",
        )

    def present(self, place: Profile) -> None:
        self._scope = Scope().at(place.facts["name"], place.facts["place_id"])
        self.fixes.present(place.fixes, "Too few complaints on any one aspect to say.")
        self.changes.present(place.changes, "No aspect has moved more than chance allows.")

    def _open_fix(self, fix: Row) -> None:
        self._state.show_reviews(Selection(self._scope, fix["aspect"], "negative"))

    def _open_change(self, change: Row) -> None:
        scope = self._scope.during(change["period_start"], change["period_end"])
        polarity = "positive" if change["direction"] == "better" else "negative"
        self._state.show_reviews(Selection(scope, change["aspect"], polarity))
