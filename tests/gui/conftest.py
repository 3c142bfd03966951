import gc
import shutil
from datetime import date, timedelta

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QDialog, QFileDialog

from crawler.demo import invented_observations
from db.batches import from_observations
from db.inbox import new_id
from db.records import Observation, Place, Review
from etl.pipeline import refresh
from etl.warehouse import open_workspace
from gui import theme
from gui.window import Window
from gui.work.loader import Loader

PATIENCE = 240_000
MARKUP = "<b>Café & <img src=x> Ώρα 😀</b>"


def _awkward_places():
    """A place named in markup with three undated reviews, and one of another kind."""
    odd = Place(
        source="own", place_kind="hotel", place_id="odd", place_name=MARKUP, city="Cagliari"
    )
    texts = (
        "<h1>Lovely</h1> room, ΚΑΘΑΡΟ δωμάτιο 😀",
        "=1+1 The crème brûlée was awful.",
        "Rude staff.",
    )
    for number, text in enumerate(texts):
        yield Observation(odd, Review(review_id=str(number), text=text, rating=3, rating_scale=5))
    museum = Place(source="own", place_kind="museum", place_id="museum", place_name="Salt Museum")
    for number in range(6):
        when = date(2025, 1, 1) + timedelta(days=number)
        yield Observation(
            museum, Review(review_id=str(number), text="A lovely visit.", review_date=when)
        )


@pytest.fixture(scope="session")
def analysed_folder(tmp_path_factory):
    workspace = open_workspace(tmp_path_factory.mktemp("analysed"))
    invented = [each for each in invented_observations() if each.place.city != "Galway"]
    rows = from_observations([*invented, *_awkward_places()])
    workspace.inbox.drop(rows, origin="invented", run_id=new_id())
    refresh(workspace)
    return workspace.folder


@pytest.fixture
def analysed(analysed_folder, tmp_path):
    """A workspace of the demo's reviews from two cities, and of the awkward places."""
    return open_workspace(shutil.copytree(analysed_folder, tmp_path / "analysed"))


class User:
    """Someone at the window, who clicks, types and looks."""

    def __init__(self, qtbot, monkeypatch, folder):
        self.qtbot, self._monkeypatch = qtbot, monkeypatch
        self.window = Window(folder)
        self.window.resize(1366, 768)
        self.window.show()
        self.wait(lambda: self.desk.page is not None or self.desk.problem.isVisible())
        self.settle()

    @property
    def desk(self):
        return self.window.desk

    @property
    def page(self):
        return self.desk.page

    @property
    def dialog(self):
        def shown():
            return [each for each in self.window.findChildren(QDialog) if each.isVisible()]

        self.wait(shown)
        return shown()[-1]

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def settle(self):
        self.wait(lambda: all(loader.idle for loader in self.window.findChildren(Loader)))
        self.qtbot.wait(1)

    def click(self, widget, position=None):
        assert widget.isVisible()
        assert widget.isEnabled()
        position = widget.rect().center() if position is None else position
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=position)
        self.settle()

    def open(self, key):
        self.click(self.desk.sidebar.buttons[key])
        return self.page

    def open_place(self, name, listing="hotel"):
        self.click_cell(self.open(listing).table, "name", name=name)
        return self.page

    def click_cell(self, table, column, **wanted):
        row = next(n for n, each in enumerate(table.rows) if wanted.items() <= each.items())
        index = table.model().index(row, [each.key for each in table.columns].index(column))
        table.scrollTo(index)
        self.click(table.viewport(), table.visualRect(index).center())

    def click_mark(self, chart, mark):
        self.click(chart.viewport(), chart.position_of(mark))

    def choose(self, choice, text):
        assert choice.isVisible()
        assert choice.findText(text) >= 0
        choice.setCurrentIndex(choice.findText(text))
        self.settle()

    def pick(self, opener, text):
        """Click an entry of a menu, or of a button's menu."""
        menu = opener.menu() if hasattr(opener, "menu") else opener
        menu.popup(self.window.pos())
        action = next(each for each in menu.actions() if each.text().startswith(text))
        self.click(menu, menu.actionGeometry(action).center())

    def type(self, widget, text):
        widget.setFocus()
        self.qtbot.keyClicks(widget, text)

    def will_choose(self, path):
        """Answer the next file dialog, which belongs to the system and cannot be clicked."""
        answers = {
            "getOpenFileNames": ([str(path)], ""),
            "getOpenFileName": (str(path), ""),
            "getSaveFileName": (str(path), ""),
            "getExistingDirectory": str(path),
        }
        for name, answer in answers.items():
            self._monkeypatch.setattr(QFileDialog, name, lambda *_, answer=answer: answer)

    def wait_for_file(self, path):
        self.wait(lambda: self.desk.problem.isVisible())
        assert self.desk.problem.message.text() == f"Saved {path}"

    def pixels(self, widget):
        self.wait(widget.updatesEnabled)
        image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        pixels = np.array(image.constBits()).reshape(image.height(), image.width(), 4)
        return pixels[..., :3].astype(int)

    def painted(self, widget, colour=None):
        """How many of a widget's pixels have a colour, by default that of a chart's first line."""
        wanted = QColor(colour or theme.current().series[0]).getRgb()[:3]
        return int((abs(self.pixels(widget) - wanted).sum(axis=2) < 40).sum())


@pytest.fixture
def start_app(qtbot, monkeypatch):
    """Open windows as the app does, with garbage collected only on the UI thread."""
    users = []

    def start_app(folder):
        users.append(User(qtbot, monkeypatch, folder))
        return users[-1]

    gc.disable()
    yield start_app
    for user in users:
        user.window.close()
        user.wait(lambda user=user: not any(job.active for job in user.desk.state.jobs))
        user.settle()
        user.window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    users.clear()
    gc.collect(1)
    gc.enable()


@pytest.fixture
def no_analysis(monkeypatch):
    """The analysis that follows a change has its own tests, and would only slow these."""
    monkeypatch.setattr("gui.work.watcher.is_behind", lambda _: False)


@pytest.fixture
def user(start_app, analysed):
    return start_app(analysed.folder)
