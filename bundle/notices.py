"""The licences of everything in the bundle, as one text."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution
from pathlib import Path

from bundle.contents import PYPROJECT, ROOT, libraries

NAME = "Licences.txt"

_FOLDER = Path(__file__).with_name("licences")
_LICENCE_FILE = re.compile(r"(?!.*\.(py|pyc|js)$).*(licen[cs]e|copying|notice)", re.IGNORECASE)


def text(binaries: Iterable[Path]) -> str:
    """`binaries` are the shared libraries that were collected, as paths on this machine."""
    python = (Path(each, "LICENSE.txt") for each in (sysconfig.get_path("stdlib"), sys.base_prefix))
    own = (ROOT / name for name in PYPROJECT["project"]["license-files"])
    sections = [
        ("Guestlens", _read([_FOLDER / "README", *own, ROOT / "docs" / "credits.md"])),
        *map(_library, libraries().values()),
        (f"Python {sys.version.split()[0]}", _read(python)),
        *_system_packages(binaries),
        *((path.stem, _read([path])) for path in sorted(_FOLDER.glob("*.txt"))),
    ]
    return "".join(f"{'=' * 80}\n{title}\n{'=' * 80}\n\n{body}\n\n" for title, body in sections)


def _library(library: Distribution) -> tuple[str, str]:
    fields = ("License-Expression", "License", "Author", "Author-email")
    facts = [
        f"{name}: {value}" for name in fields for value in library.metadata.get_all(name) or ()
    ]
    source = f"Source: the package {library.name} {library.version} on the Python Package Index"
    files = (Path(file.locate()) for file in library.files or () if _LICENCE_FILE.match(file.name))
    return f"{library.name} {library.version}", "\n".join([*facts, source, "", _read(files)])


def _system_packages(binaries: Iterable[Path]) -> Iterator[tuple[str, str]]:
    """The libraries taken from Debian or Ubuntu, where each package has a copyright file."""
    if not shutil.which("dpkg-query"):
        return
    own = (sys.prefix, sys.base_prefix)
    names = [f"*/{path.name}" for path in binaries if not str(path).startswith(own)]
    owners = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True)
    for package in sorted({line.partition(":")[0] for line in owners.stdout.splitlines()}):
        yield package, _read([Path("/usr/share/doc", package, "copyright")])


def _read(paths: Iterable[Path]) -> str:
    texts = (path.read_text(encoding="utf-8", errors="replace") for path in paths if path.is_file())
    return "\n\n".join(dict.fromkeys(texts))
