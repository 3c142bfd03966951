"""The app without a mouse or a screen, and its messages for those without a terminal."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication, QComboBox, QTabBar, QWidget

from gui.wording import without_commands


def controls(window):
    return [
        each
        for each in window.findChildren(QWidget)
        if each.isVisible()
        and each.isEnabled()
        and each.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not each.focusProxy()
    ]


def name_of(control):
    if isinstance(control, QComboBox):
        return control.accessibleName()
    return QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name).strip()


def test_every_control_has_a_name_and_is_reached_by_the_tab_key(user, qtbot):
    def check(where):
        every = controls(user.window)
        assert not [(where, type(each).__name__) for each in every if not name_of(each)]
        reached = set()
        for _ in range(len(every) + 1):
            qtbot.keyClick(user.window.focusWidget() or user.window, Qt.Key.Key_Tab)
            reached.add(user.window.focusWidget())
        assert not [(where, name_of(each)) for each in every if each not in reached]

    user.open_place("Hotel Fenicottero Blu")
    check("place")
    for key in user.desk.sidebar.offer():
        page = user.open(key)
        check(key)
        for bar in page.findChildren(QTabBar):
            for index in range(1, bar.count()):
                user.click(bar, bar.tabRect(index).center())
                check(bar.tabText(index))


def test_from_the_list_to_the_complaints_by_keyboard_alone(user, qtbot):
    def press(*keys):
        for key in keys:
            qtbot.keyClick(QApplication.focusWidget(), key)
            user.settle()

    def tab_to(control):
        for _ in controls(user.window):
            if control.hasFocus():
                return
            press(Qt.Key.Key_Tab)

    user.window.activateWindow()
    user.wait(user.window.isActiveWindow)
    user.open("hotel")
    qtbot.keyClick(user.window, Qt.Key.Key_F, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClicks(QApplication.focusWidget(), "fenicottero")
    press(Qt.Key.Key_Return)
    assert user.page.isAncestorOf(QApplication.focusWidget())
    tab_to(user.page.advice.fixes)
    press(Qt.Key.Key_Return)
    assert user.page.subtitle.text().endswith("with complaints about Food")


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        (
            'a.csv names no place. Add --place "NAME".\nb.csv: 3 new.',
            "a.csv names no place. Import it again, and type the place's name in the preview."
            "\nb.csv: 3 new.",
        ),
        (
            'There is no place "x". For the list, run: guestlens sql "from places"',
            'There is no place "x".',
        ),
        (
            "Cannot read my--file.csv. Guestlens needs text.",
            "Cannot read my--file.csv. Guestlens needs text.",
        ),
    ],
)
def test_messages_name_no_command(message, shown):
    assert without_commands(message) == shown


def test_enter_presses_the_button_in_focus(user, qtbot):
    qtbot.keyClick(user.desk.sidebar.buttons["reviews"], Qt.Key.Key_Return)
    assert user.desk.current == "reviews"
