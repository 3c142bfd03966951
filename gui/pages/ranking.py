"""The ranking, reordered live, and why each place stands where it does."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QTabWidget

from gui.charts.heat_map import HeatMap
from gui.pages.page import Page
from gui.queries.scope import Row, Scope, Selection
from gui.queries.standings import BASES, Rivals, Standings, standings
from gui.state import State
from gui.widgets.basics import Choice, Line, button, column, columns, holding, label, row
from gui.widgets.cards import Card
from gui.widgets.cells import Column, Effect, Number
from gui.widgets.exports import offer_export
from gui.widgets.table import Table
from gui.widgets.weights import Weights
from gui.wording import TOO_FEW, count_of, kind_name
from gui.work.answering import Reading


def _likely(bounds: tuple[int, int, bool]) -> str:
    best, worst, has_enough = bounds
    return TOO_FEW if not has_enough else f"{best:,}" if best == worst else f"{best:,} to {worst:,}"


_COLUMNS = (
    Number("rank", "Rank", 56),
    Column("name", "Name"),
    Number("range", "Likely rank", 108, _likely, about="The rank's 90% interval."),
    Number(
        "score", "Score", 62, "{:+z.2f}".format, about="About how many stars above the average."
    ),
    Number("star_rank", "By stars", 70, about="Its rank by mean rating alone."),
    Number("reviews", "Reviews", 70, link=True),
)
_REASONS = (
    Column("label", "Topic"),
    Column("standing", "Than its rivals", 126),
    Effect("effect", "Effect", 112),
)
_FACETS = {"city": "All cities", "price_band": "All prices", "cuisine": "All cuisines"}


class RankingPage(Page):
    """Its target is a place to point out, as its kind and id."""

    unfiltered = "The ranking rests on all the reviews, so the filters do not apply here."

    def __init__(self, state: State) -> None:
        super().__init__(state, "Ranking")
        self._chosen: Row | None = None
        self._wanted: str | None = None
        self.kind, self.basis = Choice("Kind of place"), Choice("What the ranking uses")
        self.basis.offer(list(BASES.items())[:2])
        self.facets = {key: Choice(anything, anything) for key, anything in _FACETS.items()}
        self.sets = Choice("Set of competitors", "No saved set")
        self.kind.chosen.connect(self._widen)
        for choice in (self.kind, self.basis):
            choice.chosen.connect(self.reload)
        for choice in (*self.facets.values(), self.sets):
            choice.setMaximumWidth(150)
            choice.chosen.connect(self.reload)

        self.balance = QSlider(Qt.Orientation.Horizontal)
        self.balance.setRange(0, 20)
        self.balance.setValue(10)
        self.balance.setPageStep(2)
        self.balance.setAccessibleName("Balance of praise and complaints")
        self.balance.setToolTip("λ of the fuzzy ranking: the weight of complaints against praise.")
        self.balance.valueChanged.connect(self._order)
        self._balance_text = label(role="strong")
        self._balance_text.setMinimumWidth(15 * self.fontMetrics().height())
        self.explanation = label(role="muted", wrap=True)
        ends = (
            label("Reward praise", "muted"),
            (self.balance, 1),
            label("Punish complaints", "muted"),
        )
        controls = Card("", row(self._balance_text, *ends, gap=12), self.explanation)

        self.table = Table("Ranking", _COLUMNS, "place_id")
        self.table.selected.connect(self._choose)
        self.table.opened.connect(partial(state.open_place, filtered=False))
        self.heat_map = HeatMap()
        self.heat_map.picked.connect(lambda picked: self._open_topic(*picked))
        self.views = QTabWidget()
        for view, name in ((self.table, "List"), (self.heat_map, "Heat map")):
            self.views.addTab(self._exportable(view), name)

        self.views.currentChanged.connect(self._order)

        self.why = Line(role="strong")
        self.reasons = Table("Why it stands there", _REASONS, "topic_id", opens=True)
        self.reasons.opened.connect(lambda topic: self._open_topic(self._chosen, topic))
        hint = label(
            "The effects add up to its score. Click a topic to read the reviews.",
            "muted",
            wrap=True,
        )
        self.open = button("Open", lambda: state.open_place(self._chosen or {}, "name"), "link")
        self.weights = Weights()
        self.weights.changed.connect(self._order)
        self.sides = QTabWidget()
        why = column(row((self.why, 1), self.open), hint, (self.reasons, 1), gap=2, margin=4)
        self.sides.addTab(holding(why), "Why this rank")
        self.sides.addTab(self.weights, "What matters to you")
        self.lay_out(
            controls,
            (columns((Card("", (self.views, 1)), 11), (Card("", (self.sides, 1)), 9)), 1),
            tools=(self.kind, *self.facets.values(), self.sets, self.basis),
        )

    def _exportable(self, view: Table | HeatMap) -> Card:
        card = Card("", (view, 1))
        card.setObjectName("paper")
        card.body.setContentsMargins(0, 4, 0, 0)
        legend = view.legend if isinstance(view, HeatMap) else label()
        card.add(row((legend, 1), card.tools))
        offer_export(self.state, card, view)
        return card

    def enter(self, target: tuple[str, str] | None) -> None:
        super().enter(target)
        self.kind.offer((kind, kind_name(kind)) for kind in self.state.contents.kinds)
        if target:
            kind, self._wanted = target
            self.kind.choose(kind)
            self._widen()
            self.stale = True

    def reading(self) -> Reading:
        self.kind.offer((kind, kind_name(kind)) for kind in self.state.contents.kinds)
        self.kind.setVisible(self.kind.count() > 1)
        facets = {key: facet.value for key, facet in self.facets.items()}
        return partial(
            standings,
            rivals=Rivals(self.kind.value, self.basis.value, set_name=self.sets.value, **facets),
            lam=self._show_balance(),
            weights=dict(self.weights.values),
            place_id=self._wanted or (self.table.current or {}).get("place_id"),
        )

    def _show_balance(self) -> float:
        lam = self.balance.value() / self.balance.maximum()
        self._balance_text.setText(f"Praise {1 - lam:.0%}, complaints {lam:.0%}")
        return lam

    def _widen(self) -> None:
        for choice in (*self.facets.values(), self.sets):
            choice.choose(None)

    def _choose(self) -> None:
        self._wanted = None
        self._order()

    def _order(self) -> None:
        """While a slider moves, each order that is ready is shown, and the latest comes last."""
        self.reload(outdates=False)

    def present(self, found: Standings) -> None:
        choices = found.choices
        self.explanation.setText(found.explanation)
        self.basis.offer(list(BASES.items())[: 3 if choices.has_paper else 2])
        for key, facet in self.facets.items():
            facet.offer((value, value) for value in choices.facets.get(key, []))
            facet.setVisible(facet.count() > 2)
        self.sets.offer((name, name) for name in choices.sets)
        self.sets.setVisible(bool(choices.sets))
        self.weights.offer(choices.topics)
        counted = count_of(len(found.places), self.kind.value or "place")
        self.subtitle.setText(f"{counted}, best first" if found.places else "")
        narrowed = any(choice.value for choice in (*self.facets.values(), self.sets))
        notes = " ".join(self.state.contents.notes("ranking"))
        self.excuse(
            "" if found.places or narrowed else "Nothing to rank yet",
            f"A ranking needs two or more analysed places of a kind. Add your competitors' "
            f"reviews to see where you stand, and why. {notes}",
        )
        self.table.present(found.places, "Fewer than two places match. Widen the choices above.")
        if self.views.currentIndex():
            self.heat_map.present(found.heat_places, found.heat_topics, found.heat)
        self._chosen = found.chosen
        self.reasons.present(found.reasons)
        self.open.setVisible(found.chosen is not None)
        self.why.setText(
            f"{found.chosen['rank']:,}. {found.chosen['name']}" if found.chosen else ""
        )
        if found.chosen and self._wanted == found.chosen["place_id"]:
            self._wanted = None
            self.table.select(found.chosen["place_id"], quietly=True)
            self.table.scrollTo(self.table.currentIndex(), Table.ScrollHint.PositionAtCenter)

    def _open_topic(self, place: Row | None, topic: Row) -> None:
        assert place
        scope = Scope().at(place["name"], place["place_id"])
        if topic["terms"] and self.basis.value != "paper":
            self.state.show_reviews(Selection(scope, topic=(topic["topic_id"], topic["label"])))
        else:
            self.state.show_reviews(Selection(scope, polarity=topic["side"]))
