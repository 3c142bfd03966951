"""A place against its competitors, aspect by aspect and over time."""

from collections.abc import Callable
from functools import partial

from etl.competitor_sets import save_set
from gui.charts.timeline import TimeChart
from gui.pages.page import Page
from gui.queries.competitors import OVERALL, Contest, candidates, compare
from gui.queries.scope import Row, Scope, Selection
from gui.queries.timeline import Period
from gui.state import State
from gui.widgets.basics import Choice, button, columns, field
from gui.widgets.cards import Card, Notice
from gui.widgets.cells import RATING, Column, Difference, Number, Positive, Trend
from gui.widgets.dialog import confirm, unless_taken
from gui.widgets.exports import chart_card, offer_export
from gui.widgets.place_picker import PlacePicker, nearest_first
from gui.widgets.table import Table
from gui.wording import count_of
from gui.work.answering import Query, Reading

_RIVALS = "Competitors"
_ASPECTS = (
    Column("name", "Aspect"),
    Positive("own", "This place", 120, link=True),
    Positive("rivals", _RIVALS, 120, link=True),
    Difference(
        "gap", "Lead", 90, about="This place's share less that of its competitors together."
    ),
    Number("position", "Position", 76, "{0[0]} of {0[1]}".format),
)
_PLACES = (
    Column("name", "Place"),
    Column("city", "City", 140),
    Number("rank", "Rank", 64, about="Among all places of its kind, without the filters."),
    Number("reviews", "Reviews", 84, link=True),
    RATING,
    Positive("share", "Positive", 160),
    Trend("trend", "Trend", 110),
)


class ComparePage(Page):
    def __init__(self, state: State) -> None:
        super().__init__(state, "Compare")
        self._contest: Contest | None = None
        self._set_name: str | None = None
        self._lookup = self.another_loader()
        self.change_place = button("Change place", lambda: self._with_places(self._pick_place))
        self.sets = Choice("Set of competitors")
        self.sets.chosen.connect(lambda: self._use_set(self.sets.value))
        self.edit = button("Edit competitors", lambda: self._with_places(self._edit), "primary")
        self.delete = button("Delete set", self._delete)
        self.notes = Notice()
        self.aspects = Table("Aspects against competitors", _ASPECTS, "aspect", fit=True)
        self.aspects.selected.connect(self._draw)
        self.aspects.opened.connect(lambda row, key: self._open(key == "rivals", row["aspect"]))
        aspects_card = Card(
            "Aspect by aspect",
            self.aspects,
            None,
            hint="Choose an aspect to chart it, or a figure to read the guests' words",
        )
        offer_export(state, aspects_card, self.aspects)
        self.chart = TimeChart("The place and its competitors over time")
        self.chart.picked.connect(self._open_period)
        self.chart_card = chart_card(state, "Over time", self.chart)
        self.places = Table("The places compared", _PLACES, "place_id", fit=True, opens=True)
        self.places.opened.connect(state.open_place)
        places_card = Card("The places compared", self.places)
        offer_export(state, places_card, self.places)
        self.lay_out(
            self.notes,
            columns((aspects_card, 1), (self.chart_card, 1)),
            places_card,
            None,
            tools=(self.change_place, self.sets, self.delete, self.edit),
        )

    def enter(self, target: str | None) -> None:
        target = target or self.state.place_id or self.target
        if target != self.target:
            self._set_name = None
        super().enter(target)

    def reading(self) -> Reading:
        return Query(compare, self.state.scope, self.target, self._set_name)

    def present(self, contest: Contest) -> None:
        self._contest = contest
        self.state.place_id = contest.facts["place_id"]
        rivals = len(contest.rival_ids)
        self.title.setText(contest.facts["name"])
        which = f"in {contest.set_name}" if contest.set_name else "that Guestlens suggests"
        self.subtitle.setText(f"Against {count_of(rivals, 'competitor')} {which}")
        self.sets.offer([("", "Suggested"), *((name, name) for name in contest.sets)])
        self.sets.choose(contest.set_name or "")
        self.sets.setVisible(bool(contest.sets))
        self.delete.setVisible(contest.set_name is not None)
        if rivals:
            self.notes.say("")
        else:
            self.subtitle.setText("No competitors yet")
            self.notes.say(
                "There is no competitor to compare with. Add their reviews by a file or a link.",
                "Add reviews",
                lambda: self.state.go("collect"),
            )
        self.aspects.present(contest.aspects, "There are no reviews for these filters.")
        self.places.present(contest.places)
        if not self.aspects.current:
            self.aspects.select(OVERALL, quietly=True)
        self._draw()

    def _draw(self) -> None:
        assert self._contest
        row = self.aspects.current or {"aspect": OVERALL, "name": "Overall"}
        lines = self._contest.timelines.get(row["aspect"], {})
        named = {"This place": lines.get("own", []), _RIVALS: lines.get("rivals", [])}
        self.chart_card.title.setText(f"{row['name']} over time")
        self.chart.present(named, "There are no dated reviews to chart.", named=True)

    def _scope(self, rivals: bool) -> Scope:
        assert self._contest
        own = self._contest.facts
        if not rivals:
            return self.state.scope.at(own["name"], own["place_id"])
        return self.state.scope.at(self._contest.set_name or _RIVALS, *self._contest.rival_ids)

    def _open(self, rivals: bool, aspect: str) -> None:
        self.state.show_reviews(Selection(self._scope(rivals), aspect or None))

    def _open_period(self, picked: tuple[str, Period]) -> None:
        name, period = picked
        scope = self._scope(name == _RIVALS).during(period.start, period.end)
        aspect = self.aspects.current["aspect"] if self.aspects.current else None
        self.state.show_reviews(Selection(scope, aspect or None))

    def _use_set(self, name: str | None) -> None:
        self._set_name = name
        self.reload()

    def _with_places(self, action: Callable[[list[Row]], None]) -> None:
        self.read(self._lookup, Query(candidates), action)

    def _pick_place(self, places: list[Row]) -> None:
        picker = PlacePicker(self, "Which place do you want to compare?", places)
        picker.then(lambda: self.state.go("compare", picker.chosen.pop()))

    def _edit(self, places: list[Row]) -> None:
        if not (contest := self._contest):
            return
        own = contest.facts
        title = f"Competitors of {own['name']}"
        picker = PlacePicker(self, title, nearest_first(places, own), set(contest.rival_ids))
        name = field("Name of the set")
        usual = contest.set_name or title
        name.setText(usual)
        name.setToolTip("Another name saves another set.")
        picker.footer.insertWidget(0, name, 4)

        def save() -> None:
            chosen = name.text().strip() or usual
            store = partial(self._save, chosen, [own["place_id"], *picker.chosen])
            unless_taken(self, chosen, set(contest.sets) - {contest.set_name}, store)

        picker.then(save)

    def _delete(self) -> None:
        assert self._contest
        name = self._contest.set_name or ""
        text = f"The places in {name} and their reviews stay."
        confirm(self, "Delete this set?", text, "Delete", lambda: self._save(name, []))

    def _save(self, name: str, place_ids: list[str]) -> None:
        self._set_name = name
        self.state.run(partial(save_set, self.state.workspace, name, place_ids))
