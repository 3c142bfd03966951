"""What the app remembers between runs, apart from the workspaces themselves."""

import threading
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_config_path
from PySide6.QtCore import QEvent, QSettings, QTimer


class Preferences(QSettings):
    """Qt would write every change to the disk at once, and have the UI thread wait for that."""

    def __init__(self, path: Path) -> None:
        super().__init__(str(path), QSettings.Format.IniFormat)
        self._calm = QTimer(self, singleShot=True, interval=1500)
        self._calm.timeout.connect(lambda: threading.Thread(target=_save, args=(path,)).start())

    def setValue(self, key: Any, value: Any) -> None:
        super().setValue(key, value)
        self._calm.start()

    def event(self, event: QEvent) -> bool:
        return event.type() == QEvent.Type.UpdateRequest or super().event(event)


def preferences() -> Preferences:
    return _at(user_config_path("guestlens", appauthor=False) / "app.ini")


@cache
def _at(path: Path) -> Preferences:
    return Preferences(path)


def _save(path: Path) -> None:
    """All the settings of one file share their unsaved changes."""
    QSettings(str(path), QSettings.Format.IniFormat).sync()
