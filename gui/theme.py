"""The light and dark themes.

Praise is blue and complaint orange, and series begin with Okabe and Ito's palette, so that nothing
rests on telling red from green.
"""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template

import qtawesome
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

_ASSETS = Path(__file__).with_name("assets")


@dataclass(frozen=True)
class Theme:
    name: str
    page: str
    card: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    selected: str
    hover: str
    sidebar: str
    good: str
    bad: str
    middle: str
    notice: str
    land: str
    sea: str
    series: tuple[str, ...]


LIGHT = Theme(
    name="light",
    page="#f3f5f8",
    card="#ffffff",
    line="#dde2e9",
    text="#18222f",
    muted="#5d6b7c",
    accent="#0b6bb5",
    on_accent="#ffffff",
    selected="#e0eefa",
    hover="#f0f4f9",
    sidebar="#13233a",
    good="#0b6bb5",
    bad="#c44f00",
    middle="#ddd3be",
    notice="#fdf3d8",
    land="#f7f7f4",
    sea="#e3ebf2",
    series=(
        "#0b6bb5",
        "#e69f00",
        "#009e73",
        "#cc79a7",
        "#56b4e9",
        "#d55e00",
        "#6b7280",
        "#882255",
        "#18222f",
    ),
)
DARK = Theme(
    name="dark",
    page="#11161d",
    card="#1a212b",
    line="#2e3946",
    text="#e6ebf1",
    muted="#98a6b7",
    accent="#56b4e9",
    on_accent="#0a1622",
    selected="#1f3a52",
    hover="#222b37",
    sidebar="#0b0f15",
    good="#56b4e9",
    bad="#f59a4a",
    middle="#77746c",
    notice="#3a321b",
    land="#252d38",
    sea="#131a23",
    series=(
        "#56b4e9",
        "#e69f00",
        "#2ec49a",
        "#dd8fba",
        "#f0e442",
        "#f0763a",
        "#aab4c0",
        "#9d7bf0",
        "#ffffff",
    ),
)
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}
_current = LIGHT


def current() -> Theme:
    return _current


def start() -> None:
    """Give the application its style and font."""
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    font = QApplication.font()
    if font.family() != "Inter":
        font.setFamilies(["Inter", font.family()])
        font.setPointSizeF(max(font.pointSizeF(), 9.75))
        QApplication.setFont(font)


def apply(theme: Theme) -> None:
    """Make it the current theme. Each part of the window then has to `dress`."""
    global _current
    _current = theme
    QApplication.setPalette(_palette(theme))


def dress(*parts: QWidget) -> None:
    """Give widgets the current style sheet.

    Were it the window's, a change of theme would have to restyle every hidden page at once.
    """
    sheet = _style_sheet(_current)
    for part in parts:
        if part.styleSheet() != sheet:
            part.setStyleSheet(sheet)


@cache
def _style_sheet(theme: Theme) -> str:
    sheet = Template((_ASSETS / "style.qss").read_text(encoding="utf-8"))
    return sheet.substitute(asdict(theme), assets=_ASSETS.as_posix())


@cache
def icon(name: str, colour: str = "#7d8b9c") -> QIcon:
    """A Material Design icon. The default grey reads on both themes."""
    return qtawesome.icon(f"mdi6.{name}", color=colour, color_disabled=faded(colour, 0.35))


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def _palette(theme: Theme) -> QPalette:
    palette, role = QPalette(QColor(theme.card), QColor(theme.page)), QPalette.ColorRole
    for colour, roles in (
        (theme.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (theme.card, (role.Base, role.Button, role.ToolTipBase)),
        (theme.accent, (role.Highlight, role.Link, role.Accent)),
        (theme.on_accent, (role.HighlightedText,)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.hover, (role.AlternateBase,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    return palette
