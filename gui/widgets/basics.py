"""Labels, buttons, choices and layouts. Any text given to them is shown as it is."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from gui import theme
from gui.wording import as_html

Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""What a layout holds: a widget or layout, one with its stretch, or None for empty space."""


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    if wrap:
        result.setMinimumWidth(1)
    return result


class Markup(QLabel):
    """Wrapped HTML. Users' text must be escaped before it goes in.

    It measures its text only at the width that it has. Layouts would have a plain label try several
    widths, whenever anything on its page changes.
    """

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self._height = 0
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self._measure()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._measure()

    def sizeHint(self) -> QSize:
        return QSize(300, self._height)

    def minimumSizeHint(self) -> QSize:
        return QSize(1, self._height)

    def hasHeightForWidth(self) -> bool:
        return False

    def _measure(self) -> None:
        self._height = max(0, self.heightForWidth(self.width()))
        self.updateGeometry()


class Line(QLabel):
    """One line of text that ends in an ellipsis rather than widen the window."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def setText(self, text: str) -> None:
        super().setText(text.replace("\n", " "))

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, self.width() + 1
        )
        self.setToolTip("" if shown == self.text() else as_html(self.text()))
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


def literal(text: str) -> str:
    """Text for a button or a menu, where a lone ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def button(
    text: str, action: Callable[[], object] | None = None, role: str = "", icon: str = ""
) -> QPushButton:
    result = QPushButton(literal(text))
    result.setProperty("role", role)
    result.setCursor(Qt.CursorShape.PointingHandCursor)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    # So that Enter presses it, also outside a dialog.
    result.setAutoDefault(True)
    if icon:
        result.setIcon(theme.icon(icon))
    if action:
        result.clicked.connect(lambda: action())
    return result


def icon_button(name: str, icon: str, action: Callable[[], object] | None = None) -> QPushButton:
    result = button("", action, "quiet", icon)
    result.setIconSize(QSize(18, 18))
    result.setAccessibleName(name)
    result.setToolTip(name)
    return result


def with_menu(opener: QPushButton, actions: Mapping[str, Callable[[], object]]) -> QPushButton:
    menu = QMenu(opener)
    for text, action in actions.items():
        menu.addAction(literal(text), action)
    opener.setMenu(menu)
    return opener


def field(name: str, placeholder: str = "", icon: str = "") -> QLineEdit:
    result = QLineEdit(placeholderText=placeholder or name, clearButtonEnabled=True)
    result.setAccessibleName(name)
    if icon:
        result.addAction(theme.icon(icon), QLineEdit.ActionPosition.LeadingPosition)
    return result


class Choice(QComboBox):
    """A drop-down list of values. With `anything`, its first entry stands for None."""

    chosen = Signal()

    def __init__(self, name: str, anything: str = "", options: Iterable[tuple[Any, str]] = ()):
        super().__init__(maxVisibleItems=16)
        self._anything = [(None, anything)] if anything else []
        self._options: list[tuple[Any, str]] = []
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(230)
        self.offer(options)
        self.currentIndexChanged.connect(self._announce)

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][0] if self._options else None

    def offer(self, options: Iterable[tuple[Any, str]]) -> None:
        """Replace the options, and keep the chosen value if it is still among them."""
        offered, value = [*self._anything, *options], self.value
        if offered != self._options:
            self._options = offered
            with QSignalBlocker(self):
                self.clear()
                self.addItems([text for _, text in offered])
            self.choose(value)

    def choose(self, value: Any) -> None:
        """Show a value, without saying that the user chose it."""
        values = [each for each, _ in self._options]
        with QSignalBlocker(self):
            self.setCurrentIndex(values.index(value) if value in values else 0)
        self._mark()

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().boundedTo(QSize(100, 100))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a page must not change the choices that pass under the pointer."""
        event.ignore()

    def _announce(self) -> None:
        self._mark()
        self.chosen.emit()

    def _mark(self) -> None:
        restyle(self, "set", bool(self._anything) and self.currentIndex() > 0)


@contextmanager
def unpainted(widget: QWidget) -> Iterator[None]:
    """Hold back a widget's painting, so that several changes cost only one."""
    widget.setUpdatesEnabled(False)
    try:
        yield
    finally:
        widget.setUpdatesEnabled(True)


def restyle(widget: QWidget, name: str, value: bool) -> None:
    """Set a property that the style sheet looks at."""
    if value != bool(widget.property(name)):
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def row(*parts: Part, gap: int = 8, margin: int = 0) -> QBoxLayout:
    return fill(_spaced(QHBoxLayout(), gap, margin), parts)


def column(*parts: Part, gap: int = 8, margin: int = 0) -> QBoxLayout:
    return fill(_spaced(QVBoxLayout(), gap, margin), parts)


def columns(*parts: tuple[QWidget, int]) -> QBoxLayout:
    """Cards side by side, in these proportions whatever they hold."""
    for widget, _ in parts:
        policy = widget.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        widget.setSizePolicy(policy)
    return row(*parts, gap=12)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def fill(layout: QBoxLayout, parts: Iterable[Part]) -> QBoxLayout:
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def _spaced(layout: QBoxLayout, gap: int, margin: int) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    return layout
