"""The two ways to bring reviews in: files, and links."""

from datetime import date, timedelta
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog

from gui.preferences import preferences
from gui.state import State
from gui.widgets.basics import Choice, button, field, label, row
from gui.widgets.cards import Card
from gui.widgets.import_dialog import ImportDialog


class FileCard(Card):
    def __init__(self, state: State) -> None:
        super().__init__("Drop a file")
        self._state = state
        self.choose = button("Choose files…", self._choose, "primary")
        self.buttons = row(self.choose, None)
        text = (
            "Drop it anywhere on this window: Booking's extranet download, any spreadsheet or "
            "export of reviews, or pages saved from your browser."
        )
        self.add(label(text, "muted", wrap=True), None, self.buttons)

    def _choose(self) -> None:
        downloads = QStandardPaths.writableLocation(
            QStandardPaths.StandardLocation.DownloadLocation
        )
        folder = str(preferences().value("import_folder", downloads))
        chosen, _ = QFileDialog.getOpenFileNames(self, "Files of reviews", folder)
        if chosen:
            preferences().setValue("import_folder", str(Path(chosen[0]).parent))
            ImportDialog(self.window(), self._state, [Path(each) for each in chosen])


class LinkCard(Card):
    def __init__(self, state: State) -> None:
        super().__init__(
            "Paste a link",
            about="Both sites restrict automated access. Guestlens obeys robots.txt, goes slowly, "
            "and stops when it is turned away. Files and saved pages need no crawl.",
        )
        self._state = state
        self.link = field("Link", "A place or a list on Booking.com or Tripadvisor", "link-variant")
        self.link.returnPressed.connect(self._start)
        self.start = button("Collect", self._start, "primary")
        ages = ((91, "Last 3 months"), (365, "Last 12 months"), (1096, "Last 3 years"))
        self.age = Choice("How far back", "All dates", ages)
        self.places = Choice(
            "Most places", "All places", ((n, f"{n} places") for n in (5, 20, 100))
        )
        counts = ((n, f"{n:,} reviews each") for n in (50, 200, 1000))
        self.reviews = Choice("Most reviews of each place", "All reviews", counts)
        self.link.textChanged.connect(lambda text: self.start.setEnabled(bool(text.strip())))
        self.start.setEnabled(False)
        self.link.setText(state.recall("link", ""))
        self.add(self.link, None, row(self.age, self.places, self.reviews, None, self.start))

    def _start(self) -> None:
        if not (text := self.link.text().strip()):
            return
        self._state.remember("link", text)
        options = {
            "since": self.age.value and date.today() - timedelta(days=self.age.value),
            "max_places": self.places.value,
            "max_reviews": self.reviews.value,
        }
        # Several links may be pasted at once, but a destination's name can hold spaces.
        self._state.collect("Crawl", "crawl", text.split() if "://" in text else [text], options)
