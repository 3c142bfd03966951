"""Build the bundle for this system, and an archive of it, in `dist`."""

import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from bundle import notices
from bundle.contents import PYPROJECT, ROOT
from bundle.icon import draw_icons

DIST = ROOT / "dist"
FOLDER = DIST / "Guestlens"
WORK = ROOT / "build" / "guestlens"


def build() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    draw_icons(WORK)
    recipe = Path(__file__).with_name("guestlens.spec")
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", str(recipe)]
    if subprocess.call(command, cwd=ROOT):
        sys.exit("PyInstaller could not build the bundle. Its reasons are above.")
    if sys.platform == "darwin":
        # The app holds a copy of everything in the folder.
        shutil.rmtree(FOLDER)
        FOLDER.mkdir()
        shutil.move(DIST / "Guestlens.app", FOLDER)
    shutil.copy(WORK / notices.NAME, FOLDER)
    shutil.copy(Path(__file__).with_name("Read me.txt"), FOLDER)


def archive() -> Path:
    system = platform.system().replace("Darwin", "macOS")
    name = DIST / f"Guestlens-{PYPROJECT['project']['version']}-{system}-{platform.machine()}"
    if sys.platform == "win32":
        return Path(shutil.make_archive(str(name), "zip", DIST, FOLDER.name))
    # A zip file would lose the links between libraries.
    with tarfile.open(f"{name}.tar.gz", "w:gz", compresslevel=6) as packed:
        packed.add(FOLDER, FOLDER.name)
    return Path(f"{name}.tar.gz")


if __name__ == "__main__":
    print("Building the bundle. This takes a few minutes.", file=sys.stderr, flush=True)
    build()
    print(archive())
