"""The user's own SQL. It runs read-only in another process, with no access to files or network."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTabWidget, QTreeWidget, QTreeWidgetItem

from gui.charts.curves import CurveChart
from gui.pages.page import Page
from gui.queries.catalogue import Catalogue, catalogue, save_query
from gui.queries.scope import Row
from gui.state import State
from gui.widgets.basics import Choice, Line, button, column, holding, label, row
from gui.widgets.cards import Card, Notice
from gui.widgets.cells import Column, Number, columns_for
from gui.widgets.dialog import ask_name, confirm, unless_taken
from gui.widgets.exports import TABLE_FORMATS, announce_when_saved, ask_where, offer_export
from gui.widgets.sql_editor import SqlEditor
from gui.widgets.table import Table
from gui.wording import as_html, count_of
from gui.work.answering import Query, Reading
from gui.work.job import Job

_MOST_ROWS, _MOST_HISTORY = 2000, 50
_EXAMPLE = """-- What do guests complain about most?
select aspect, count(*) as complaints
from aspect_opinions
where polarity = 'negative' and aspect != 'other'
group by aspect
order by complaints desc limit 10"""


class SqlPage(Page):
    unfiltered = ""

    def __init__(self, state: State) -> None:
        super().__init__(state, "SQL")
        self.subtitle.setText(
            "Ask the warehouse anything. Queries only read, so nothing can break."
        )
        self._job: Job | None = None
        self._answered = ""
        self._tables: list[Row] = []
        self.editor = SqlEditor()
        self.editor.setPlainText(state.recall("query", _EXAMPLE))
        self.editor.textChanged.connect(lambda: state.remember("query", self.editor.toPlainText()))
        self.editor.submitted.connect(self._run)
        self.run = button("Run", self._run, "primary")
        self.run.setToolTip("Ctrl+Enter")
        self.cancel = button("Cancel", self._cancel)
        self.save = button("Save query…", self._save)
        self.export = button("Export result…", self._export)
        self.outcome = Line(role="muted")
        self.problem = Notice()
        self.problem.message.setFont(self.editor.font())
        controls = row(self.run, self.cancel, (self.outcome, 1), self.save, self.export)
        work = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=12)
        work.addWidget(Card("", (self.editor, 1), controls))
        work.addWidget(self._results())
        work.setSizes([220, 400])
        whole = QSplitter(childrenCollapsible=False, handleWidth=12)
        whole.addWidget(self._browser())
        whole.addWidget(work)
        whole.setSizes([280, 860])
        self.lay_out((whole, 1))
        self._show_running(False)

    def _browser(self) -> Card:
        self.schema = QTreeWidget()
        self.schema.setHeaderHidden(True)
        self.schema.setIndentation(14)
        self.schema.setAccessibleName("Tables and columns")
        self.schema.itemActivated.connect(lambda item: self.editor.insertPlainText(item.text(0)))
        self.saved = Table("Saved queries", [Column("name", "Name")], "name", opens=True)
        self.history = Table("History", [Column("query", "Latest first")], "query", opens=True)
        for table in (self.saved, self.history):
            table.opened.connect(lambda chosen: self.editor.replace_all(chosen["query"]))
        self.delete = button("Delete…", self._delete)
        self.browser = QTabWidget()
        self.browser.addTab(self.schema, "Tables")
        self.browser.addTab(holding(column(self.saved, row(None, self.delete))), "Saved")
        self.browser.addTab(self.history, "History")
        self._show_history()
        return Card("", (self.browser, 1))

    def _results(self) -> Card:
        self.table = Table("Result", (), "row")
        self.table.present([], "Run a query to see its rows.")
        self.chart = CurveChart("Chart of the result")
        self.across, self.values = Choice("Column along the axis"), Choice("Column of values")
        for choice in (self.across, self.values):
            choice.chosen.connect(self._draw)
        drawing = Card("", (self.chart, 1))
        drawing.setObjectName("paper")
        choices = row(self.values, label("by", "muted"), self.across, None, drawing.tools)
        drawing.body.insertLayout(0, choices)
        offer_export(self.state, drawing, self.chart)
        self.views = QTabWidget()
        self.views.addTab(self.table, "Table")
        self.views.addTab(drawing, "Chart")
        return Card("", self.problem, (self.views, 1))

    def reading(self) -> Reading:
        return Query(catalogue)

    def present(self, found: Catalogue) -> None:
        self.saved.present(found.saved, "Queries that you save are kept with the workspace.")
        self.delete.setVisible(bool(found.saved))
        names = [table["name"] for table in found.tables]
        names += [each[0] for table in found.tables for each in table["columns"]]
        self.editor.learn(found.keywords, names)
        self._draw()
        if found.tables == self._tables:
            return
        self._tables = found.tables
        self.schema.clear()
        for table in found.tables:
            parent = QTreeWidgetItem(self.schema, [table["name"]])
            parent.setToolTip(0, as_html(table["about"] or table["name"]))
            for name, kind, about in table["columns"]:
                tip = as_html(f"{kind.lower()}\n{about or ''}".strip())
                QTreeWidgetItem(parent, [name]).setToolTip(0, tip)

    def _run(self) -> None:
        self._cancel()
        selected = self.editor.textCursor().selection().toPlainText()
        sql = (selected or self.editor.toPlainText()).strip()
        earlier = self.state.recall("history", [])
        self.state.remember("history", list(dict.fromkeys([sql, *earlier]))[:_MOST_HISTORY])
        self._show_history()
        self.problem.say("")
        self.outcome.setText("Running…")
        self._job = self.state.start("SQL", "query", sql, _MOST_ROWS, grace=0, quiet=True)
        self._job.succeeded.connect(lambda answer: self._show_answer(sql, *answer))
        self._job.failed.connect(self._fail)
        self._show_running(True)

    def _cancel(self) -> None:
        if self._job and self._job.active:
            self._job.cancel()
            self.outcome.setText("Cancelled")
        self._show_running(False)

    def _fail(self, sentence: str) -> None:
        self._show_answer("", [], [], 0)
        self.outcome.setText("")
        self.problem.say(sentence[:1000])

    def _show_running(self, running: bool) -> None:
        self.cancel.setEnabled(running)
        self.export.setEnabled(bool(self._answered) and not running)

    def _show_history(self) -> None:
        queries = [{"query": each} for each in self.state.recall("history", []) if each]
        self.history.present(queries, "The queries that you run are listed here.")

    def _show_answer(self, sql: str, names: list[str], values: list[list[Any]], total: int) -> None:
        self._answered = sql
        self._show_running(False)
        shown = f", of which the first {_MOST_ROWS:,} are shown" if total > _MOST_ROWS else ""
        self.outcome.setText(count_of(total, "row") + shown)
        titles = {str(index): name for index, name in enumerate(names)}
        lines = [
            dict(zip(titles, line, strict=True), row=number)
            for number, line in enumerate(zip(*values, strict=True))
        ]
        columns = columns_for(titles, lines, "null")
        self.table.set_columns(columns)
        self.table.present(lines, "The query found no rows." if sql else "")
        self.across.offer((each.key, each.title) for each in columns)
        self.values.offer((each.key, each.title) for each in columns if isinstance(each, Number))
        if self.values.value == self.across.value:
            self.values.choose(columns[-1].key if columns else None)
        self._draw()

    def _draw(self) -> None:
        x, y = self.across.value, self.values.value
        points = [(line[x], line[y]) for line in self.table.rows] if y else []
        names = (self.across.currentText(), self.values.currentText())
        self.chart.present({names[1]: points}, *names, "A chart needs a column of numbers.")

    def _save(self) -> None:
        workspace, sql, chosen = self.state.workspace, self.editor.toPlainText(), self.saved.current

        def store(name: str) -> None:
            taken = {each["name"] for each in self.saved.rows}
            save = partial(self.state.run, partial(save_query, workspace, name, sql))
            unless_taken(self, name, taken, save)
            self.browser.setCurrentIndex(1)

        ask_name(self, "Name this query", chosen["name"] if chosen else "", store)

    def _delete(self) -> None:
        if chosen := self.saved.current:
            workspace, name = self.state.workspace, chosen["name"]
            confirm(
                self,
                "Delete this query?",
                name,
                "Delete",
                lambda: self.state.run(lambda: save_query(workspace, name, None)),
            )

    def _export(self) -> None:
        if path := ask_where(self, "Result", TABLE_FORMATS):
            job = self.state.start("Export", "export_query", self._answered, path, grace=20)
            announce_when_saved(self.state, job, path)
