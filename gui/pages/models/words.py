"""The words that name each aspect, for the user to edit."""

import re

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from analysis.aspects.lexicon import aspect_label
from analysis.text.language import SUPPORTED
from etl.aspect_words import aspect_words
from gui.queries.scope import Row
from gui.state import State
from gui.widgets.basics import Choice, button, columns, label, row
from gui.widgets.cards import Card
from gui.widgets.cells import Column, Number
from gui.widgets.dialog import ask_name
from gui.widgets.filter_bar import language_name
from gui.widgets.table import Table
from gui.wording import kind_name
from gui.work.answering import Query, Reading

SAVED = "Saved. The figures follow as soon as the reviews have been analysed again."


def entries(text: str) -> set[str]:
    """The words and phrases of a list that is separated by commas or line breaks."""
    return {" ".join(entry.lower().split()) for entry in re.split(r"[,;\n]", text)} - {""}


class WordsTab(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._shown: tuple[str, str, Row] | None = None
        self._drafts: dict[tuple[str, str, str], str] = {}
        self.kind, self.language = Choice("Kind of place"), Choice("Language")
        for choice in (self.kind, self.language):
            choice.chosen.connect(state.outdated)
        self.aspects = Table(
            "Aspects", (Column("name", "Aspect"), Number("count", "Words", 70)), "aspect"
        )
        self.aspects.selected.connect(self._edit)
        self.new = button(
            "New aspect…", lambda: ask_name(self, "Name the aspect", "", self._create)
        )
        self.words = QPlainTextEdit(tabChangesFocus=True)
        self.words.setAccessibleName("Words of the aspect")
        self.words.textChanged.connect(self._enable)
        self.save = button("Save and analyse again", self._save, "primary")
        self.suggest = button("Suggest more words", self._suggest)
        self.status = label(role="muted", wrap=True)
        self._card = Card(
            "Words",
            (self.words, 1),
            row(self.suggest, (self.status, 1), self.save),
            hint="A clause that holds one of these is about the aspect. Separate them with commas.",
        )
        listing = Card(
            "", row(self.kind, self.language, None), (self.aspects, 1), row(self.new, None)
        )
        layout = columns((listing, 1), (self._card, 2))
        self.setLayout(layout)

    def reading(self) -> Reading:
        held = self._state.contents
        kinds = dict.fromkeys([*held.kinds, "hotel", "restaurant"])
        codes = dict.fromkeys(
            code for code in (*held.languages, "en", *SUPPORTED) if code in SUPPORTED
        )
        self.kind.offer((kind, kind_name(kind)) for kind in kinds)
        self.language.offer((code, language_name(code)) for code in codes)
        return Query(aspect_words, self.kind.value, self.language.value)

    def present(self, words: dict[str, list[str]]) -> None:
        listed = [_row(aspect, each) for aspect, each in words.items()]
        unsaved = [
            each for each in self.aspects.rows if not each["words"] and each["aspect"] not in words
        ]
        self.aspects.present(listed + unsaved)
        if self.aspects.current:
            self._edit(self.aspects.current)
        elif listed:
            self.aspects.select(listed[0]["aspect"])

    def _edit(self, aspect: Row) -> None:
        # Neither a live update nor a look at another list may throw away what the user typed.
        if self._shown != (shown := (self.kind.value, self.language.value, aspect)):
            if self._shown and self.save.isEnabled():
                self._drafts[*self._shown[:2], self._shown[2]["aspect"]] = self.words.toPlainText()
            self._shown = shown
            draft = self._drafts.pop((*shown[:2], aspect["aspect"]), ", ".join(aspect["words"]))
            self._card.title.setText(f"Words for {aspect['name']}")
            self.words.setPlainText(draft)
            self.status.clear()

    def _changes(self) -> tuple[list[str], list[str]]:
        before = set(self._shown[2]["words"]) if self._shown else set()
        after = entries(self.words.toPlainText())
        return sorted(after - before), sorted(before - after)

    def _enable(self) -> None:
        self.save.setEnabled(any(self._changes()))

    def _create(self, name: str) -> None:
        aspect = " ".join(name.lower().split())
        if all(each["aspect"] != aspect for each in self.aspects.rows):
            self.aspects.present([*self.aspects.rows, _row(aspect, [])])
        self.aspects.select(aspect)
        self.words.setFocus()

    def _save(self) -> None:
        assert self._shown
        kind, code, aspect = self._shown
        job = self._state.start(
            "Saving", "edit_words", kind, code, aspect["aspect"], *self._changes()
        )
        job.succeeded.connect(lambda: self._state.tell(SAVED))
        job.failed.connect(self._enable)
        self.save.setEnabled(False)

    def _suggest(self) -> None:
        assert self._shown
        asked = kind, code, aspect = self._shown
        self.status.setText("Looking for words that guests use alike…")
        job = self._state.change(
            "Suggesting", "etl.aspect_words:suggest_words", kind, code, aspect["aspect"]
        )
        job.failed.connect(self.status.clear)
        job.succeeded.connect(lambda words: self._add(words) if self._shown == asked else None)

    def _add(self, suggested: list[tuple[str, float]]) -> None:
        if new := [word for word, _ in suggested if word not in entries(self.words.toPlainText())]:
            self.words.appendPlainText(f"\n{', '.join(new)}")
        self.status.setText(
            "The suggestions are on the last line. Delete those that do not fit, and save."
            if new
            else "There is nothing more to suggest."
        )


def _row(aspect: str, words: list[str]) -> Row:
    return {"aspect": aspect, "name": aspect_label(aspect), "words": words, "count": len(words)}
