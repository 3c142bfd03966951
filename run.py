"""Install Guestlens into `.venv` beside this file, then run it.

    python run.py demo       any guestlens command; with none, the app opens
    python run.py test       the linters and the tests; further arguments go to pytest
    python run.py bundle     build the stand-alone app into `dist`

This needs only Python 3.11 or later.
"""

from __future__ import annotations

import hashlib
import os
import shlex
import shutil
import signal
import subprocess
import sys
import venv
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
TORCH = "torch==2.13.0"
EXTRAS = {"test": "[dev,serve]", "bundle": "[bundle,serve]", "serve": "[serve]"}
NEED_BROWSER = ("demo", "collect", "test")
NEED_LIBRARIES = ("", "report", "bundle", *NEED_BROWSER)


def start(*command: object, **options) -> subprocess.Popen:
    return subprocess.Popen([str(part) for part in command], **options)


def finish(program: subprocess.Popen) -> None:
    """Wait for a program, and stop with its exit code if it fails."""
    if program.wait():
        sys.exit(program.returncode)


def run(*command: object, **options) -> None:
    finish(start(*command, **options))


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def command_in(arguments: list[str]) -> str:
    """The name of the command, which is empty for the app."""
    if "--help" in arguments:
        return "help"
    if arguments[:1] == ["--workspace"]:
        return command_in(arguments[2:])
    return next((word for word in arguments if not word.startswith("--workspace=")), "")


def make_environment() -> None:
    # Debian and Ubuntu leave this part of Python out.
    line = f"sudo apt-get install -y python3.{sys.version_info.minor}-venv"
    if not find_spec("ensurepip") and not as_administrator(line):
        sys.exit(f"This Python cannot make environments. Run: {line}")
    with TemporaryDirectory() as spare:
        fits = sys.version_info < (3, 14)
        folder = ENVIRONMENT if fits else spare
        # An environment whose Python is gone cannot be mended.
        venv.create(folder, clear=not PYTHON.exists(), with_pip=True, symlinks=os.name != "nt")
        if not fits:
            say("gensim and fastText have no builds for this Python, so uv will find an older one.")
            python = Path(spare, PROGRAMS.name, PYTHON.name)
            run(python, "-m", "pip", "install", "--quiet", "uv")
            options = ("--seed", "--clear", "--python", ">=3.11,<3.14")
            run(python, "-m", "uv", "venv", *options, ENVIRONMENT)


@contextmanager
def installing_packages(command: str) -> Iterator[None]:
    """Install the project while the block runs, unless it is installed as it now stands."""
    extras = EXTRAS.get(command, "")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / f"installed{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        yield
        return
    say("Installing Guestlens and its libraries into .venv. This happens once.")
    if not (PYTHON.exists() and shutil.which("pip", path=PROGRAMS)):
        make_environment()
    # PyTorch can take gigabytes, so only CI insists on testing the optional neural networks.
    torch = [TORCH] if command == "test" and os.environ.get("CI") else []
    install = ("install", "--quiet", "--no-compile", "--editable", f".{extras}", *torch)
    with start(PYTHON, "-m", "pip", *install, cwd=ROOT, stdout=sys.stderr) as pip:
        yield
        finish(pip)
    if command not in ("test", "bundle"):
        # pip would compile on one core, and the libraries' own tests too.
        folders = [ENVIRONMENT, *(path.parent for path in ROOT.glob("*/__init__.py"))]
        options = ("-qq", "-j0", "-x", r"site-packages.*\btests?\b")
        start(PYTHON, "-W", "ignore", "-m", "compileall", *options, *folders).wait()
    stamp.write_text(wanted)


def as_administrator(line: str) -> bool:
    """Run a package manager's line, if that takes no password or someone is there to type it."""
    command = shlex.split(line.removeprefix("sudo "))
    if sys.platform != "linux" or not shutil.which(command[0]):
        return False
    if os.geteuid() == 0:
        prefix = []
    elif shutil.which("sudo"):
        prefix = ["sudo"] if sys.stdin.isatty() else ["sudo", "--non-interactive"]
    else:
        return False
    say(f"Running: {line}")
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    if command[0] == "apt-get":
        # One unreachable source fails the update, and need not fail the installation.
        start(*prefix, "apt-get", "update", **quiet).wait()
    return start(*prefix, *command, **quiet).wait() == 0


def install_libraries() -> None:
    from gui.display import install_line, missing_libraries

    if missing_libraries() and not as_administrator(install_line()):
        say(f"The app needs system libraries that could not be installed. Run: {install_line()}")


def has_browser() -> bool:
    # Playwright's own browser can be asked for only from within the environment.
    ask = "import sys; from crawler.browser import find_browser; sys.exit(not find_browser())"
    return start(PYTHON, "-c", ask, cwd=ROOT).wait() == 0


def install(command: str) -> None:
    with installing_packages(command):
        if command in NEED_LIBRARIES:
            install_libraries()
        lacks_browser = command in NEED_BROWSER and not has_browser()
        if lacks_browser:
            as_administrator("sudo apt-get install -y --no-install-recommends chromium")
    if lacks_browser and not has_browser():
        playwright = [str(PYTHON), "-m", "playwright", "install", "chromium"]
        if start(*playwright, stdout=sys.stderr).wait():
            say("Booking's pages need a browser. Install Chromium, Chrome or Edge.")


def test(arguments: list[str]) -> None:
    # The tests start many processes, and each would otherwise compile what it imports anew.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    run(PROGRAMS / "ruff", "check", ".", cwd=ROOT)
    run(PROGRAMS / "ruff", "format", "--check", ".", cwd=ROOT)
    run(PROGRAMS / "lint-imports", cwd=ROOT)
    with start(PYTHON, "-m", "mypy", cwd=ROOT, stdout=subprocess.PIPE, text=True) as mypy:
        arguments = arguments or ["-n", "auto", "--dist", "loadfile", "--durations=15"]
        tests = start(PYTHON, "-m", "pytest", *arguments, cwd=ROOT)
        findings = mypy.communicate()[0]
    tests.wait()
    say(f"mypy: {findings.strip()}")
    finish(tests)
    finish(mypy)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Guestlens needs Python 3.11 or later.")
    command = command_in(arguments)
    try:
        install(command)
    except KeyboardInterrupt:
        sys.exit("The installation was stopped. The same command continues it.")
    # From here on, Ctrl-C is for the program that runs, which stops in good order.
    signal.signal(signal.SIGINT, lambda *_: None)
    if command == "test":
        test(arguments[1:])
    elif command == "bundle":
        run(PYTHON, "-m", "bundle", cwd=ROOT)
    else:
        run(PROGRAMS / "guestlens", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
