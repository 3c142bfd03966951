"""Sliders for how much each topic matters to the user."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from gui import theme
from gui.queries.scope import Row
from gui.queries.search import matches
from gui.widgets.basics import Line, button, column, field, label, row

_STEPS = (0, 0.25, 0.5, 1, 2, 4, 8)
_SLIDERS = 12


class Weights(QWidget):
    """Shows the topics that were given a weight, then the largest, or those searched for."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.values: dict[str, float] = {}
        self.shown: list[Row] = []
        self._topics: list[Row] = []
        self._theme: theme.Theme | None = None
        self.search = field("Find a topic", icon="magnify")
        self.search.textChanged.connect(self._fill)
        self.reset = button("Reset", self._reset)
        self.sliders = [QSlider(Qt.Orientation.Horizontal) for _ in range(_SLIDERS)]
        self._labels = [(label(), Line(), label(role="muted")) for _ in self.sliders]
        grid = QGridLayout()
        grid.setColumnStretch(1, 1)
        grid.setColumnMinimumWidth(3, 44)
        for index, (slider, (sign, name, times)) in enumerate(
            zip(self.sliders, self._labels, strict=True)
        ):
            slider.setRange(0, len(_STEPS) - 1)
            slider.setPageStep(1)
            slider.setFixedWidth(120)
            slider.valueChanged.connect(partial(self._weigh, index))
            for position, widget in enumerate((sign, name, slider, times)):
                grid.addWidget(widget, index, position)
        self.setLayout(column(row((self.search, 1), self.reset), grid, None, margin=4))

    def offer(self, topics: list[Row]) -> None:
        # The sliders must stay in their order while one of them is dragged.
        if (topics, theme.current()) != (self._topics, self._theme):
            self._topics, self._theme = topics, theme.current()
            self._fill()

    def _fill(self) -> None:
        found = [
            topic
            for topic in self._topics
            if matches(self.search.text(), f"{topic['label']} {topic['terms']}")
        ]
        self.shown = sorted(found, key=lambda topic: topic["topic_id"] not in self.values)[
            :_SLIDERS
        ]
        for index, slider in enumerate(self.sliders):
            for widget in (slider, *self._labels[index]):
                widget.setVisible(index < len(self.shown))
        for topic, slider, (sign, name, times) in zip(
            self.shown, self.sliders, self._labels, strict=False
        ):
            weight, is_praise = self.values.get(topic["topic_id"], 1), topic["side"] == "positive"
            sign.setText("+" if is_praise else "−")
            sign.setStyleSheet(
                f"color: {theme.current().good if is_praise else theme.current().bad}"
            )
            name.setText(topic["label"])
            times.setText(f"× {weight:g}")
            slider.setAccessibleName(f"Weight of {topic['label']}")
            with QSignalBlocker(slider):
                slider.setValue(_STEPS.index(weight))

    def _weigh(self, index: int, step: int) -> None:
        self.values[self.shown[index]["topic_id"]] = _STEPS[step]
        self._labels[index][2].setText(f"× {_STEPS[step]:g}")
        self.changed.emit()

    def _reset(self) -> None:
        self.values = {}
        self._fill()
        self.changed.emit()
