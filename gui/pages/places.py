"""The list of hotels, of restaurants, or of the other kinds of place."""

from dataclasses import replace

from gui.navigation import listing_of
from gui.pages.page import Page
from gui.queries.places import class_name, list_places
from gui.queries.scope import Row
from gui.queries.search import matches
from gui.state import State
from gui.widgets.basics import Choice, Line, field, row
from gui.widgets.cards import Card
from gui.widgets.cells import RATING, Column, Number, Positive, Trend
from gui.widgets.exports import offer_export
from gui.widgets.table import Table
from gui.wording import count_of, kind_name, source_name
from gui.work.answering import Query, Reading

_COLUMNS = (
    Number("rank", "Rank", 64, about="Among all places of its kind, given enough recent reviews."),
    Column("name", "Name"),
    Column("city", "City", 130),
    Column("stars", "Class", 72, lambda stars: class_name(stars) or ""),
    Column("cuisines", "Cuisine", 140, ", ".join),
    Column("price_band", "Price", 80),
    Column("source", "Source", 104, source_name),
    Number("reviews", "Reviews", 84, link=True),
    RATING,
    Positive("share", "Positive", 140),
    Trend("trend", "Trend", 96),
)
_FACETS = {
    "city": ("City", "All cities"),
    "stars": ("Class", "All classes"),
    "price_band": ("Price", "All prices"),
    "cuisines": ("Cuisine", "All cuisines"),
}


def _values(place: Row, key: str) -> list:
    value = place[key]
    return value if isinstance(value, list) else [value] if value else []


class PlacesPage(Page):
    """With no `kind`, the page offers those that have no page of their own."""

    def __init__(self, state: State, title: str, kind: str | None) -> None:
        super().__init__(state, title)
        self._kind = kind
        self._places: list[Row] = []
        self.kind = Choice("Kind of place")
        self.kind.setVisible(False)
        self.kind.chosen.connect(self.reload)
        self.search = field("Search places", "Search by name or city", "magnify")
        self.search.textChanged.connect(self._sift)
        self.search.returnPressed.connect(self._open_first)
        self.facets = {key: Choice(*names) for key, names in _FACETS.items()}
        for facet in self.facets.values():
            facet.chosen.connect(self._sift)
        self.notes = Line(role="muted")
        self.table = Table(title, _COLUMNS, "place_id", opens=True)
        self.table.opened.connect(state.open_place)
        controls = row((self.search, 1), self.kind, *self.facets.values())
        card = Card("", controls, (self.table, 1))
        controls.addLayout(card.tools)
        offer_export(state, card, self.table)
        self.lay_out((card, 1), self.notes)

    def reading(self) -> Reading:
        if not self._kind:
            kinds = [kind for kind in self.state.contents.kinds if listing_of(kind) == "other"]
            self.kind.offer((kind, kind_name(kind)) for kind in kinds)
            self.kind.setVisible(len(kinds) > 1)
        scope = replace(self.state.scope, kind=self._kind or self.kind.value)
        return Query(list_places, scope, trends=True)

    def present(self, places: list[Row]) -> None:
        self._places = places
        self.notes.setText(" ".join(self.state.contents.caveats))
        self.notes.setVisible(bool(self.state.contents.caveats))
        held = {
            key: sorted({value for place in places for value in _values(place, key)})
            for key in (*_FACETS, "source")
        }
        for key, facet in self.facets.items():
            write = class_name if key == "stars" else str
            facet.offer((value, write(value) or "") for value in held[key])
            facet.setVisible(len(held[key]) > 1)
        for index, column in enumerate(_COLUMNS):
            if column.key in held:
                self.table.setColumnHidden(index, len(held[column.key]) <= (column.key == "source"))
        self._sift()

    def _sift(self) -> None:
        places = self._places
        for key, facet in self.facets.items():
            if (value := facet.value) is not None:
                places = [place for place in places if value in _values(place, key)]
        if words := self.search.text():
            places = [
                each for each in places if matches(words, f"{each['name']} {each['city'] or ''}")
            ]
        self.table.present(places, "No place matches. Try fewer words or filters.")
        of_all = f"{len(places):,} of " if len(places) < len(self._places) else ""
        reviews = count_of(sum(place["reviews"] for place in places), "review")
        ranks = ". The ranks are without the filters" if self.state.scope.filtered else ""
        counted = f"{of_all}{count_of(len(self._places), 'place')}"
        self.subtitle.setText(f"{counted}, with {reviews}{ranks}")

    def _open_first(self) -> None:
        if self.table.rows:
            self.state.open_place(self.table.rows[0], "name")
