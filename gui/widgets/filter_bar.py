"""The one filter bar: dates, source, language and traveller type."""

from datetime import date, timedelta

from PySide6.QtCore import QDate, QLocale
from PySide6.QtWidgets import QDateEdit, QWidget

from gui.queries.scope import Scope
from gui.state import State
from gui.widgets.basics import Choice, button, holding, label, row
from gui.wording import TRAVELLERS, source_name

_RECENT = {"Last 30 days": 30, "Last 3 months": 91, "Last 12 months": 365}
_CUSTOM = "Choose dates…"


def language_name(code: str) -> str:
    language = QLocale.codeToLanguage(code)
    if code == "und":
        return "Unknown language"
    return code if language == QLocale.Language.AnyLanguage else QLocale.languageToString(language)


class FilterBar(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.dates = Choice("Dates", "All dates")
        self.source = Choice("Source", "All sources")
        self.language = Choice("Language", "All languages")
        self.traveller = Choice("Traveller type", "All travellers")
        self.since = self._date_field("From", QDate.currentDate().addYears(-1))
        self.until = self._date_field("Until", QDate.currentDate())
        self._range = holding(row(self.since, label("to", "muted"), self.until, gap=6))
        self.clear = button("Clear filters", self._clear, "link")
        self._choices = {
            "dates": self.dates,
            "source": self.source,
            "language": self.language,
            "traveller": self.traveller,
        }
        for choice in self._choices.values():
            choice.setMaximumWidth(170)
            choice.chosen.connect(self._apply)
        others = (self.source, self.language, self.traveller)
        self.setLayout(row(self.dates, self._range, *others, self.clear, None))
        self._apply()

    def offer(self) -> None:
        """Offer what the workspace now holds."""
        held = self._state.contents
        periods = (*_RECENT, *map(str, held.years), _CUSTOM)
        self.dates.offer((name, name) for name in periods)
        self.source.offer((source, source_name(source)) for source in held.sources)
        self.language.offer((code, language_name(code)) for code in held.languages)
        self.traveller.offer((kind, TRAVELLERS[kind]) for kind in held.travellers)
        for choice, fewest in ((self.source, 2), (self.language, 2), (self.traveller, 1)):
            choice.setVisible(choice.count() > fewest or choice.value is not None)
        self._apply()

    def remembered(self) -> dict[str, str | None]:
        days = {"since": self.since.date().toString(), "until": self.until.date().toString()}
        return {name: choice.value for name, choice in self._choices.items()} | days

    def restore(self, remembered: dict[str, str]) -> None:
        for name, choice in self._choices.items():
            choice.choose(remembered.get(name))
        for name, edit in (("since", self.since), ("until", self.until)):
            edit.setDate(QDate.fromString(remembered.get(name, "")))
        self._apply()

    def _date_field(self, name: str, initial: QDate) -> QDateEdit:
        edit = QDateEdit(initial)
        edit.setCalendarPopup(True)
        edit.setDisplayFormat("d MMM yyyy")
        edit.setAccessibleName(name)
        edit.setKeyboardTracking(False)
        edit.dateChanged.connect(self._apply)
        return edit

    def _period(self) -> list[date] | list[None]:
        chosen = self.dates.value
        if chosen is None:
            return [None, None]
        if chosen in _RECENT:
            return [date.today() - timedelta(days=_RECENT[chosen] - 1), date.today()]
        if chosen == _CUSTOM:
            ends = (self.since.date(), self.until.date())
            return sorted(date(end.year(), end.month(), end.day()) for end in ends)
        return [date(int(chosen), 1, 1), date(int(chosen), 12, 31)]

    def _apply(self) -> None:
        since, until = self._period()
        scope = Scope(since, until, self.source.value, self.language.value, self.traveller.value)
        self._range.setVisible(self.dates.value == _CUSTOM)
        self.clear.setVisible(scope != Scope())
        self._state.filter(scope)

    def _clear(self) -> None:
        self.restore({})
