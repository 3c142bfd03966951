"""Install Guestlens into `.venv` beside this file, then run it.

    python run.py demo       any guestlens command; with none, the app opens
    python run.py test       the linters and the tests; further arguments go to pytest

This needs only Python 3.11 or later.
"""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / "python"
TORCH = "torch==2.13.0"


def run(*command: object, **options) -> None:
    """Run a program, and stop with its exit code if it fails."""
    code = subprocess.call([str(part) for part in command], **options)
    if code:
        sys.exit(code)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def make_environment() -> None:
    with TemporaryDirectory() as spare:
        fits = sys.version_info < (3, 14)
        try:
            venv.create(ENVIRONMENT if fits else spare, with_pip=True, symlinks=os.name != "nt")
        except (subprocess.CalledProcessError, SystemExit):
            sys.exit("This Python cannot make environments. Run: sudo apt-get install python3-venv")
        if not fits:
            say("gensim and fastText have no builds for this Python, so uv will find an older one.")
            python = Path(spare, PROGRAMS.name, "python")
            run(python, "-m", "pip", "install", "--quiet", "uv")
            run(python, "-m", "uv", "venv", "--seed", "--python", ">=3.11,<3.14", ENVIRONMENT)


def install_packages(for_tests: bool) -> None:
    """Install the project, unless that was done since its requirements last changed."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = ENVIRONMENT / ("installed-for-tests" if for_tests else "installed")
    if stamp.exists() and stamp.read_text() == wanted:
        return
    say("Installing Guestlens and its libraries into .venv. This happens once.")
    if not shutil.which("pip", path=PROGRAMS):
        make_environment()
    project = [f"{ROOT}[dev,serve]" if for_tests else str(ROOT)]
    # PyTorch can take gigabytes, so only CI insists on testing the optional neural networks.
    if for_tests and os.environ.get("CI"):
        project.append(TORCH)
    run(
        PYTHON,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--editable",
        *project,
        stdout=sys.stderr,
    )
    stamp.write_text(wanted)


def as_administrator(line: str) -> bool:
    """Run a package manager's line, if that takes no password or someone is there to type it."""
    command = shlex.split(line.removeprefix("sudo "))
    if not shutil.which(command[0]):
        return False
    if os.geteuid() == 0:
        prefix = []
    elif shutil.which("sudo"):
        prefix = ["sudo"] if sys.stdin.isatty() else ["sudo", "--non-interactive"]
    else:
        return False
    say(f"Running: {line}")
    if command[0] == "apt-get":
        subprocess.call([*prefix, "apt-get", "update", "-qq"], stdout=sys.stderr)
    return subprocess.call([*prefix, *command], stdout=sys.stderr) == 0


def install_qt_libraries() -> None:
    from gui.display import install_line, missing_libraries

    if missing_libraries() and not as_administrator(install_line()):
        say(f"The app needs system libraries that could not be installed. Run: {install_line()}")


def install_browser() -> None:
    # Playwright's own browser can be asked for only from within the environment.
    ask = "import sys; from crawler.browser import find_browser; sys.exit(not find_browser())"
    if subprocess.call([PYTHON, "-c", ask], cwd=ROOT) == 0:
        return
    if sys.platform == "linux" and as_administrator("apt-get install -y chromium"):
        return
    playwright = [str(PYTHON), "-m", "playwright", "install", "chromium"]
    if subprocess.call(playwright, stdout=sys.stderr):
        say(f"Booking's pages need Chromium, Chrome or Edge. Run: {shlex.join(playwright)}")


def test(arguments: list[str]) -> None:
    run(PROGRAMS / "ruff", "check", ".", cwd=ROOT)
    run(PROGRAMS / "ruff", "format", "--check", ".", cwd=ROOT)
    run(PROGRAMS / "mypy", cwd=ROOT)
    run(PROGRAMS / "lint-imports", cwd=ROOT)
    run(PYTHON, "-m", "pytest", *(arguments or ["-n", "auto", "--dist", "loadfile"]), cwd=ROOT)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Guestlens needs Python 3.11 or later.")
    for_tests = arguments[:1] == ["test"]
    install_packages(for_tests)
    if arguments[:1] in ([], ["test"], ["demo"]):
        install_qt_libraries()
    if arguments[:1] in (["test"], ["demo"], ["collect"]):
        install_browser()
    if for_tests:
        test(arguments[1:])
    else:
        run(PROGRAMS / "guestlens", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
