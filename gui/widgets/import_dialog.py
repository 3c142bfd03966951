"""The preview of an import, where the user can correct what each column was taken for."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QGridLayout, QScrollArea, QTabWidget, QWidget

from gui.state import State
from gui.widgets.basics import Choice, Line, column, field, holding, label, row
from gui.widgets.cards import Card, Notice
from gui.widgets.cells import Column, Number
from gui.widgets.dialog import Dialog
from gui.widgets.table import Table
from gui.wording import as_words, count_of, day, without_commands
from gui.work.job import Job
from gui.work.previews import Preview

_NAMES = {
    "ignore": "Not imported",
    "guest": "Personal (not stored)",
    "place_name": "Place",
    "rating_scale": "Out of",
    "reason": "Left out because",
    "reply": "Owner's reply",
    "review_date": "Date",
    "text": "Review text",
}
_ADVICE = {
    "place": "Type the place's name above.",
    "dates": "Choose the order of day and month above.",
    "scale": "Choose the rating scale above.",
    "columns": "Say below what the columns hold.",
}
_FOR_SHEETS = "Type {sheet} above to name the places after the sheets, or one name for all."
_NARROW = {
    "reason": Column("reason", _NAMES["reason"], write=partial(without_commands, advice=False)),
    "review_date": Column("review_date", _NAMES["review_date"], 100, day),
    "rating": Number("rating", "Rating", 64, "{:g}".format),
    "rating_scale": Number("rating_scale", _NAMES["rating_scale"], 64),
}


def field_name(name: str) -> str:
    return _NAMES.get(name) or as_words(name.replace("rating_", "rating: "))


class ImportDialog(Dialog):
    def __init__(self, parent: QWidget, state: State, paths: list[Path]) -> None:
        what = paths[0].name if len(paths) == 1 else count_of(len(paths), "file")
        what = f"the folder {what}" if len(paths) == 1 and paths[0].is_dir() else what
        super().__init__(parent, f"Import {what}", "Import")
        self._state, self._path = state, paths[0]
        self._files = [] if len(paths) > 1 or paths[0].is_dir() else paths
        self._job: Job | None = None
        self._answers: dict[Path, dict[str, Any]] = {}
        self._corrections: dict[Path, dict[str, str]] = defaultdict(dict)
        self.file = Choice("The file to preview")
        self.file.setMaximumWidth(420)
        self.file.chosen.connect(self._turn)
        self.alike = QCheckBox("Use the choices below for all the files")
        self.alike.setChecked(True)
        self._several = holding(row(label("Preview of", "muted"), self.file, None, self.alike))
        self._several.hide()
        self.fields: dict[str, Choice] = {}
        self.place = field("Place", "Name of the place, if the file does not say")
        self.kind = Choice(
            "Kind", "Kind: automatic", (("hotel", "Hotel"), ("restaurant", "Restaurant"))
        )
        orders = (
            ("day-first", "Day before month"),
            ("month-first", "Month before day"),
            ("year-first", "Year first"),
        )
        self.dates = Choice("Order of dates", "Dates: automatic", orders)
        scales = [(best, f"Ratings out of {best}") for best in (4, 5, 6, 7, 10, 20, 50, 100)]
        self.scale = Choice("Rating scale", "Scale: automatic", scales)
        self._typing = QTimer(self, singleShot=True, interval=500)
        self._typing.timeout.connect(self._ask)
        self.place.textChanged.connect(lambda: self._typing.start())
        for choice in (self.kind, self.dates, self.scale):
            choice.chosen.connect(self._ask)
        self.question = Notice()
        self.remarks = label(role="muted", wrap=True)
        self._columns = QScrollArea(widgetResizable=True)
        self.rows = Table("The first rows, as they will be stored", (), "row")
        self.tabs = QTabWidget()
        self.tabs.addTab(self._columns, "Columns")
        self.tabs.addTab(self.rows, "First rows, as they will be stored")
        self.add(
            self._several,
            row((self.place, 1), self.kind, self.dates, self.scale),
            self.question,
            (Card("", (self.tabs, 1)), 1),
            self.remarks,
        )
        self.resize(920, 620)
        self.finished.connect(self._stop)
        self.confirm.setEnabled(False)
        if self._files:
            self._ask()
        else:
            self._start(self._offer, "list_files", paths)
        self.place.setFocus()
        self.then(self._import)

    def _offer(self, files: list[Path]) -> None:
        self._files, self._path = files, files[0]
        self.file.offer(
            (path, f"{path.name} ({n:,} of {len(files):,})") for n, path in enumerate(files, 1)
        )
        self._several.setVisible(len(files) > 1)
        self._ask()

    def _turn(self) -> None:
        self._answers[self._path] = self._options(self._path)
        self._path = self.file.value
        if not self.alike.isChecked():
            given = self._answers.get(self._path, {})
            self.place.setText(given.get("place") or "")
            for name in ("kind", "dates", "scale"):
                getattr(self, name).choose(given.get(name))
        self.fields = {}
        self._columns.setWidget(QWidget())
        self._ask()

    def _options(self, path: Path) -> dict[str, Any]:
        shown = {
            "place": self.place.text().strip() or None,
            "kind": self.kind.value,
            "dates": self.dates.value,
            "scale": self.scale.value,
        }
        is_shown = self.alike.isChecked() or path == self._path
        given = shown if is_shown else self._answers.get(path, {})
        return given | {"columns": dict(self._corrections[path])}

    def _stop(self) -> None:
        self._typing.stop()
        if self._job:
            self._job.cancel()

    def _ask(self) -> None:
        if self._files:
            self._start(self._present, "preview", self._path, self._options(self._path))

    def _start(self, done: Callable[[Any], None], task: str, *arguments: Any) -> None:
        self._stop()
        self.confirm.setEnabled(False)
        self.remarks.setText("Reading the file…")
        self._job = self._state.start("Preview", task, *arguments, grace=0, quiet=True)
        self._job.succeeded.connect(done)
        self._job.failed.connect(self._fail)

    def _fail(self, sentence: str) -> None:
        self.question.say(sentence)
        self.remarks.clear()
        # One unreadable file need not hold up the others.
        self.confirm.setEnabled(len(self._files) > 1)

    def _present(self, preview: Preview) -> None:
        advice = _FOR_SHEETS if "each sheet" in preview.question else _ADVICE.get(preview.option)
        self.question.say(preview.question and f"{preview.question} {advice}")
        self.confirm.setEnabled(not preview.question or len(self._files) > 1)
        if preview.option == "place":
            self.place.setFocus()
        self.remarks.setText(
            " ".join(preview.notes[:4])
            or "Corrections are remembered for files with the same columns."
        )
        names = [name for name in (preview.rows[0] if preview.rows else ()) if name != "row"]
        self.rows.set_columns([_NARROW.get(name, Column(name, field_name(name))) for name in names])
        self.rows.present(preview.rows, "The rows appear once the question above is settled.")
        if list(self.fields) != [each["header"] for each in preview.columns]:
            self._lay_out_columns(preview)
        for each in preview.columns:
            offered = sorted({*preview.fields, each["field"]} - {"ignore"}, key=field_name)
            choice = self.fields[each["header"]]
            choice.offer((name, field_name(name)) for name in offered)
            choice.choose(each["field"])
        self.tabs.setTabVisible(0, bool(preview.columns))

    def _lay_out_columns(self, preview: Preview) -> None:
        grid, self.fields = QGridLayout(), {}
        grid.setHorizontalSpacing(16)
        for index, title in enumerate(("In the file", "Taken for", "Examples")):
            grid.addWidget(label(title, "muted"), 0, index)
        taken_first = sorted(preview.columns, key=lambda each: each["field"] == "ignore")
        for each in preview.columns:
            self.fields[each["header"]] = Choice(f"Column {each['header']}", _NAMES["ignore"])
        for line, each in enumerate(taken_first, 1):
            choice = self.fields[each["header"]]
            choice.setFixedWidth(210)
            choice.chosen.connect(partial(self._correct, each["header"]))
            header = Line(each["header"], "strong")
            header.setFixedWidth(210)
            examples = Line(role="muted")
            examples.setText("  |  ".join(value[:60] for value in each["examples"]))
            for index, widget in enumerate((header, choice, examples)):
                grid.addWidget(widget, line, index)
        grid.setColumnStretch(2, 1)
        paper = holding(column(grid, None, margin=8))
        paper.setObjectName("paper")
        self._columns.setWidget(paper)

    def _correct(self, header: str) -> None:
        name = self.fields[header].value or "ignore"
        # A field comes from one column, so the latest choice takes it from any other.
        earlier = self._corrections[self._path].items()
        kept = {key: each for key, each in earlier if each != name or each == "ignore"}
        self._corrections[self._path] = kept | {header: name}
        self._ask()

    def _import(self) -> None:
        files = {path: self._options(path) for path in self._files}
        self._state.collect("Import", "import_paths", files)
