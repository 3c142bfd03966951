"""PyInstaller's recipe. `python -m bundle` runs it, after drawing the icons into `workpath`."""

import sys
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

from bundle import contents, notices

work = Path(workpath)
wanted = contents.library_files() | contents.own_files()
datas = [*contents.data(wanted), (str(work / "icon.png"), ".")]
for name in ("guestlens", *contents.libraries()):
    datas += copy_metadata(name)

found = Analysis(
    ["start.py"],
    pathex=[str(contents.ROOT)],
    hookspath=[str(Path(SPECPATH, "hooks"))],
    hiddenimports=list(contents.modules(wanted)),
    datas=datas,
    excludes=contents.left_out(),
    module_collection_mode=dict.fromkeys(contents.kept_as_source(), "py"),
)
files = [entry for entry in found.binaries + found.datas if contents.is_used(entry[0])]
# Playwright's driver needs a library that not every Linux has.
files += [(f"playwright/driver/{name}", *rest) for name, *rest in files if name == "libatomic.so.1"]
# This hook would import NLTK in every process, which takes seconds, only to point it at no data.
scripts = [entry for entry in found.scripts if entry[0] != "pyi_rth_nltk"]
code = PYZ(found.pure)
binaries = [Path(source) for _, source, kind in files if kind == "BINARY"]
(work / notices.NAME).write_text(notices.text(binaries), encoding="utf-8")


def program(name, console):
    return EXE(
        code,
        scripts,
        [("X utf8", None, "OPTION")],
        exclude_binaries=True,
        name=name,
        console=console,
        icon=str(work / "icon.ico") if sys.platform == "win32" else None,
    )


programs = [program("guestlens", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("Guestlens app", console=False))
folder = COLLECT(*programs, files, name="Guestlens")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Guestlens.app",
        icon=str(work / "icon.icns"),
        bundle_identifier="app.guestlens",
        version=contents.PYPROJECT["project"]["version"],
    )
