"""The window while other programs use the workspace."""

import multiprocessing
import os
import subprocess
import sys
from contextlib import contextmanager
from datetime import date

import pytest

from db.batches import from_observations
from db.errors import GuestlensError
from db.inbox import new_id
from db.records import Observation, Place, Review
from gui.launch import run_app

HOLD = """
import sys
from db.workspace import Workspace
with getattr(Workspace(sys.argv[1], patience=20), sys.argv[2])():
    print(flush=True)
    sys.stdin.read()
"""


@contextmanager
def outside_client(workspace, mode):
    command = [sys.executable, "-c", HOLD, workspace.folder, mode]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as client:
        assert client.stdout.readline(), "the idle app must leave the warehouse free"
        yield


def test_batches_wait_for_an_outside_client_and_then_move_the_chart(user, analysed):
    page = user.open_place("Hotel Fenicottero Blu")
    user.click_cell(page.view.aspects, "name", aspect="staff")
    page.verticalScrollBar().setValue(300)
    before = user.pixels(page.view.chart)
    place = Place(source="booking", place_id="9900101")
    complaints = [
        Review(review_id=f"new{n}", review_date=date(2027, 1, 1), text="Rude staff, awful room.")
        for n in range(30)
    ]
    with outside_client(analysed, "read"):
        rows = from_observations([Observation(place, review) for review in complaints])
        analysed.inbox.drop(rows, origin="test", run_id=new_id())
        user.wait(user.desk.waiting.isVisible)
        assert "1 batch of new reviews" in user.desk.waiting.message.text()
        assert "another program" in user.desk.waiting.message.text()
    user.wait(lambda: page.view.summary.timeline[-1].estimate.negative == 30)
    user.wait(user.desk.waiting.isHidden)
    assert page.view.reviews.figure.text() == "410"
    assert user.pixels(page.view.chart).tobytes() != before.tobytes()
    assert page.view.aspects.current["aspect"] == "staff"
    assert page.verticalScrollBar().value() == 300


def test_only_pages_that_quote_reviews_wait_for_an_outside_writer(user, analysed):
    user.desk.state.workspace.patience = 0.05
    with outside_client(analysed, "write"):
        user.desk.sidebar.buttons["restaurant"].click()
        user.wait(lambda: user.page.table.rows)
        user.desk.sidebar.buttons["reviews"].click()
        user.wait(user.desk.waiting.isVisible)
        assert not user.page.list.reviews
    user.wait(lambda: user.page.list.reviews)
    assert user.desk.waiting.isHidden()


def test_the_notes_of_the_analysis_are_shown(user, analysed):
    page = user.open("hotel")
    with analysed.write() as connection:
        connection.execute("update results.steps set notes = ['Too few.'] where step = 'cleaning'")
    user.wait(lambda: "Too few." in page.notes.text())
    assert page.notes.isVisible()


def test_a_reader_that_dies_is_replaced(user):
    readers = [each for each in multiprocessing.active_children() if each.name == "reader"]
    assert readers
    for reader in readers:
        reader.kill()
        reader.join()
    # This question may still go to the dead one, and fail.
    user.open("compare")
    assert user.open("restaurant").table.rows


def test_a_damaged_warehouse_is_a_sentence(start_app, tmp_path):
    (tmp_path / "warehouse.duckdb").write_text("not a database")
    assert "backup" in start_app(tmp_path).desk.problem.message.text()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(("platform", "advice"), [("", "--no-window"), ("missing", "Run: sudo")])
def test_no_window_is_a_sentence_and_not_an_abort(monkeypatch, platform, advice):
    for name in {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        monkeypatch.delenv(name)
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    with pytest.raises(GuestlensError, match=advice):
        run_app(None)
