import csv
import zipfile
from itertools import islice

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from crawler.demo import invented_observations
from crawler.demo.server import DemoSites
from db.batches import from_observations
from db.inbox import new_id
from db.records import Observation, Place, Review
from etl.loading import load_inbox

SAVED_PAGE = """<html><head><script type="application/ld+json">
{"@context": "https://schema.org", "@type": "Hotel", "name": "Saved Inn", "review": [
 {"@type": "Review", "reviewBody": "A lovely quiet room.", "datePublished": "2025-03-01",
  "reviewRating": {"ratingValue": 5, "bestRating": 5}}]}
</script></head><body></body></html>"""


def write_own_spreadsheet(path):
    """A hotelier's own file, which names no place, and has one column that says too little."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, delimiter=";")
        writer.writerow(["Date", "Score", "Comment", "Box 7"])
        for n in range(24):
            text = "Very friendly staff." if n % 3 else "The breakfast was cold and awful."
            writer.writerow([f"2025-{1 + n // 8:02}-{n + 1:02}", 9 if n % 3 else 4, text, "Garden"])


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    how = (
        Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    QApplication.sendEvent(user.desk, QDragEnterEvent(QPointF(user.desk.rect().center()), *how))
    QApplication.sendEvent(user.desk, QDropEvent(QPointF(user.desk.rect().center()), *how))


def test_from_a_file_to_a_report(start_app, workspace, query, tmp_path):
    write_own_spreadsheet(tmp_path / "mine.csv")
    user = start_app(workspace.folder)
    assert user.desk.current == "start"
    drop(user, tmp_path / "mine.csv")
    dialog = user.dialog
    assert dialog.focusWidget() is dialog.place
    user.wait(dialog.question.isVisible)
    assert "which place" in dialog.question.message.text()
    assert not dialog.confirm.isEnabled()
    assert dialog.fields["Comment"].currentText() == "Review text"
    user.type(dialog.place, "Villa <Mia>")
    user.choose(dialog.fields["Box 7"], "Room type")
    user.wait(dialog.confirm.isEnabled)
    assert dialog.rows.rows[0]["place_name"] == "Villa <Mia>"
    user.click(dialog.confirm)

    [importing] = user.page.jobs
    user.wait(lambda: not importing.job.active)
    assert "24 new" in importing.message.text()
    assert query("select distinct room_type from reviews") == [("Garden",)]
    user.wait(lambda: user.desk.state.contents.aspects)
    user.click(importing.results)
    page = user.page
    assert page.title.text() == "Villa <Mia>"
    assert page.view.positive.figure.text() == "67%"
    assert user.painted(page.view.chart) > 200

    user.will_choose(tmp_path / "report.xlsx")
    user.pick(page.report, "As Excel")
    user.wait_for_file(tmp_path / "report.xlsx")
    texts = zipfile.ZipFile(tmp_path / "report.xlsx").read("xl/sharedStrings.xml").decode()
    assert "Villa &lt;Mia&gt;" in texts
    assert "The breakfast was cold" in texts


def test_each_of_several_files_has_its_preview_and_can_have_its_place(
    start_app, workspace, query, tmp_path, no_analysis
):
    (folder := tmp_path / "files").mkdir()
    write_own_spreadsheet(folder / "a.csv")
    (folder / "b.csv").write_text("text,rating\nA fine dinner.,5\nCold soup.,1\n")
    user = start_app(workspace.folder)
    drop(user, folder)
    dialog = user.dialog
    user.wait(lambda: "Box 7" in dialog.fields)
    user.click(dialog.alike, QPoint(8, dialog.alike.height() // 2))
    dialog.place.setText("Inn")
    dialog.fields["Box 7"].setCurrentText("Room type")
    user.choose(dialog.file, "b.csv (2 of 2)")
    assert not dialog.place.text()
    dialog.place.setText("Bistro")
    user.wait(lambda: [row["place_name"] for row in dialog.rows.rows] == ["Bistro"] * 2)
    assert list(dialog.fields) == ["text", "rating"]
    user.click(dialog.confirm)
    user.wait(lambda: not user.page.jobs[0].job.active)
    stored = "select name, count(*), min(room_type) from reviews join places using (place_id)"
    assert query(f"{stored} group by 1 order by 1") == [("Bistro", 2, None), ("Inn", 24, "Garden")]


def test_from_a_link_to_a_live_chart_with_a_pause(start_app, workspace, request):
    one_place = (each for each in invented_observations() if each.place.place_id == "99000202")
    with DemoSites(from_observations(list(islice(one_place, 20)))) as sites:
        user = start_app(workspace.folder)
        user.type(user.page.link.link, link := sites.start_urls("tripadvisor")[0])
        user.page.link.reviews.offer([(10, "10 reviews each")])
        user.choose(user.page.link.reviews, "10 reviews each")
        user.click(user.page.link.start)
        page = user.page
        [crawl] = page.jobs
        user.click(crawl.pause)
        assert "Paused" in crawl.message.text()
        assert user.painted(page.chart) == 0
        user.click(crawl.resume)
        user.wait(lambda: not crawl.job.active)
        assert crawl.message.text().startswith("Finished: 10 new reviews")
        user.wait(lambda: page.chart.table and any(page.chart.table["Value"]))
        assert user.painted(page.chart) > 20
        # A crawl stores no address of this computer as a place's link.
        place = Place(source="tripadvisor", place_id="99000202", place_url=link)
        workspace.inbox.drop(from_observations([Observation(place)]), origin="t", run_id=new_id())
        user.wait(lambda: [(r["collected"], r["url"]) for r in page.coverage.rows] == [(10, link)])
        request.getfixturevalue("no_analysis")
        user.click(page.fetch)
        user.click(user.dialog.confirm)
        user.wait(lambda: not page.jobs[-1].job.active)
    assert page.jobs[-1].message.text().startswith("Finished: 10 new reviews")


def test_places_that_look_alike_are_merged_or_kept_apart(start_app, workspace, query, no_analysis):
    rows = [
        Observation(Place(source=source, place_name=name, city="Bosa"), Review(text=f"On {source}"))
        for source in ("one", "two")
        for name in ("Hotel Sole", "Hotel Luna")
    ]
    workspace.inbox.drop(from_observations(rows), origin="test", run_id=new_id())
    load_inbox(workspace)
    user = start_app(workspace.folder)
    page = user.open("collect")
    user.click(page.tabs.tabBar(), page.tabs.tabBar().tabRect(3).center())
    for name, choice, left in (("Hotel Sole", page.merge, 1), ("Hotel Luna", page.keep_apart, 0)):
        user.click_cell(page.doubles, "name", name=name)
        user.click(choice)
        user.wait(lambda left=left: len(page.doubles.rows) == left)
    assert query("select name from places order by 1") == [("Hotel Luna",)] * 2 + [("Hotel Sole",)]


def test_a_watched_folder_imports_saved_pages_and_nothing_else(
    start_app, workspace, query, tmp_path, no_analysis
):
    (folder := tmp_path / "saved").mkdir()
    user = start_app(workspace.folder)
    page = user.open("collect")
    user.will_choose(folder)
    user.click(page.watch)
    write_own_spreadsheet(folder / "unrelated.csv")
    (assets := folder / "March" / "inn_files").mkdir(parents=True)
    (folder / "March" / "inn.html").write_text(SAVED_PAGE, encoding="utf-8")
    (assets / "advert.html").write_text(SAVED_PAGE.replace("Saved", "Other"), encoding="utf-8")
    user.wait(lambda: page.jobs and not page.jobs[0].job.active)
    assert page.jobs[0].job.status == "done"
    assert query("select name from places") == [("Saved Inn",)]


def test_a_file_that_cannot_be_read_is_a_sentence(start_app, workspace, tmp_path):
    (tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04 cut short")
    user = start_app(workspace.folder)
    user.will_choose(tmp_path / "broken.xlsx")
    user.click(user.page.files.choose)
    user.wait(user.dialog.question.isVisible)
    assert user.dialog.question.message.text().startswith("Cannot read broken.xlsx")
    assert not user.dialog.confirm.isEnabled()


def test_workspaces_can_be_backed_up_created_and_opened(user, tmp_path):
    reviews = user.desk.state.contents.reviews
    (backups := tmp_path / "backups").mkdir()
    user.will_choose(backups)
    user.pick(user.desk.workspace_menu, "Back up")
    user.wait(user.desk.problem.isVisible)
    [backup] = backups.iterdir()

    user.will_choose(tmp_path / "fresh")
    user.pick(user.desk.workspace_menu, "New workspace")
    user.wait(lambda: user.desk.current == "start")
    user.will_choose(backups)
    user.pick(user.desk.workspace_menu, "Open a workspace")
    assert "is not a workspace" in user.desk.problem.message.text()
    user.will_choose(backup)
    user.pick(user.desk.workspace_menu, "Open a workspace")
    user.wait(lambda: user.desk.state.contents.reviews == reviews)
    assert user.desk.state.workspace.folder == backup
