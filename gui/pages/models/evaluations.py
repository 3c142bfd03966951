"""The stored evaluations, drawn and as tables."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from gui.charts.curves import CurveChart
from gui.queries.evaluations import METHODS, Evaluation, read_evaluation
from gui.state import State
from gui.widgets.basics import Choice, button, column, label, row
from gui.widgets.cards import Card
from gui.widgets.cells import columns_for
from gui.widgets.exports import chart_card, offer_export
from gui.widgets.table import Table
from gui.wording import as_words, day
from gui.work.answering import Query, Reading
from gui.work.loader import Steps


class EvaluationsTab(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._found = Evaluation(None, {})
        self.method = Choice("Method", options=((key, each.title) for key, each in METHODS.items()))
        self.method.chosen.connect(state.outdated)
        self.run = button("Evaluate on these reviews", self._run, "primary")
        self.status, self.about = label(role="muted"), label(wrap=True)
        self.charts: list[CurveChart] = []
        self._cards: list[Card] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(12)
        for index in (0, 1):
            self._grid.setColumnStretch(index, 1)
        self.which = Choice("Table")
        self.which.chosen.connect(self._tabulate)
        self.table = Table("The figures", (), "row")
        self.table.setMinimumHeight(300)
        self._figures = Card("The figures", (self.table, 1))
        self._figures.tools.addWidget(self.which)
        offer_export(state, self._figures, self.table)
        heading = Card("", row(self.method, (self.status, 1), self.run), self.about)
        self._nothing = label(
            "The charts and figures of an evaluation appear here, and are kept.", "muted"
        )
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._nothing.setMargin(80)
        self.setLayout(column(heading, self._nothing, self._grid, self._figures, None, gap=12))

    def reading(self) -> Reading:
        return Query(read_evaluation, self.method.value)

    def present(self, found: Evaluation) -> Steps:
        self._found, method = found, METHODS[self.method.value]
        self.about.setText(method.about)
        self.run.setVisible(method.function is not None)
        missing = (
            "Not evaluated yet. It can take some minutes." if method.function else "No topics yet."
        )
        made = f"Evaluated on {day(found.made)}" if found.made else ""
        self.status.setText(made if found.tables else missing)
        plots = [plot for plot in method.plots if found.tables.get(plot.table)]
        while len(self.charts) < len(plots):
            self._add_chart()
            yield
        for index, card in enumerate(self._cards):
            card.setVisible(index < len(plots))
        for plot, card, chart in zip(plots, self._cards, self.charts, strict=False):
            card.title.setText(plot.title)
            card.explain(plot.hint)
            chart.setAccessibleName(plot.title)
            chart.present(plot.points(found.tables[plot.table]), as_words(plot.x), as_words(plot.y))
            yield
        self.which.offer((name, as_words(name)) for name in found.tables)
        self._nothing.setVisible(not found.tables)
        self._figures.setVisible(bool(found.tables))
        self._tabulate()

    def _add_chart(self) -> None:
        chart = CurveChart("Evaluation")
        chart.setMinimumHeight(260)
        card = chart_card(self._state, "Evaluation", chart)
        card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._grid.addWidget(card, *divmod(len(self.charts), 2))
        self.charts.append(chart)
        self._cards.append(card)

    def _tabulate(self) -> None:
        lines = self._found.tables.get(self.which.value, [])
        keys = list(lines[0]) if lines else []
        self.table.set_columns(columns_for({key: as_words(key) for key in keys}, lines))
        self.table.present([line | {"row": number} for number, line in enumerate(lines)])

    def _run(self) -> None:
        job = self._state.start("Evaluation", "study", METHODS[self.method.value].function)
        self.run.setEnabled(False)
        job.succeeded.connect(lambda notes: self._state.tell(notes and job.message))
        job.ended.connect(lambda: self.run.setEnabled(True))
