"""Starting the app."""

from pathlib import Path

from gui.display import require_display


def run_app(folder: Path | None) -> int:
    """Open the window on a workspace, and return the exit code once it is closed."""
    require_display()

    from PySide6.QtWidgets import QApplication, QMainWindow

    from etl.warehouse import open_workspace

    application = QApplication(["guestlens"])
    window = QMainWindow()
    window.setWindowTitle(f"{open_workspace(folder).folder.name} - Guestlens")
    window.show()
    return application.exec()
