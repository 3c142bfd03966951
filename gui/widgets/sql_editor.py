"""An editor for SQL, with highlighting and completion."""

import re
from collections.abc import Iterable

from PySide6.QtCore import QRegularExpression, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QFontDatabase, QKeyEvent, QSyntaxHighlighter, QTextCursor
from PySide6.QtWidgets import QCompleter, QPlainTextEdit

from gui import theme

_TOKENS = QRegularExpression(
    r"(?<comment>--.*|/\*.*?\*/)|(?<text>'[^']*'?)|\"[^\"]*\"?|(?<number>\b\d+\.?\d*)"
    r"|(?<call>\w+(?=\())|(?<word>\w+)"
)
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class _Highlighter(QSyntaxHighlighter):
    keywords: frozenset[str] = frozenset()

    def highlightBlock(self, text: str) -> None:
        colours = theme.current()
        kinds = {
            "comment": colours.muted,
            "text": colours.bad,
            "number": colours.series[2],
            "call": colours.series[3],
        }
        found = _TOKENS.globalMatch(text)
        while found.hasNext():
            match = found.next()
            colour = next((each for kind, each in kinds.items() if match.captured(kind)), None)
            if match.captured().lower() in self.keywords:
                colour = colours.accent
            if colour:
                self.setFormat(match.capturedStart(), match.capturedLength(), QColor(colour))


class SqlEditor(QPlainTextEdit):
    submitted = Signal()

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setAccessibleName("SQL query")
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        self.setFont(font)
        self.setMinimumHeight(7 * self.fontMetrics().height())
        self._highlighter = _Highlighter(self.document())
        self._words = QStringListModel(self)
        self.completer = QCompleter(self._words, self)
        self.completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.completer.setWidget(self)
        self.completer.activated.connect(self._complete)

    def learn(self, keywords: Iterable[str], names: Iterable[str]) -> None:
        self._highlighter.keywords = frozenset(keywords)
        self._highlighter.rehighlight()
        self._words.setStringList(sorted({*self._highlighter.keywords, *names}))

    def replace_all(self, text: str) -> None:
        """Replace the text in a way that the user can undo."""
        self.selectAll()
        self.insertPlainText(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self.completer.popup()
        assert popup
        control = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        if control and event.key() in _ENTER:
            popup.hide()
            self.submitted.emit()
            return
        if popup.isVisible() and event.key() in (*_ENTER, Qt.Key.Key_Tab, Qt.Key.Key_Escape):
            # The completer acts on these.
            event.ignore()
            return
        asked = control and event.key() == Qt.Key.Key_Space
        if not asked:
            super().keyPressEvent(event)
        prefix = self._prefix()
        self.completer.setCompletionPrefix(prefix)
        typing = len(prefix) > 1 and event.text() and not control
        if (asked or typing) and self.completer.currentCompletion() not in ("", prefix.lower()):
            box = self.cursorRect()
            box.setWidth(240)
            self.completer.complete(box)
            popup.setCurrentIndex(self.completer.completionModel().index(0, 0))
        else:
            popup.hide()

    def _prefix(self) -> str:
        cursor = self.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        return re.split(r"\W", cursor.selectedText())[-1]

    def _complete(self, word: str) -> None:
        cursor = self.textCursor()
        for _ in self._prefix():
            cursor.deletePreviousChar()
        cursor.insertText(word)
