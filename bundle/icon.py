"""The app's icon, drawn in each system's format."""

from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QApplication

from gui import theme

_SIZE = 256


def draw_icons(folder: Path) -> None:
    if not QApplication.instance():
        QApplication(["guestlens", "-platform", "offscreen"])
    image = QImage(_SIZE, _SIZE, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.LIGHT.accent))
        painter.drawRoundedRect(image.rect().adjusted(12, 12, -12, -12), 52, 52)
        theme.icon("message-star", theme.LIGHT.on_accent).paint(painter, QRect(36, 42, 184, 184))
    for suffix in ("png", "ico", "icns"):
        if not image.save(str(folder / f"icon.{suffix}")):
            raise OSError(f"Cannot write icon.{suffix} in {folder}")
