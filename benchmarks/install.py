"""The size of a fresh install, and the time from the command to its first result."""

import os
import subprocess
import venv
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.process import measure

_RUNS = 7
# The second has no common English word, so the language detector has to load as well.
_REVIEWS = ("Great screen, awful speakers.", "gud prodct, fast delivry")


def megabytes(folder: Path) -> float:
    files = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return sum(file.lstat().st_size for file in files) / 1e6


def main() -> None:
    os.environ.pop("PYTHONPATH", None)
    with TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python, empty = str(Path(folder, "bin", "python")), megabytes(Path(folder))
        project = Path(__file__).parent.parent
        subprocess.run([python, "-m", "pip", "install", "--quiet", project], check=True)
        print(f"installed: {megabytes(Path(folder)) - empty:.0f} MB")
        for text in _REVIEWS:
            times = [
                measure("analyze", "--text", text, python=python).seconds for _ in range(_RUNS)
            ]
            print(f"first result for {text!r}: {median(times):.2f} s")


if __name__ == "__main__":
    main()
