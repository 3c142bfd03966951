"""The settings of the analyses, and what the latest analysis had to say."""

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QDoubleSpinBox, QFileDialog, QFormLayout, QSpinBox, QWidget

from analysis.text.language import SUPPORTED
from gui.pages.models.words import SAVED, entries
from gui.queries.settings import Settings, read_settings
from gui.state import State
from gui.widgets.basics import Choice, Line, button, column, columns, field, label, row
from gui.widgets.cards import Card
from gui.widgets.filter_bar import language_name
from gui.work.answering import Query, Reading

_ERRORS = {"both": "Both alike", "type1": "Missing a complaint", "type2": "Missing praise"}
_REFITTING = "The topics are being found afresh. The names that you gave them are kept."
_METHODS = (("default", "Recommended"), ("paper", "As published"))


def _form(fields: dict[str, QWidget]) -> QFormLayout:
    form = QFormLayout()
    form.setHorizontalSpacing(14)
    for name, widget in fields.items():
        widget.setAccessibleName(name)
        widget.setFixedWidth(200)
        form.addRow(name, widget)
    return form


class SettingsTab(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._chosen: Settings | None = None
        self.notes = label(wrap=True)
        again = button("Analyse everything afresh", lambda: self._study("Analysis", "refit"))
        notes = Card("Notes from the latest analysis", self.notes, None, row(again, None))
        upper = columns((self._sentiment(), 1), (self._helpfulness(), 1))
        self.setLayout(column(upper, columns((self._topics(), 1), (notes, 1)), None, gap=12))

    def _sentiment(self) -> Card:
        self.reader = Choice("Method", options=_METHODS)
        self.error = Choice("Mistake to avoid", options=_ERRORS.items())
        self.save_sentiment = button(
            "Save",
            lambda: self._save(
                "etl.sentiment.models:change_settings",
                self.reader.value,
                self.error.value,
            ),
        )
        return Card(
            "Sentiment",
            _form({"Method": self.reader, "Mistake to avoid": self.error}),
            row(self.save_sentiment, None),
            None,
            about="Tb-NB's threshold is cross-validated for type I errors (a complaint taken for "
            "praise), type II errors, or both. The recommended method "
            "also reads negation and phrases.",
        )

    def _helpfulness(self) -> Card:
        self.method = Choice("Method", options=_METHODS)
        self.votes = QSpinBox(minimum=1, maximum=1000)
        self.ratio = QDoubleSpinBox(minimum=0, maximum=100, singleStep=0.1)
        self.language = Choice("Language of the word vectors")
        self.language.offer((code, language_name(code)) for code in SUPPORTED)
        self.language.choose("en")
        self.language.chosen.connect(self._show_vectors)
        self.vectors = Line(role="muted")
        self.choose_vectors = button("", self._choose_vectors, "link")
        self.save_helpfulness = button("Save", self._save_helpfulness)
        fields = {
            "Method": self.method,
            "Fewest votes of a helpful review": self.votes,
            "Author's votes per review, above": self.ratio,
        }
        return Card(
            "Helpfulness",
            _form(fields),
            row(self.save_helpfulness, None),
            label("Word vectors of the published method", "strong"),
            row(self.language, (self.vectors, 1), self.choose_vectors),
            about="The two numbers make the vote and H-ratio label. The published method trains a "
            "support vector machine on it; the recommended one learns from votes relative to "
            "comparable reviews.",
        )

    def _topics(self) -> Card:
        self.ignored = field("Words to keep out of the topics", "Separate them with commas")
        self.save_ignored = button("Save", self._save_ignored)
        refit = button(
            "Find topics afresh", lambda: self._save("etl.topics:refit_topics", news=_REFITTING)
        )
        paper = button(
            "Compute the published ranking",
            lambda: self._study("Published ranking", "study", "etl.paper_ranking:run_paper"),
        )
        return Card(
            "Topics and ranking",
            label("Words to keep out of the topics"),
            row((self.ignored, 1), self.save_ignored),
            row(refit, paper, None),
            label(
                "Once computed, the published ranking is offered on the Ranking page.",
                "muted",
                wrap=True,
            ),
            None,
        )

    def reading(self) -> Reading:
        return Query(read_settings)

    def present(self, chosen: Settings) -> None:
        self.notes.setText("\n\n".join(self._state.contents.notes()) or "It had nothing to report.")
        # A live update must not undo what the user is typing.
        if chosen == self._chosen:
            return
        self._chosen = chosen
        self.reader.choose(chosen.sentiment.method)
        self.error.choose(chosen.sentiment.error)
        self.method.choose(chosen.helpfulness.method)
        self.votes.setValue(chosen.helpfulness.fewest_votes)
        self.ratio.setValue(chosen.helpfulness.h_ratio_above)
        self.ignored.setText(", ".join(chosen.ignored))
        self._show_vectors()

    def _vector_file(self) -> Path | None:
        return (
            self._chosen.helpfulness.vector_files.get(self.language.value) if self._chosen else None
        )

    def _show_vectors(self) -> None:
        file = self._vector_file()
        self.vectors.setText(file.name if file else "Learned from your reviews")
        self.choose_vectors.setText("Stop using it" if file else "Use a fastText file…")

    def _choose_vectors(self) -> None:
        file = None
        if not self._vector_file():
            chosen, _ = QFileDialog.getOpenFileName(
                self, "Word vectors", "", "fastText (*.vec *.gz *.bin)"
            )
            if not chosen:
                return
            file = Path(chosen)
        self._change_helpfulness(vector_files={self.language.value: file})

    def _save_helpfulness(self) -> None:
        self._change_helpfulness(
            method=self.method.value,
            fewest_votes=self.votes.value(),
            h_ratio_above=self.ratio.value(),
        )

    def _save(self, function: str, *arguments: object, news: str = SAVED, **options: Any) -> None:
        job = self._state.change("Saving", function, *arguments, **options)
        job.succeeded.connect(lambda: self._state.tell(news))

    def _study(self, title: str, *task: str) -> None:
        job = self._state.start(title, *task)
        job.succeeded.connect(lambda: self._state.tell(f"{title}: {job.message or 'Finished'}"))

    def _change_helpfulness(self, **settings: Any) -> None:
        self._save("etl.helpfulness.settings:change_settings", **settings)

    def _save_ignored(self) -> None:
        before, after = (
            set(self._chosen.ignored if self._chosen else ()),
            entries(self.ignored.text()),
        )
        for words, ignored in ((after - before, True), (before - after, False)):
            if words:
                self._save("etl.topics:ignore_words", sorted(words), ignored=ignored)
