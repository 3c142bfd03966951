"""What to fix first, and the changes worth a look."""

from gui.queries.advice import Fixes
from gui.queries.place import Profile
from gui.queries.scope import Row, Scope, Selection
from gui.state import State
from gui.widgets.cards import Card
from gui.widgets.cells import Column, Difference, Gain, Number
from gui.widgets.exports import offer_export
from gui.widgets.table import Table

_COSTS = (
    Column("name", "Aspect"),
    Number("complaints", "Complaints", 94, link=True),
    Gain("gain", "Rating to gain", 170),
    Column("range", "Likely range", 110),
)
_COMPLAINTS = (
    Column("name", "Aspect", 116),
    Number("complaints", "Complaints", 90, link=True),
    Column("quote", "In a guest's words", write="“{}”".format),
)
CHANGE_COLUMNS = (
    Column("name", "Aspect", 112),
    Column("when", "When"),
    Number("shares", "Positive", 100, str),
    Difference("change", "Change", 86),
)


def fix_columns(fixes: Fixes) -> tuple[Column, ...]:
    return _COSTS if fixes.costed else _COMPLAINTS


class Advice:
    def __init__(self, state: State) -> None:
        self._state = state
        self._scope = Scope()
        self._fixes: Fixes | None = None
        self._quotes: list[Row] = []
        self.fixes = Table("What to fix first", _COSTS, "aspect", fit=True, opens=True)
        self.fixes.opened.connect(self._open_fix)
        self.fixes_card = Card(
            "What to fix first",
            self.fixes,
            None,
            about="What a complaint costs comes from a regression of ratings on complaints, "
            "over all the place's reviews. How often it is made follows the filters. It shows an "
            "association, not a proven cause.",
        )
        offer_export(state, self.fixes_card, self.fixes)
        self.changes = Table("Changes worth a look", CHANGE_COLUMNS, "id", fit=True, opens=True)
        self.changes.opened.connect(self._open_change)
        self.changes_card = Card(
            "Changes worth a look",
            self.changes,
            None,
            about="By Fisher's exact test against the previous period and the same season last "
            "year.",
        )

    def present(self, place: Profile) -> None:
        if self._scope != place.summary.scope:
            self._quotes = []
        self._scope, self._fixes = place.summary.scope, place.fixes
        self.fixes.set_columns(fix_columns(place.fixes))
        self.fixes_card.explain(place.fixes.remark if place.fixes.rows else "")
        self.quote(self._quotes)
        self.changes.present(place.changes, "No aspect has moved more than chance allows.")
        scope = self._scope
        self.changes_card.explain(
            "Among all its guests: of the filters, only the dates apply here"
            if scope.source or scope.language or scope.traveller
            else "Aspects that moved more than chance allows"
        )

    def quote(self, quotes: list[Row]) -> None:
        self._quotes = quotes
        if self._fixes:
            self.fixes.present(self._fixes.quoting(quotes), "No complaint was found here.")

    def _open_fix(self, fix: Row) -> None:
        self._state.show_reviews(Selection(self._scope, fix["aspect"], "negative"))

    def _open_change(self, change: Row) -> None:
        scope = Scope(change["period_start"], change["period_end"])
        scope = scope.at(self._scope.label, *self._scope.place_ids or ())
        polarity = "positive" if change["direction"] == "better" else "negative"
        self._state.show_reviews(Selection(scope, change["aspect"], polarity))
