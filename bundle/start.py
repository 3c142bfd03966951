"""The bundle's program: the `guestlens` command, and the Python of the processes it starts."""

import multiprocessing
import os
import runpy
import sys
from collections.abc import MutableMapping
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path, user_data_path


def main() -> None:
    _supply_streams()
    _prepare_environment()
    multiprocessing.freeze_support()
    match sys.argv[1:]:
        case ["-m", module, *arguments]:
            sys.argv[1:] = arguments
            runpy.run_module(module, run_name="__main__")
        case ["-c", code, *arguments]:
            sys.argv = ["-c", *arguments]
            exec(code, {"__name__": "__main__"})
        case arguments:
            from cli.app import main as guestlens

            if not arguments and sys.platform == "linux":
                with suppress(OSError):
                    add_to_menu(Path(sys.executable), Path(__file__).with_name("icon.png"))
            guestlens()


def add_to_menu(program: Path, icon: Path) -> None:
    """List the app among a Linux desktop's applications, for as long as `program` exists.

    An entry holds absolute paths, so it cannot be written before the bundle is unpacked.
    """
    quoted = "".join(f"\\{sign}" if sign in '"`$\\' else sign for sign in str(program))
    entry = {
        "Type": "Application",
        "Name": "Guestlens",
        "Comment": "Understand hotel and restaurant reviews",
        "Exec": f'"{quoted}"'.replace("%", "%%"),
        "TryExec": str(program),
        "Icon": str(icon),
        "Categories": "Office;",
        "StartupWMClass": "Guestlens",
    }
    lines = "".join(f"{key}={value}\n" for key, value in entry.items()).replace("\\", "\\\\")
    folder = user_data_path("applications", appauthor=False, ensure_exists=True)
    (folder / "guestlens.desktop").write_bytes(os.fsencode(f"[Desktop Entry]\n{lines}"))


def _supply_streams() -> None:
    """A program without a console has none on Windows, and libraries expect them."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115


def _prepare_environment() -> None:
    # The bundle's own folder may be read-only.
    cache = user_cache_path("guestlens", appauthor=False)
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache / "numba"))
    # Playwright would look for its own browser within the bundle, and not where it installs it.
    os.environ.setdefault("PLAYWRIGHT_BROWSERS_PATH", "")
    if sys.platform == "linux":
        hide_libraries(os.environ, Path(__file__).parent)


def hide_libraries(environment: MutableMapping[str, str], folder: Path) -> None:
    """Keep the system's browser and PDF viewer from loading the libraries in `folder`.

    This process has read their path already, and its own kind are told to set it anew. Only the
    folder of Playwright's driver stays, for the one library that the driver needs.
    """
    for name in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        environment.pop(name, None)
    original = environment.pop("LD_LIBRARY_PATH_ORIG", "").split(os.pathsep)
    paths = filter(None, [*original, str(folder / "playwright" / "driver")])
    environment["LD_LIBRARY_PATH"] = os.pathsep.join(dict.fromkeys(paths))
    environment["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


if __name__ == "__main__":
    main()
