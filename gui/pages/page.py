"""What all pages do: read off the UI thread, and show the result."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from gui.state import State
from gui.widgets.basics import Line, Part, column, holding, row, unpainted
from gui.widgets.cards import Excuse
from gui.work.answering import Reading
from gui.work.loader import PAUSE, Loader, Steps


class Page(QScrollArea):
    """A page says what to read in `reading`, and shows what was read in `present`."""

    unfiltered: str | None = None
    """On a page without the filter bar, what to say in its place."""

    def __init__(self, state: State, title: str = "") -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.state = state
        self.target: Any = None
        self.stale = True
        self.presented = 0
        self.section = ""
        """The sidebar's entry that the page belongs under, if it has none of its own."""
        self._sheet = QWidget()
        self._sheet.setObjectName("sheet")
        self.title = Line(title, "title")
        self.subtitle = Line(role="muted")
        self._excuse = Excuse(lambda: state.go("collect"))
        self.loader = self.another_loader()
        self.setAccessibleName(title)

    def another_loader(self) -> Loader:
        """For a part of the page that need not hold up the rest."""
        loader = Loader(self)
        loader.failed.connect(self.state.failed)
        return loader

    def lay_out(self, *parts: Part, tools: tuple[QWidget, ...] = ()) -> None:
        heading = row((column(self.title, self.subtitle, gap=0), 1), *tools)
        self._body = holding(column(*parts, gap=12))
        layout = column(heading, (self._body, 1), (self._excuse, 1), gap=12)
        layout.setContentsMargins(20, 14, 20, 16)
        self._sheet.setLayout(layout)
        self.setWidget(self._sheet)

    def excuse(self, heading: str, why: str = "") -> None:
        """Say why there is nothing to show or, with an empty heading, show the page again."""
        self._excuse.say(heading, why)
        self._body.setVisible(not heading)

    def enter(self, target: Any) -> None:
        """Turn to `target`, such as a place's id."""
        if target != self.target:
            self.target, self.stale = target, True
            self.verticalScrollBar().setValue(0)
            # What it shows now is of something else, and must not pass for the new target's.
            self._sheet.hide()

    def reload(self, outdates: bool = True) -> None:
        if outdates:
            self.leave()
        self.stale = False
        if reading := self.reading():
            self.read(self.loader, reading, self._take, outdates=outdates)

    def read(
        self,
        loader: Loader,
        reading: Reading,
        done: Callable[[Any], object],
        *,
        outdates: bool = True,
    ) -> None:
        loader.follow(partial(self.state.ask, reading), done, outdates=outdates)

    def leave(self) -> None:
        """Stop reading for a page that nobody looks at. It reads again when it is next shown."""
        for loader in self.findChildren(Loader):
            self.stale |= not loader.idle
            loader.cancel()

    def reading(self) -> Reading | None:
        return None

    def present(self, data: Any, /) -> Steps | None:
        """A page with much to draw yields between its parts."""
        raise NotImplementedError

    def _take(self, data: Any) -> Steps:
        with unpainted(self):
            yield from self.present(data) or ()
            self._sheet.show()
            yield PAUSE
        self.presented += 1
