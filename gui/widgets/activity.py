"""The strip that shows what is running in the background, and lets the user stop it."""

from PySide6.QtWidgets import QFrame, QProgressBar

from gui.state import State
from gui.widgets.basics import Line, button, row
from gui.work.job import Job
from gui.work.tasks import UP_TO_DATE


class ActivityBar(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("activity")
        self._state = state
        self._job: Job | None = None
        self.message = Line(role="muted")
        self.stop = button("Stop", self._stop, "link")
        self.resume = button("Resume", state.watcher.retry, "link")
        self._moving = QProgressBar(minimum=0, maximum=0, textVisible=False)
        self._moving.setFixedWidth(90)
        layout = row(self._moving, (self.message, 1), self.stop, self.resume, gap=10)
        layout.setContentsMargins(20, 3, 12, 3)
        self.setLayout(layout)
        self.hide()
        state.job_started.connect(self._follow)

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()

    def _follow(self, job: Job) -> None:
        job.changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        analysis = self._state.watcher.job
        busy = [job for job in self._state.jobs if job.active and job.message != UP_TO_DATE]
        self._job = next((job for job in busy if job is not analysis), busy[0] if busy else None)
        halted = analysis is not None and analysis.status in ("stopped", "failed")
        if self._job:
            doing = self._job.message if self._job.status == "running" else self._job.status
            self.message.setText(f"{self._job.title}: {doing}")
        else:
            self.message.setText("The analysis is stopped, so some figures may be out of date.")
        self._moving.setVisible(self._job is not None and self._job.status != "paused")
        self.stop.setVisible(self._job is not None)
        self.resume.setVisible(self._job is None)
        self.setVisible(self._job is not None or halted)
