"""The command, measured as a whole process. Linux and macOS only."""

import csv
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

# A child's peak starts at its parent's size, so a small process stands between us and the command.
_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_maxrss, usage.ru_utime + usage.ru_stime)
"""
_BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    seconds: float
    peak_megabytes: float
    processor_seconds: float  # which other programs on the machine hardly change

    def __str__(self) -> str:
        return f"{self.seconds:.0f} s, {self.peak_megabytes:.0f} MB"


def measure(*arguments: object, python: str = sys.executable) -> Cost:
    command = [python, "-m", "aspectlens", *map(str, arguments)]
    started = time.perf_counter()
    run = subprocess.run([python, "-c", _LAUNCHER, *command], capture_output=True, text=True)
    if run.returncode:
        raise SystemExit(run.stderr)
    peak, processor_seconds = map(float, run.stdout.split())
    return Cost(time.perf_counter() - started, peak * _BYTES_PER_UNIT / 1e6, processor_seconds)


def write_reviews(path: Path, texts: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        csv.writer(file).writerows([("number", "review"), *enumerate(texts)])
    return path
