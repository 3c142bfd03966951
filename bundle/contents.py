"""What goes into the bundle, and what stays out."""

import re
import tomllib
from importlib.metadata import Distribution, distribution, packages_distributions
from pathlib import Path, PurePath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))

# Little of these libraries is used, so PyInstaller picks what is imported.
_PICKED = {"pyarrow", "pyqtgraph", "pyside6-essentials", "qtpy", "shiboken6"}
_NEVER_RUN = re.compile(
    r"(^|/)(\.\.|__pycache__|_*pyinstaller|tests?|include|conftest\.py)(/|$)"
    r"|^(numba/cuda|numpy/(distutils|f2py)|sklearn/datasets)/"
    r"|\.(a|c|cpp|h|lib|pxd|pxi|pyi|pyx|tp)$"
)
_UNUSED_MODULES = (
    *("readline", "curses", "tkinter", "gensim.test", "pyarrow.tests"),
    *("pyarrow._azurefs", "pyarrow._flight", "pyarrow._gcsfs", "pyarrow._s3fs", "pyarrow.flight"),
    *("PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtQuick"),
)
_UNUSED_FILES = re.compile(
    r"libarrow_(azure|flight|gcs|s3|python_flight)\.so|^pyarrow/(include|src|tests)/"
    r"|^PySide6/(Qt/)?translations/|^nltk_data/"
    # These record where the building machine installed a library.
    r"|\.dist-info/(RECORD|direct_url\.json)$"
    # Every Linux desktop has these, and its graphics drivers and font settings need its own.
    r"|^lib(stdc\+\+|gcc_s|fontconfig|freetype)\.so"
)

# Each file's place within the bundle, and where it is now.
Files = dict[PurePath, Path]


def own_files() -> Files:
    packages = PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    paths = (path for package in packages for path in sorted((ROOT / package).rglob("*")))
    return _for_running({path.relative_to(ROOT): path for path in paths})


def library_files() -> Files:
    """Taken whole, as our own are: many load their parts by name, where PyInstaller cannot see."""
    whole = (library for name, library in libraries().items() if name not in _PICKED)
    return _for_running({file: Path(file.locate()) for each in whole for file in each.files or ()})


def modules(files: Files) -> dict[str, Path]:
    return {
        ".".join(place.with_suffix("").parts).removesuffix(".__init__"): path
        for place, path in files.items()
        if place.suffix == ".py"
    }


def data(files: Files) -> list[tuple[str, str]]:
    return [(str(path), str(place.parent)) for place, path in files.items() if path.suffix != ".py"]


def kept_as_source() -> list[str]:
    """Numba finds a function's compiled code by the path of its source file."""
    own = modules(own_files())
    return [name for name in own if re.search(rb"numba|@compiled", own[name].read_bytes())]


def libraries() -> dict[str, Distribution]:
    """The installed distributions that the product and its web API require, directly or not."""
    project = PYPROJECT["project"]
    lines = [*project["dependencies"], *project["optional-dependencies"]["serve"]]
    waiting, seen = list(map(Requirement, lines)), set()
    found: dict[str, Distribution] = {}
    while waiting:
        wanted = waiting.pop()
        name = canonicalize_name(wanted.name)
        for extra in ("", *wanted.extras):
            if (name, extra) not in seen:
                seen.add((name, extra))
                found[name] = distribution(name)
                for each in map(Requirement, found[name].requires or ()):
                    if not each.marker or each.marker.evaluate({"extra": extra}):
                        waiting.append(each)
    return dict(sorted(found.items()))


def left_out() -> list[str]:
    """Modules to ignore, among them whatever else is installed, such as PyTorch and the linters."""
    required = {"guestlens", *libraries()}
    others = (
        module
        for module, names in packages_distributions().items()
        if module.isidentifier() and required.isdisjoint(map(canonicalize_name, names))
    )
    return [*_UNUSED_MODULES, *others]


def is_used(name: str) -> bool:
    """Whether to keep a file that PyInstaller collected, by its path within the bundle."""
    return not _UNUSED_FILES.search(Path(name).as_posix())


def _for_running(files: Files) -> Files:
    return {
        place: path
        for place, path in files.items()
        if path.is_file() and not _NEVER_RUN.search(place.as_posix())
    }
