"""A dialog to find one place, or to tick several."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gui.queries.scope import Row
from gui.queries.search import matches
from gui.widgets.basics import field, label
from gui.widgets.cells import Column, Number, Tick
from gui.widgets.dialog import Dialog
from gui.widgets.table import Table
from gui.wording import capitalised, count_of

_COLUMNS = (
    Column("name", "Name"),
    Column("city", "City", 130),
    Column("kind", "Kind", 100, capitalised),
    Number("reviews", "Reviews", 80),
)


def nearest_first(places: list[Row], own: Row) -> list[Row]:
    """The other places, beginning with those of the same kind and city."""
    others = (each for each in places if each["place_id"] != own["place_id"])
    return sorted(others, key=lambda it: (it["kind"] != own["kind"], it["city"] != own["city"]))


class PlacePicker(Dialog):
    """With `ticked`, several places can be chosen. Without, the first click chooses one."""

    def __init__(
        self, parent: QWidget, title: str, places: list[Row], ticked: set[str] | None = None
    ) -> None:
        several = ticked is not None
        super().__init__(parent, title, "Save" if several else "")
        self.chosen = set(ticked or ())
        self._several = several
        self._places = sorted(places, key=lambda place: place["place_id"] not in self.chosen)
        self.search = field("Search places", "Search by name or city", "magnify")
        self.search.textChanged.connect(self._sift)
        columns = (Tick("ticked", "", 36), *_COLUMNS) if several else _COLUMNS
        self.table = Table("Places", columns, "place_id", opens=True)
        self.table.opened.connect(self._choose)
        self.tally = label(role="muted")
        self.footer.insertWidget(0, self.tally)
        self.add(self.search, (self.table, 1))
        self.resize(680, 520)
        self.search.setFocus(Qt.FocusReason.OtherFocusReason)
        self._sift()

    def _sift(self) -> None:
        shown = [
            place | {"ticked": place["place_id"] in self.chosen}
            for place in self._places
            if matches(self.search.text(), f"{place['name']} {place['city'] or ''}")
        ]
        self.table.present(shown, "No place matches.")
        self.tally.setText(f"{count_of(len(self.chosen), 'place')} ticked" if self._several else "")

    def _choose(self, place: Row) -> None:
        self.chosen ^= {place["place_id"]}
        if self._several:
            self._sift()
        else:
            self.accept()
