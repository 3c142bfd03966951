"""Saving what is on screen: a card as a picture or a table, and a report."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QPushButton, QWidget

from gui.charts.chart import Chart
from gui.preferences import preferences
from gui.queries.scope import Scope
from gui.state import State
from gui.widgets.basics import button, icon_button, with_menu
from gui.widgets.cards import Card
from gui.widgets.table import Table
from gui.work.job import Job

TABLE_FORMATS = {".xlsx": "Excel", ".csv": "CSV", ".parquet": "Parquet"}


def ask_where(parent: QWidget, name: str, formats: Mapping[str, str]) -> Path | None:
    """Ask for a file to write. Its suffix is always one of `formats`."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = Path(str(preferences().value("export_folder", documents)))
    filters = {f"{kind} (*{suffix})": suffix for suffix, kind in formats.items()}
    stem = re.sub(r"[^\w ,'-]+", " ", name).strip()[:80]
    suggested = folder / f"{stem}{next(iter(formats))}"
    chosen, kind = QFileDialog.getSaveFileName(parent, "Save", str(suggested), ";;".join(filters))
    if not chosen:
        return None
    path = Path(chosen)
    preferences().setValue("export_folder", str(path.parent))
    if path.suffix.lower() in formats:
        return path
    # The dialog did not ask about the name with its suffix, so no such file is replaced.
    stem, suffix, number = path.name, filters.get(kind, suggested.suffix), 1
    path = path.with_name(stem + suffix)
    while path.exists():
        number += 1
        path = path.with_name(f"{stem} ({number}){suffix}")
    return path


def announce(state: State, path: Path) -> None:
    url = QUrl.fromLocalFile(path)
    state.told.emit(f"Saved {path}", "Open", lambda: QDesktopServices.openUrl(url))


def announce_when_saved(state: State, job: Job, path: Path) -> None:
    job.succeeded.connect(lambda _: announce(state, path))


def offer_export(state: State, card: Card, source: Chart | Table) -> QPushButton:
    """Add a menu to the card, which saves its picture or the figures of `source`."""

    def save_picture() -> None:
        if not (path := ask_where(card, card.title.text() or "Picture", {".png": "Picture"})):
            return
        if card.grab().save(str(path)):
            announce(state, path)
        else:
            state.failed.emit(f"Cannot write {path}. Choose another folder.")

    def save_table() -> None:
        if not (table := source.tabulate()):
            state.failed.emit("There are no figures to save yet.")
        elif path := ask_where(card, card.title.text() or source.accessibleName(), TABLE_FORMATS):
            announce_when_saved(state, state.start("Export", "export_table", table, path), path)

    opener = icon_button(f"Export {source.accessibleName()}", "tray-arrow-down")
    opener.setToolTip("Export")
    with_menu(opener, {"Save as a picture…": save_picture, "Save as a table…": save_table})
    card.tools.addWidget(opener)
    return opener


def chart_card(state: State, title: str, chart: Chart, *, hint: str = "", about: str = "") -> Card:
    card = Card(title, (chart, 1), chart.legend, hint=hint, about=about)
    chart.legend.hide()
    offer_export(state, card, chart)
    return card


def report_button(state: State, scope: Callable[[], Scope]) -> QPushButton:
    opener = button("Report", role="primary")

    def write(suffix: str, kind: str) -> None:
        chosen = scope()
        if path := ask_where(opener, f"{chosen.label} report", {suffix: kind}):
            announce_when_saved(state, state.start("Report", "report", chosen, path), path)

    return with_menu(
        opener,
        {"As PDF…": lambda: write(".pdf", "PDF"), "As Excel…": lambda: write(".xlsx", "Excel")},
    )
