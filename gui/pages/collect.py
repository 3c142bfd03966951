"""Bringing reviews in, and seeing them arrive."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QFrame, QProgressBar, QPushButton, QTabWidget

from gui.charts.timeline import TimeChart
from gui.navigation import first_page
from gui.pages.page import Page
from gui.queries.intake import Intake, intake
from gui.queries.scope import Scope, Selection
from gui.queries.timeline import Period
from gui.state import State
from gui.widgets.basics import button, column, columns, holding, icon_button, label, row
from gui.widgets.cards import Card
from gui.widgets.cells import Column, Number
from gui.widgets.dialog import confirm
from gui.widgets.exports import chart_card
from gui.widgets.sources import FileCard, LinkCard
from gui.widgets.table import Table
from gui.wording import count_of, day, source_name, without_commands
from gui.work.answering import Query, Reading
from gui.work.job import Job
from gui.work.watched_folder import WatchedFolder

_COVERAGE = (
    Column("name", "Place"),
    Column("source", "Source", 104, source_name),
    Number("stated", "Stated", 72, about="How many reviews the site says that the place has."),
    Number("collected", "Collected", 82),
    Number("missing", "Missing", 74),
)
_IMPORTS = (
    Column("origin", "File or site"),
    Column("loaded_at", "When", 140, lambda when: f"{day(when)}, {when:%H:%M}"),
    Number("new_reviews", "New", 70),
    Number("known_reviews", "Known", 70),
    Number("rejected", "Left out", 74),
)
_REJECTED = (
    Column("file", "File", 160),
    Number("line", "Line", 64),
    Column("reason", "Why", write=without_commands),
)
_DOUBLES = (
    Column("name", "Place"),
    Column("source", "Source", 104, source_name),
    Column("other_name", "Looks like"),
    Column("other_source", "Source", 104, source_name),
)


class JobView(QFrame):
    """A crawl or an import: what it is doing or how it ended, and its controls."""

    def __init__(self, state: State, job: Job) -> None:
        super().__init__()
        self.setObjectName("card")
        self.job = job
        self.message = label(wrap=True)
        self.pause = button("Pause", job.pause)
        self.resume = button("Resume", job.resume, "primary")
        self.stop = button("Stop", job.cancel)
        self.results = button(
            "See the results", lambda: state.go(*first_page(state.contents)), "primary"
        )
        self._dismiss = icon_button("Dismiss", "close", self.hide)
        self._moving = QProgressBar(minimum=0, maximum=0, textVisible=False)
        self._moving.setFixedWidth(90)
        controls = (self._moving, self.pause, self.resume, self.stop, self.results, self._dismiss)
        self.setLayout(
            row(label(job.title, "strong"), (self.message, 1), *controls, gap=12, margin=12)
        )
        job.changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        status = self.job.status
        said = {"paused": "Paused. What was collected is kept.", "stopping": "Stopping…"}
        self.message.setText(said.get(status, self.job.message))
        self._moving.setVisible(status in ("running", "stopping"))
        self.pause.setVisible(status == "running")
        self.resume.setVisible(status == "paused")
        self.stop.setVisible(status in ("running", "paused"))
        self.results.setVisible(status == "done")
        self._dismiss.setVisible(not self.job.active)


class CollectPage(Page):
    unfiltered = ""

    def __init__(self, state: State) -> None:
        super().__init__(state, "Collect")
        self.files, self.link = FileCard(state), LinkCard(state)
        watched = state.findChild(WatchedFolder)
        assert watched
        self._watched = watched
        self.watch = button("", self._toggle_watch)
        self._watching = label(role="muted", wrap=True)
        self.files.buttons.insertWidget(1, self.watch)
        self.files.add(self._watching)
        watched.changed.connect(self._show_watch)
        self._show_watch()

        self.jobs: list[JobView] = []
        self._job_list = column()
        self.chart = TimeChart("All reviews over time", "review")
        self.chart.picked.connect(self._open_period)
        self.coverage = Table("Stated and collected", _COVERAGE, "listing_id")
        self.coverage.opened.connect(partial(state.open_place, filtered=False))
        self.imports = Table("History", _IMPORTS, "run_id")
        self.rejected = Table("Rows left out", _REJECTED, "id")
        self.doubles = Table("Same place twice", _DOUBLES, "id")
        self.doubles.opened.connect(partial(state.open_place, filtered=False))
        self.fetch = button("Fetch what is missing", self._fetch_gaps)
        self.undo = button("Undo…", self._undo)
        self.merge = button("Merge", lambda: self._settle("Merging", "merge_places"))
        self.keep_apart = button("Keep apart", lambda: self._settle("Saving", "dismiss_suggestion"))
        self.tabs = QTabWidget()
        self._row_actions = {self.imports: [self.undo], self.doubles: [self.merge, self.keep_apart]}
        self._add_tab(self.coverage, self.fetch)
        self._add_tab(self.imports, self.undo)
        self._add_tab(self.rejected)
        self._add_tab(self.doubles, self.merge, self.keep_apart)
        arrivals = chart_card(
            state, "All reviews over time", self.chart, hint="Positive share and count"
        )
        self.lay_out(
            columns((self.files, 9), (self.link, 11)),
            self._job_list,
            (columns((arrivals, 9), (Card("", (self.tabs, 1)), 11)), 1),
        )
        for job in state.listed_jobs:
            self._list(job)
        state.job_started.connect(self._list)

    def reading(self) -> Reading:
        return Query(intake)

    def present(self, found: Intake) -> None:
        places = count_of(sum(self.state.contents.kinds.values()), "place")
        reviews = self.state.contents.reviews
        self.subtitle.setText(
            f"{count_of(reviews, 'review')} of {places} so far" if reviews else "No reviews yet"
        )
        self.chart.present(found.over_time, "Dated reviews are charted here as they arrive.")
        self.coverage.present(
            found.coverage, "After a crawl, each place's stated and collected reviews show here."
        )
        if found.imports and not (self.imports.rows or found.coverage):
            self.tabs.setCurrentIndex(1)
        self.imports.present(found.imports, "Nothing has been imported or collected yet.")
        self.rejected.present(found.rejected, "No row of any file was left out.")
        self.doubles.present(found.doubles, "No two places look like the same one.")
        doubled = f" ({len(found.doubles)})" if found.doubles else ""
        self.tabs.setTabText(3, self.doubles.accessibleName() + doubled)
        self._enable_actions()

    def _add_tab(self, table: Table, *actions: QPushButton) -> None:
        table.selected.connect(self._enable_actions)
        self.tabs.addTab(holding(column(table, row(None, *actions))), table.accessibleName())

    def _enable_actions(self) -> None:
        is_busy = any(job.active for job in self.state.listed_jobs)
        self.fetch.setEnabled(not is_busy and any(each["missing"] for each in self.coverage.rows))
        for table, actions in self._row_actions.items():
            for action in actions:
                action.setEnabled(table.current is not None)

    def _list(self, job: Job) -> None:
        if job not in self.state.listed_jobs:
            return
        for view in self.jobs:
            if not view.job.active:
                view.hide()
        job.changed.connect(self._enable_actions)
        self.jobs.append(JobView(self.state, job))
        self._job_list.addWidget(self.jobs[-1])

    def _show_watch(self) -> None:
        folder = self._watched.folder
        self.watch.setText("Stop watching" if folder else "Watch a folder…")
        self.watch.setToolTip("Pages that you save into it from your browser are imported.")
        self._watching.setText(self._watched.trouble or f"Importing pages saved into {folder}")
        self._watching.setVisible(folder is not None)

    def _toggle_watch(self) -> None:
        if self._watched.folder:
            self._watched.watch(None)
        elif chosen := QFileDialog.getExistingDirectory(
            self, "The folder that you save pages into"
        ):
            self._watched.watch(Path(chosen))

    def _fetch_gaps(self) -> None:
        short = [each for each in self.coverage.rows if each["missing"]]
        missing = count_of(sum(each["missing"] for each in short), "review")
        urls = [each["url"] for each in short if each["url"]]
        confirm(
            self,
            "Fetch what is missing?",
            f"Guestlens will ask the sites for {missing} of {count_of(len(short), 'place')}.",
            "Fetch",
            lambda: self.state.collect("Crawl", "fetch_missing", urls),
        )

    def _undo(self) -> None:
        if run := self.imports.current:
            confirm(
                self,
                f"Undo {run['origin']}?",
                "The reviews that only it brought are removed, and the rest are analysed again.",
                "Undo",
                lambda: self.state.change("Undo", "etl.removal:undo_import", run["run_id"]),
            )

    def _settle(self, title: str, function: str) -> None:
        if pair := self.doubles.current:
            self.state.change(
                title, f"etl.merging:{function}", pair["place_id"], pair["other_place_id"]
            )

    def _open_period(self, picked: tuple[str, Period]) -> None:
        self.state.show_reviews(Selection(Scope(picked[1].start, picked[1].end)))
