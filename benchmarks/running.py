"""Timing a program as its user waits for it: from its start to its end."""

import os
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryFile

import psutil


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_gb: float
    output: str


def python(*arguments: object) -> Run:
    # An installed program starts from compiled modules.
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    with TemporaryFile() as output, TemporaryFile() as errors:
        started, peak = time.perf_counter(), 0
        command = [sys.executable, *map(str, arguments)]
        process = psutil.Popen(command, stdout=output, stderr=errors, env=environment)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
                time.sleep(0.01)
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise SystemExit(errors.read().decode())
        return Run(seconds, peak / 1e9, output.read().decode())


def guestlens(*arguments: object) -> Run:
    return python("-m", "cli", *arguments)
