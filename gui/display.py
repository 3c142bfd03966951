"""Whether Qt can open a window here.

Qt aborts the whole process when it cannot, so the question is put to a throwaway process.
"""

import os
import shutil
import subprocess
import sys

from db.errors import GuestlensError

_PROBE = "from PySide6.QtWidgets import QApplication; QApplication([])"
_INSTALL = {
    "apt-get": "sudo apt-get install -y libegl1 libgl1 libfontconfig1 libdbus-1-3 "
    "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0",
    "dnf": "sudo dnf install -y libglvnd-egl libglvnd-glx fontconfig dbus-libs "
    "libxkbcommon-x11 xcb-util-cursor xcb-util-wm xcb-util-keysyms",
    "pacman": "sudo pacman -S --needed libglvnd fontconfig dbus "
    "libxkbcommon-x11 xcb-util-cursor xcb-util-wm xcb-util-keysyms",
}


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
    installer = next(filter(shutil.which, _INSTALL), "apt-get")
    raise GuestlensError(
        f"The app needs system libraries that are missing here. Run: {_INSTALL[installer]}"
    )


def _no_screen() -> GuestlensError:
    return GuestlensError(
        "There is no screen to open the app on. Start it from a desktop, "
        "or work without a window. Run: guestlens demo --no-window"
    )
