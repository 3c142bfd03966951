"""Dialogs. They are opened with `open`, never `exec`, so that live updates go on behind them."""

from collections.abc import Callable, Container

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from gui import theme
from gui.widgets.basics import Part, button, column, field, fill, label, row


class Dialog(QDialog):
    """A title, what is added to it, and Cancel beside a button named `verb`."""

    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        theme.dress(self)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.confirm = button(verb, self.accept, "primary")
        self.confirm.setDefault(True)
        self.cancel = button("Cancel", self.reject)
        self.footer = row(None, self.cancel, self.confirm)
        self._body = column(gap=10)
        heading = label(title, "heading", wrap=True)
        self.setLayout(column(heading, (self._body, 1), self.footer, gap=12, margin=18))
        self.confirm.setVisible(bool(verb))
        self.setMinimumWidth(440)

    def add(self, *parts: Part) -> None:
        fill(self._body, parts)

    def then(self, action: Callable[[], object]) -> None:
        """Open the dialog, and call `action` if the user confirms."""
        self.accepted.connect(action)
        self.open()


def confirm(
    parent: QWidget, title: str, text: str, verb: str, action: Callable[[], object]
) -> None:
    dialog = Dialog(parent, title, verb)
    dialog.add(label(text, wrap=True))
    dialog.confirm.setDefault(False)
    dialog.cancel.setFocus()
    dialog.then(action)


def unless_taken(
    parent: QWidget, name: str, taken: Container[str], save: Callable[[], object]
) -> None:
    """Save under a name, and ask first if that would replace something."""
    if name in taken:
        confirm(parent, f"Replace {name}?", "What is saved under this name goes.", "Replace", save)
    else:
        save()


def ask_name(parent: QWidget, title: str, name: str, action: Callable[[str], object]) -> None:
    dialog, entry = Dialog(parent, title, "Save"), field("Name")
    entry.textChanged.connect(lambda text: dialog.confirm.setEnabled(bool(text.strip())))
    dialog.confirm.setEnabled(False)
    entry.setText(name)
    entry.selectAll()
    dialog.add(entry)
    entry.setFocus()
    dialog.then(lambda: action(entry.text().strip()))
