"""The boxes of a page: cards, headline tiles and notices."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QLayout, QSizePolicy

from gui import theme
from gui.queries.headline import Figure
from gui.queries.shares import Change
from gui.widgets.basics import Line, Part, button, column, fill, icon_button, label, restyle, row
from gui.wording import as_html, joined

_MILLISECONDS_TO_READ_A_LETTER = 80


class Card(QFrame):
    """A titled box. `about` is its help text, where the methods' own terms belong."""

    def __init__(self, title: str, *parts: Part, hint: str = "", about: str = "") -> None:
        super().__init__()
        self.setObjectName("card")
        self.title = Line(title, "heading")
        self.hint = Line(hint, "muted")
        self.tools = row(gap=4)
        self.setAccessibleName(title)
        self.setAccessibleDescription(about)
        self.body = column(*parts, margin=14)
        self.setLayout(self.body)
        if title:
            self.body.insertLayout(0, column(self._heading(about), self.hint, gap=1))
            self.explain(hint)

    def _heading(self, about: str) -> QLayout:
        heading = row(self.title, gap=6)
        if about:
            mark = label()
            mark.setToolTip(as_html(about))
            mark.setPixmap(theme.icon("information-outline").pixmap(15, 15))
            heading.addWidget(mark)
        heading.addStretch(1)
        heading.addLayout(self.tools)
        heading.addStrut(24)
        return heading

    def add(self, *parts: Part) -> None:
        fill(self.body, parts)

    def explain(self, hint: str) -> None:
        self.hint.setText(hint)
        self.hint.setVisible(bool(hint))


class Excuse(Card):
    """What stands in for a page that needs more reviews."""

    def __init__(self, add_reviews: Callable[[], object]) -> None:
        self._what, self._why = label(role="heading"), label(role="muted", wrap=True)
        self._why.setFixedWidth(480)
        for line in (self._what, self._why):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        add = button("Add reviews", add_reviews, "primary")
        super().__init__(
            "", None, self._what, row(None, self._why, None), row(None, add, None), None
        )
        self.hide()

    def say(self, what: str, why: str) -> None:
        self._what.setText(what)
        self._why.setText(why)
        self.setVisible(bool(what))


def change_colour(change: Change) -> str:
    colours = theme.current()
    if not change.clear:
        return colours.muted
    return colours.good if change.amount > 0 else colours.bad


class Tile(QFrame):
    """A headline figure, which opens what is behind it."""

    clicked = Signal()

    def __init__(self, action: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("tile")
        self.name = Line(role="muted")
        self.figure = Line("", "figure")
        self.change = label()
        self.remark = Line("", "muted")
        lower = row(self.change, (self.remark, 1), gap=5)
        self.setLayout(column(self.name, self.figure, lower, gap=2, margin=12))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(action)

    def present(self, figure: Figure) -> None:
        self.name.setText(figure.name)
        self.figure.setText(figure.value or "–")
        self.remark.setText(figure.remark)
        self.change.setVisible(figure.change is not None)
        if figure.change:
            self.change.setText(str(figure.change))
            self.change.setStyleSheet(f"color: {change_colour(figure.change)}; font-weight: 600")
        self.setAccessibleName(joined(figure.name, figure.value, figure.change, figure.remark))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second half of a double click that opened this page is not meant for the tile."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.clicked.emit()
        else:
            super().keyPressEvent(event)


class Notice(QFrame):
    """A sentence that the user should not miss. It takes no room while it has nothing to say."""

    def __init__(self, *, closable: bool = False) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._action: Callable[[], object] | None = None
        self._expiry = QTimer(self, singleShot=True)
        self._expiry.timeout.connect(lambda: self.say(""))
        self.remedy = button("", self._act, "link")
        layout = row((self.message, 1), self.remedy)
        layout.setContentsMargins(12, 7, 8, 7)
        if closable:
            layout.addWidget(icon_button("Dismiss", "close", lambda: self.say("")))
        self.setLayout(layout)
        self.hide()

    def say(self, text: str, remedy: str = "", action: Callable[[], object] | None = None) -> None:
        self.message.setText(text)
        self.remedy.setText(remedy)
        self.remedy.setVisible(bool(remedy))
        self._action = action
        self._expiry.stop()
        restyle(self, "good", False)
        self.setVisible(bool(text))

    def tell(self, news: str, step: str = "", action: Callable[[], object] | None = None) -> None:
        """Good news, which goes away by itself unless it offers a next step."""
        self.say(news, step, action)
        restyle(self, "good", True)
        if not step:
            self._expiry.start(_MILLISECONDS_TO_READ_A_LETTER * max(100, len(news)))

    def _act(self) -> None:
        action = self._action
        self.say("")
        if action:
            action()
