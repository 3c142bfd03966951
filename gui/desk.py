"""One open workspace: the sidebar, the filter bar, and the page in front."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from etl.warehouse import prepare
from gui import theme
from gui.navigation import DESTINATIONS, Sidebar, first_page, sidebar_button
from gui.pages.page import Page
from gui.preferences import preferences
from gui.queries.places import Contents
from gui.state import State
from gui.widgets.activity import ActivityBar
from gui.widgets.basics import column, icon_button, label, row, unpainted
from gui.widgets.cards import Notice
from gui.widgets.filter_bar import FilterBar
from gui.widgets.import_dialog import ImportDialog
from gui.wording import as_html
from gui.work.answering import catch_up, warm_up
from gui.work.job import Job
from gui.work.loader import PAUSE, Loader, Steps
from gui.work.watched_folder import WatchedFolder
from gui.workspaces import WorkspaceMenu, note_opened

_LONGEST_QUIET = 6
_ONCE = Qt.ConnectionType.SingleShotConnection
_BLOCKED = (
    "The warehouse is being written to, by Guestlens or another program. "
    "This page fills in by itself once that is over."
)


class Desk(QWidget):
    opened = Signal()

    def __init__(self, folder: Path | None) -> None:
        super().__init__()
        self.state = state = State(self, folder)
        self.pages: dict[str, Page] = {}
        self.current = ""
        self._history: list[tuple[str, Any]] = []
        self.watched = WatchedFolder(state)
        self._contents, self._turning, self._dressing = Loader(self), Loader(self), Loader(self)
        self._stamp, self._began = 0, 0.0

        self.workspace_button = sidebar_button("Workspace", "folder-outline")
        self.workspace_button.setToolTip(as_html(str(state.workspace.folder)))
        self.workspace_menu = WorkspaceMenu(self, state)
        self.workspace_button.clicked.connect(self._show_workspace_menu)
        self.theme_button = sidebar_button("Light or dark", "theme-light-dark")
        self.theme_button.clicked.connect(self._switch_theme)
        self.sidebar = Sidebar(state, self.workspace_button, self.theme_button)
        self.back = icon_button("Back", "arrow-left", self._go_back)
        self.back.setShortcut(QKeySequence.StandardKey.Back)
        self.back.setEnabled(False)
        self.filters = FilterBar(state)
        self.loading, self._unfiltered = label(role="muted"), label(role="muted")
        top = QFrame()
        top.setObjectName("topbar")
        top.setMinimumHeight(48)
        top.setLayout(
            row(self.back, (self.filters, 100), self._unfiltered, None, self.loading, margin=8)
        )
        self.problem, self.waiting = Notice(closable=True), Notice()
        self.stack = QStackedWidget()
        self._opening = label("Opening the workspace…", "muted")
        self._opening.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.stack.addWidget(self._opening)
        self.activity = ActivityBar(state)
        main = column(top, self.problem, self.waiting, (self.stack, 1), self.activity, gap=0)
        self._frame = (self.sidebar, top, self.problem, self.waiting, self._opening, self.activity)
        theme.dress(*self._frame)
        self.setLayout(row(self.sidebar, (main, 1), gap=0))

        self._slow = QTimer(self, singleShot=True, interval=300)
        self._slow.timeout.connect(lambda: self.loading.setText("Updating…"))
        self._blocked = self._held_up = ""
        QShortcut(QKeySequence.StandardKey.Find, self, self._find)
        state.navigated.connect(self._go)
        state.outdated.connect(self._outdate)
        state.failed.connect(self.problem.say)
        state.job_started.connect(self._mind)
        state.told.connect(self.problem.tell)
        state.watcher.written.connect(self._follow)
        state.watcher.held_up.connect(self._hold_up)
        state.watcher.lost.connect(self.problem.say)
        self._contents.failed.connect(self._fail_to_open)
        self._contents.blocked.connect(self._block)
        self._catch_up(self._opened, whole=False)

    @property
    def page(self) -> Page | None:
        return self.pages.get(self.current)

    def leave(self) -> None:
        """Remember where the user was, and stop all work."""
        if self.page:
            target = self.page.target if self.current in ("place", "compare") else None
            where = {"page": self.current, "target": target, "filters": self.filters.remembered()}
            self.state.remember("view", where)
        for loader in self.findChildren(Loader):
            loader.cancel()
        self.state.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        ImportDialog(
            self, self.state, [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]
        )

    def _catch_up(self, done: Callable[[tuple[int, Contents]], None], *, whole: bool) -> None:
        def work() -> tuple[int, Contents]:
            self._began = time.monotonic()
            prepare(self.state.workspace)
            return self.state.ask(partial(catch_up, whole=whole)).result()

        self._contents.load(work, done, outdates=False)

    def _opened(self, found: tuple[int, Contents]) -> None:
        self._stamp, held = found
        remembered = self.state.recall("view", {})
        self.state.contents = held
        self.filters.offer()
        self.filters.restore(remembered.get("filters", {}))
        offered = self.sidebar.offer()
        if remembered.get("page") in offered or (remembered.get("page") == "place" and held.kinds):
            self._show(remembered["page"], remembered["target"])
        else:
            self._show(*first_page(self.state.contents))
        self.state.watcher.start(self._stamp)
        note_opened(self.state.workspace.folder)
        self.setAcceptDrops(True)
        self.opened.emit()
        if self.page and not self.page.loader.idle:
            self.page.loader.working.connect(self._complete, _ONCE)
        else:
            self._complete()

    def _fail_to_open(self, sentence: str) -> None:
        self._opening.setText("This workspace could not be opened.")
        self.problem.say(sentence)

    def _complete(self) -> None:
        """Prepare what other pages need while the user looks at the first."""
        self._follow()
        self.state.ask(warm_up)

    def _follow(self) -> None:
        self._catch_up(self._take_changes, whole=True)

    def _take_changes(self, found: tuple[int, Contents]) -> None:
        if self._stamp == found[0]:
            return
        self._stamp, self.state.contents = found
        # Following every write of a crawl would leave a large workspace no time for the user.
        self.state.watcher.keep_quiet(min(4 * (time.monotonic() - self._began), _LONGEST_QUIET))
        self.filters.offer()
        offered = self.sidebar.offer()
        self._outdate(by_user=False)
        if self.current not in offered and not (self.current == "place" and found[1].kinds):
            self._history.clear()
            self._show(*first_page(self.state.contents))

    def _outdate(self, by_user: bool = True) -> None:
        for page in self.pages.values():
            page.stale = True
        if self.page:
            self.page.reload(by_user)

    def _go(self, key: str, target: Any) -> None:
        if self.page and (key, target) != (self.current, self.page.target):
            self._history.append((self.current, self.page.target))
        self.problem.say("")
        self._show(key, target)

    def _go_back(self) -> None:
        self._show(*self._history.pop())

    def _show(self, key: str, target: Any) -> None:
        if key not in self.pages:
            self.pages[key] = page = DESTINATIONS[key].build(self.state)
            page.loader.blocked.connect(self._block)
            page.loader.working.connect(partial(self._note_work, key))
            page.setParent(self.stack)
        if self.page and key != self.current:
            self.page.leave()
        self.current, page = key, self.pages[key]
        page.enter(target)
        if page.stale:
            page.reload()
        self._turning.pace(self._turn_to(page))
        self.back.setEnabled(bool(self._history))
        self._note_work(key, not page.loader.idle)

    def _turn_to(self, page: Page) -> Steps:
        yield PAUSE
        theme.dress(page)
        yield
        with unpainted(self.stack):
            if self.stack.indexOf(page) < 0:
                self.stack.addWidget(page)
            self.stack.setCurrentWidget(page)
            self.filters.setVisible(page.unfiltered is None)
            self._unfiltered.setText(page.unfiltered or "")
            yield PAUSE

    def _mind(self, job: Job) -> None:
        """A crawl or an import that fails says so itself on the Collect page."""
        if job in self.state.listed_jobs:
            job.failed.connect(
                lambda why: self.problem.say("" if self.current == "collect" else why)
            )

    def _note_work(self, key: str, working: bool) -> None:
        if key == self.current:
            self._slow.start() if working else self._slow.stop()
            self.loading.clear()
            self.sidebar.mark(self.pages[key].section or key)

    def _block(self, blocked: bool) -> None:
        self._blocked = _BLOCKED if blocked else ""
        self.waiting.say(self._held_up or self._blocked)

    def _hold_up(self, reason: str) -> None:
        self._held_up = reason
        self.waiting.say(self._held_up or self._blocked)

    def _show_workspace_menu(self) -> None:
        opener = self.workspace_button
        self.workspace_menu.popup(opener.mapToGlobal(opener.rect().topRight()))

    def _find(self) -> None:
        if search := getattr(self.page, "search", None):
            search.setFocus()
            search.selectAll()

    def _switch_theme(self) -> None:
        theme.apply(theme.DARK if theme.current() is theme.LIGHT else theme.LIGHT)
        preferences().setValue("theme", theme.current().name)
        self.state.outdated.emit()
        self._dressing.pace(self._dress())

    def _dress(self) -> Steps:
        with unpainted(self):
            for part in filter(None, (*self._frame, self.page)):
                yield
                theme.dress(part)
            yield PAUSE
