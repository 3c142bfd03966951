"""The page that holds the three tabs."""

from typing import Any

from PySide6.QtWidgets import QTabBar

from gui.pages.models.evaluations import EvaluationsTab
from gui.pages.models.settings import SettingsTab
from gui.pages.models.words import WordsTab
from gui.pages.page import Page
from gui.state import State
from gui.work.answering import Reading
from gui.work.loader import Steps


class ModelsPage(Page):
    unfiltered = ""

    def __init__(self, state: State) -> None:
        super().__init__(state, "Models")
        self.subtitle.setText("How well the analyses do on your reviews, and how to steer them")
        self.evaluations, self.words = EvaluationsTab(state), WordsTab(state)
        self.settings = SettingsTab(state)
        self._tabs = (self.evaluations, self.words, self.settings)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName("Parts of the Models page")
        for title in ("Evaluations", "Aspect words", "Settings"):
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(lambda: self.reload())
        self.words.hide()
        self.settings.hide()
        self.lay_out(self.tabs, *((tab, 1) for tab in self._tabs))

    def reading(self) -> Reading:
        for index, tab in enumerate(self._tabs):
            tab.setVisible(index == self.tabs.currentIndex())
        return self._tabs[self.tabs.currentIndex()].reading()

    def present(self, data: Any) -> Steps | None:
        return self._tabs[self.tabs.currentIndex()].present(data)
