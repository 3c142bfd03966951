"""The pages there are, and the sidebar that leads to them."""

import pkgutil
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFrame, QPushButton

from gui import theme
from gui.pages.page import Page
from gui.queries.places import Contents
from gui.state import State
from gui.widgets.basics import button, column, label, row

_ON_SIDEBAR = "#b9c6d6"


@dataclass(frozen=True)
class Destination:
    """`page` names a class in `gui.pages`, which is imported when it is first opened."""

    page: str
    title: str = ""
    icon: str = ""
    arguments: tuple[str | None, ...] = ()

    def build(self, state: State) -> Page:
        return pkgutil.resolve_name(f"gui.pages.{self.page}")(state, *self.arguments)


def _listing(title: str, icon: str, kind: str | None) -> Destination:
    return Destination("places:PlacesPage", title, icon, (title, kind))


DESTINATIONS = {
    "start": Destination("start:StartPage", "Start", "home-outline"),
    "hotel": _listing("Hotels", "bed-outline", "hotel"),
    "restaurant": _listing("Restaurants", "silverware-fork-knife", "restaurant"),
    "other": _listing("Other places", "bank-outline", None),
    "place": Destination("place:PlacePage"),
    "compare": Destination("compare:ComparePage", "Compare", "scale-balance"),
    "areas": Destination("areas:AreasPage", "Areas", "map-outline"),
    "ranking": Destination("ranking:RankingPage", "Ranking", "podium"),
    "topics": Destination("topics:TopicsPage", "Topics", "tag-multiple-outline"),
    "reviews": Destination("reviews:ReviewsPage", "Reviews", "comment-text-outline"),
    "collect": Destination("collect:CollectPage", "Collect", "tray-plus"),
    "sql": Destination("sql:SqlPage", "SQL", "database-search-outline"),
    "models": Destination("models.page:ModelsPage", "Models", "tune-variant"),
}
_WITHOUT_REVIEWS = ("start", "collect", "sql", "models")


def listing_of(kind: str) -> str:
    return kind if kind in ("hotel", "restaurant") else "other"


def first_page(held: Contents) -> tuple[str, str | None]:
    """Where to begin: at the only place there is, or at the longest list."""
    if held.only_place:
        return "place", held.only_place
    return (listing_of(next(iter(held.kinds))) if held.kinds else "start"), None


def sidebar_button(text: str, icon: str) -> QPushButton:
    result = button(f"  {text}")
    result.setIcon(theme.icon(icon, _ON_SIDEBAR))
    result.setIconSize(QSize(18, 18))
    result.setAccessibleName(text)
    return result


class Sidebar(QFrame):
    def __init__(self, state: State, *footer: QPushButton) -> None:
        super().__init__()
        self.setObjectName("navigation")
        self._state = state
        self.buttons = {}
        for key, destination in DESTINATIONS.items():
            if destination.title:
                self.buttons[key] = entry = sidebar_button(destination.title, destination.icon)
                entry.setCheckable(True)
                entry.clicked.connect(partial(self._go, key))
        logo = label()
        logo.setPixmap(theme.icon("message-star", "#56b4e9").pixmap(24, 24))
        brand = row(logo, label("Guestlens", "brand"), None, margin=8)
        self.setLayout(column(brand, *self.buttons.values(), None, *footer, gap=2, margin=10))
        self.setFixedWidth(11 * self.fontMetrics().height())
        self.offer()

    def offer(self) -> list[str]:
        """Show the pages that have something to show, and return them."""
        listings = {listing_of(kind) for kind in self._state.contents.kinds}
        offered = []
        for key, entry in self.buttons.items():
            if key in ("hotel", "restaurant", "other"):
                shown = key in listings
            else:
                shown = key != "start" if listings else key in _WITHOUT_REVIEWS
            if entry.parent():
                entry.setVisible(shown)
            if shown:
                offered.append(key)
                entry.setShortcut(QKeySequence(f"Ctrl+{len(offered)}" if len(offered) < 10 else ""))
                entry.setToolTip(entry.shortcut().toString(QKeySequence.SequenceFormat.NativeText))
        return offered

    def mark(self, current: str) -> None:
        for key, entry in self.buttons.items():
            entry.setChecked(key == current)

    def _go(self, key: str, _checked: bool = False) -> None:
        self._state.go(key)
