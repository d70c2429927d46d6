"""The one way to write a file: it is finished elsewhere, and then takes the old one's place."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def replacing(output: Path, scratch: Path | None = None) -> Iterator[Path]:
    """Gives a path to write, with the output's ending in lower case. An error keeps the old file.

    `scratch` is a folder on the output's disk for the unfinished file; by default, its own.
    """
    with TemporaryDirectory(suffix=".partial", dir=scratch or output.resolve().parent) as folder:
        finished = Path(folder, "output" + output.suffix.lower())
        yield finished
        put_in_place(finished, output)


def put_in_place(finished: Path, output: Path) -> None:
    """Moves a whole file over the output, which keeps its permissions and any link to it."""
    target = output.resolve()
    with finished.open("ab") as file:
        os.fsync(file.fileno())
    if target.exists():
        shutil.copymode(target, finished)
    finished.replace(target)
