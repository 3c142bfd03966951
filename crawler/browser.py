"""Finding a browser. Only the standard library is needed for that."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

INSTALL_LINE = f'"{sys.executable}" -m playwright install --with-deps chromium'
NO_BROWSER = (
    "These pages need a browser, and none was found. Install Chrome, Edge or Chromium, "
    f"and collect again. In a terminal, this installs Chromium: {INSTALL_LINE}"
)
_COMMANDS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "microsoft-edge-stable",
    "chrome",
    "msedge",
)
_ON_WINDOWS = (
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "Chromium/Application/chrome.exe",
)
_ON_MACOS = ("Chromium", "Google Chrome", "Microsoft Edge")
_ASK_PLAYWRIGHT = (
    "from playwright.sync_api import sync_playwright\n"
    "with sync_playwright() as driver: print(driver.chromium.executable_path)"
)


def find_browser() -> str | None:
    """The program in GUESTLENS_BROWSER, an installed Chromium, Chrome or Edge, or Playwright's."""
    if named := os.environ.get("GUESTLENS_BROWSER"):
        return shutil.which(named)
    roots = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
    paths = [
        *(Path(root, program) for root in roots for program in _ON_WINDOWS),
        *(
            Path(folder, f"{name}.app/Contents/MacOS", name)
            for folder in ("/Applications", Path.home() / "Applications")
            for name in _ON_MACOS
        ),
    ]
    installed = (shutil.which(str(program)) for program in (*_COMMANDS, *paths))
    return next(filter(None, installed), None) or _playwrights_own()


def _playwrights_own() -> str | None:
    # In a process of its own, because Playwright refuses to start within a running event loop.
    asked = subprocess.run([sys.executable, "-c", _ASK_PLAYWRIGHT], capture_output=True, text=True)
    path = asked.stdout.strip()
    return path if path and Path(path).is_file() else None
