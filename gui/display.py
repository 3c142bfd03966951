"""Whether Qt can open a window here.

Qt aborts the whole process when it cannot, so the question is put to a throwaway process.
"""

import ctypes.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

from db.errors import GuestlensError

_PROBE = "from PySide6.QtWidgets import QApplication; QApplication([])"
# What Qt needs, and libatomic for Playwright's driver.
_INSTALL = {
    "apt-get": "sudo apt-get install -y --no-install-recommends libegl1 libgl1 libglib2.0-0 "
    "libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 "
    "libxcb-shape0 fonts-dejavu-core libatomic1",
    "dnf": "sudo dnf install -y libglvnd-egl libglvnd-glx glib2 fontconfig dbus-libs "
    "libxkbcommon-x11 xcb-util-cursor xcb-util-wm xcb-util-keysyms dejavu-sans-fonts libatomic",
    "pacman": "sudo pacman -S --needed --noconfirm libglvnd glib2 fontconfig dbus "
    "libxkbcommon-x11 xcb-util-cursor xcb-util-wm xcb-util-keysyms ttf-dejavu",
}
_LIBRARIES = (
    *("EGL", "GL", "glib-2.0", "fontconfig", "dbus-1", "xkbcommon-x11"),
    *("xcb-cursor", "xcb-icccm", "xcb-keysyms", "xcb-shape", "atomic"),
)


def install_line() -> str:
    """The command that installs what the app needs on this Linux system."""
    return _INSTALL[next(filter(shutil.which, _INSTALL), "apt-get")]


def missing_libraries() -> bool:
    """Whether one of those libraries, or any font, is absent. It works before Qt is installed."""
    if sys.platform != "linux":
        return False
    has_font = any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]"))
    return not (has_font and all(map(ctypes.util.find_library, _LIBRARIES)))


def require_display() -> None:
    """Raise, with the line to run, unless a window can be opened."""
    if sys.platform != "linux":
        return
    if not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise _no_screen()
    probe = subprocess.run([sys.executable, "-c", _PROBE], capture_output=True)
    if probe.returncode == 0:
        return
    if b"could not connect to display" in probe.stderr:
        raise _no_screen()
    raise GuestlensError(
        f"The app needs system libraries that are missing here. Run: {install_line()}"
    )


def _no_screen() -> GuestlensError:
    return GuestlensError(
        "There is no screen to open the app on. Start it from a desktop, "
        "or work without a window. Run: guestlens demo --no-window"
    )
