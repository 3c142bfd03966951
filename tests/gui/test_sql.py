import csv

from PySide6.QtCore import Qt


def run(user, page, sql):
    page.editor.setPlainText(sql)
    user.click(page.run)
    user.wait(lambda: not page.cancel.isEnabled())


def test_from_a_query_to_its_chart_and_export(user, tmp_path):
    page = user.open("sql")
    run(user, page, "select kind, count(*) as places from places group by 1 order by 1")
    assert page.table.tabulate() == {"kind": ["hotel", "museum", "restaurant"], "places": [9, 1, 8]}
    user.click(page.views.tabBar(), page.views.tabBar().tabRect(1).center())
    assert user.painted(page.chart) > 5000
    user.will_choose(tmp_path / "kinds.csv")
    user.click(page.export)
    user.wait_for_file(tmp_path / "kinds.csv")
    with (tmp_path / "kinds.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[:2] == [["kind", "places"], ["hotel", "9"]]


def test_queries_can_neither_write_nor_reach_files(user, tmp_path):
    page = user.open("sql")
    (tmp_path / "private.csv").write_text("a\n1")
    for sql, cause in (
        ("delete from own.saved_queries", "read-only"),
        (f"from read_csv('{tmp_path / 'private.csv'}')", "disabled"),
    ):
        run(user, page, sql)
        assert cause in page.problem.message.text()
        assert not page.table.rows


def test_an_endless_query_can_be_cancelled_and_frees_the_warehouse(user, analysed):
    page = user.open("sql")
    page.editor.setPlainText("select sum(range) from range(100000000000000)")
    user.click(page.run)
    [job] = user.desk.state.jobs
    user.wait(lambda: job.message == "Running the query")
    user.click(page.cancel)
    user.wait(lambda: not job.active)
    assert (job.status, page.outcome.text()) == ("stopped", "Cancelled")
    with analysed.write():
        assert page.history.rows[0]["query"].startswith("select sum")


def test_completion_and_saved_queries(user, qtbot):
    page = user.open("sql")
    page.editor.clear()
    user.type(page.editor, "from review_sent")
    qtbot.keyClick(page.editor.completer.popup(), Qt.Key.Key_Return)
    assert page.editor.toPlainText() == "from review_sentiment"
    user.click(page.save)
    user.type(user.dialog.focusWidget(), "Mine")
    user.click(user.dialog.confirm)
    user.wait(lambda: page.saved.rows)
    page.editor.clear()
    user.click_cell(page.saved, "name", name="Mine")
    assert page.editor.toPlainText() == "from review_sentiment"
    user.click(page.save)
    user.click(user.dialog.confirm)
    assert user.dialog.windowTitle() == "Replace Mine?"
