"""Qt's plug-ins, without those that would bring along GTK, QML or code under the GPL."""

import re

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

_UNUSED = re.compile("gtk3|virtualkeyboard|qpdf|eglfs|linuxfb|qvnc|vkkhr|evdev|tuiotouch")

hiddenimports, _plugins, datas = add_qt6_dependencies(__file__)
binaries = [(source, folder) for source, folder in _plugins if not _UNUSED.search(source)]
