"""Areas: satisfaction on a map, and over time."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from analysis.aspects.lexicon import aspect_label
from gui.charts.map import MapChart
from gui.charts.timeline import TimeChart
from gui.pages.page import Page
from gui.queries.areas import GROUPINGS, Survey, by_aspect, by_group, survey
from gui.queries.districts import store_districts
from gui.queries.places import class_name
from gui.queries.scope import Row, Scope, Selection
from gui.queries.timeline import Period, Series
from gui.state import State
from gui.widgets.basics import Choice, button, columns, icon_button, unpainted, with_menu
from gui.widgets.cards import Card
from gui.widgets.cells import RATING, Column, Number, Positive
from gui.widgets.exports import chart_card, offer_export, report_button
from gui.widgets.table import Table
from gui.wording import count_of, kind_name
from gui.work.answering import Query, Reading
from gui.work.loader import PAUSE, Steps

_COLUMNS = (
    Column("area", "Area"),
    Number("places", "Places", 64),
    Number("reviews", "Reviews", 78, link=True),
    RATING,
    Positive("share", "Positive", 120),
)
_UNDATED = "There are no dated reviews to chart."


class AreasPage(Page):
    def __init__(self, state: State) -> None:
        super().__init__(state, "Areas")
        self._survey: Survey | None = None
        self._wanted_grouping: str | None = None
        self._groups: dict[str, str] = {}
        self.details = self.another_loader()
        self.kind = Choice("Kind of place")
        self.grouping = Choice("Group places by")
        self.aspect = Choice("Aspect", "Overall")
        for choice in (self.kind, self.grouping, self.aspect):
            choice.chosen.connect(self.reload)
        self.districts = with_menu(
            button("Districts", icon="vector-polygon"),
            {
                "Load from a GeoJSON file…": self._load_districts,
                "Remove the districts": lambda: state.run(
                    lambda: store_districts(state.workspace, [])
                ),
            },
        )
        self.report = report_button(state, self._area_scope)

        self.map = MapChart()
        self.map.setMinimumHeight(380)
        self.map.picked.connect(self._pick)
        self.map_card = chart_card(state, "Map", self.map)
        self.all_areas = button("All areas", self._show_all, "link")
        for index, tool in enumerate(
            (
                icon_button("Zoom in", "plus", lambda: self.map.zoom(0.5)),
                icon_button("Zoom out", "minus", lambda: self.map.zoom(2)),
            )
        ):
            self.map_card.tools.insertWidget(index, tool)
        self.table = Table("Areas", _COLUMNS, "area")
        self.table.selected.connect(self._focus)
        self.table.opened.connect(self._open_area)
        self._table_card = table_card = Card("Areas", (self.table, 1))
        table_card.tools.addWidget(self.all_areas)
        offer_export(state, table_card, self.table)

        self.by_area = TimeChart("Positive share over time, by area")
        self.by_area.picked.connect(self._open_area_period)
        self.split = Choice("Lines", options=(("class", "By class"), ("aspect", "By aspect")))
        self.split.chosen.connect(self._focus)
        self.within = TimeChart("Positive share over time, within the area")
        self.within.picked.connect(self._open_split_period)
        self.within_card = chart_card(state, "Over time", self.within)
        self.within_card.tools.insertWidget(0, self.split)
        self.lay_out(
            (columns((self.map_card, 11), (table_card, 9)), 3),
            (
                columns(
                    (chart_card(state, "Largest areas over time", self.by_area), 1),
                    (self.within_card, 1),
                ),
                2,
            ),
            tools=(self.kind, self.grouping, self.aspect, self.districts, self.report),
        )

    def reading(self) -> Reading:
        held = self.state.contents
        self.kind.offer((kind, kind_name(kind)) for kind in held.kinds)
        self.kind.setVisible(len(held.kinds) > 1)
        self.aspect.offer((aspect, aspect_label(aspect)) for aspect in held.aspects)
        scope, aspect = replace(self.state.scope, kind=self.kind.value), self.aspect.value
        grouping = self._wanted_grouping or self.grouping.value
        return Query(survey, scope, grouping, aspect)

    def present(self, found: Survey) -> Steps:
        self._survey = found
        if self._wanted_grouping == "district" and found.districts:
            self._wanted_grouping = None
        self.grouping.offer((key, f"By {GROUPINGS[key].lower()}") for key in found.groupings)
        self.grouping.choose(found.grouping)
        about = (
            f"opinions on {aspect_label(self.aspect.value).lower()}"
            if self.aspect.value
            else "reviews"
        )
        self.subtitle.setText(
            f"The share of positive {about} at {count_of(len(found.places), 'place')}"
        )
        self.table.present(found.areas, "There are no places for these filters.")
        located = bool(found.districts) or any(area["latitude"] is not None for area in found.areas)
        self.map_card.setVisible(located)
        is_alone = len(found.places) == 1 and not located
        self.excuse(
            "No areas yet" if is_alone else "",
            "This page maps places, and sums them up by city, region or district. "
            "It needs several places, or one with coordinates.",
        )
        self._table_card.explain(
            "Choose an area to see its places"
            if located
            else "There is no map, as none of these places has coordinates"
        )
        yield
        self.by_area.present(found.over_time, _UNDATED, named=True)
        yield
        self._focus()

    def _places(self) -> list[Row]:
        """The places of the chosen area, or all."""
        area = self.table.current
        places = self._survey.places if self._survey else []
        return [place for place in places if not area or place["area"] == area["area"]]

    def _area_scope(self) -> Scope:
        scope = replace(self.state.scope, kind=self.kind.value)
        if area := self.table.current:
            return scope.at(area["area"], *area["place_ids"])
        return replace(scope, label=f"All {kind_name(self.kind.value or 'place').lower()}")

    def _focus(self) -> None:
        if not (found := self._survey):
            return
        area, places = self.table.current, self._places()
        mapped = [each for each in found.areas if each["latitude"] is not None]
        by_name = {each["area"]: each for each in found.areas}
        if area or (len(mapped) < 2 and not found.districts):
            self.map.present(places, [(district, None) for district in found.districts])
        elif found.districts:
            self.map.present([], [(each, by_name.get(each.name)) for each in found.districts])
        else:
            self.map.present(mapped, [])
        unmapped = sum(place["latitude"] is None for place in places)
        self.map_card.title.setText(area["area"] if area else "Map")
        self.map_card.explain(
            f"Leaves out {count_of(unmapped, 'place')} without coordinates"
            if 0 < unmapped < len(places)
            else ""
        )
        self.all_areas.setVisible(area is not None)
        self.within_card.title.setText(f"{area['area'] if area else 'All areas'} over time")
        self._read_split(places)

    def _read_split(self, places: list[Row]) -> None:
        scope, aspect = self._area_scope(), self.aspect.value
        key = "stars" if any(place["stars"] for place in places) else "price_band"
        write = class_name if key == "stars" else str
        self._groups = groups = {p["place_id"]: str(write(p[key])) for p in places if p[key]}
        by_class = [("class", "By class" if key == "stars" else "By price")] if groups else []
        self.split.offer([*by_class, ("aspect", "By aspect")])
        read = Query(by_aspect, scope)
        if self.split.value == "class":
            read = Query(by_group, scope, aspect, groups)
        self.read(self.details, read, self._present_split)

    def _present_split(self, lines: Series) -> Steps:
        yield PAUSE
        with unpainted(self):
            self.within.present(lines, _UNDATED, named=True)
            yield PAUSE

    def _show_all(self) -> None:
        self.table.clearSelection()
        self._focus()

    def _pick(self, row: Row) -> None:
        if "place_id" in row:
            self.state.go("place", row["place_id"])
        else:
            self.table.select(row["area"])

    def _open_area(self, area: Row, _key: str = "") -> None:
        scope = self.state.scope.at(area["area"], *area["place_ids"])
        self.state.show_reviews(Selection(scope, self.aspect.value))

    def _open_area_period(self, picked: tuple[str, Period]) -> None:
        name, period = picked
        area = next(each for each in self.table.rows if each["area"] == name)
        scope = self.state.scope.at(name, *area["place_ids"]).during(period.start, period.end)
        self.state.show_reviews(Selection(scope, self.aspect.value))

    def _open_split_period(self, picked: tuple[str, Period]) -> None:
        name, period = picked
        scope, aspect = self._area_scope().during(period.start, period.end), self.aspect.value
        if self.split.value == "class":
            members = (place_id for place_id, group in self._groups.items() if group == name)
            scope = scope.at(f"{scope.label}, {name}", *members)
        else:
            aspect = next(
                each for each in self.state.contents.aspects if aspect_label(each) == name
            )
        self.state.show_reviews(Selection(scope, aspect))

    def _load_districts(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self, "Districts", "", "GeoJSON (*.geojson *.json)")
        if path:
            job = self.state.start("Districts", "load_districts", Path(path))
            job.succeeded.connect(self._show_districts)

    def _show_districts(self) -> None:
        self._wanted_grouping = "district"
        self.reload()
