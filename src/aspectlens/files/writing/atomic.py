"""The one way to write a file: it is finished elsewhere, and then takes the old one's place."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO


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


def copy_lines(path: Path, file: IO[bytes], line_end: bytes = b"\n") -> None:
    """Copies a file's lines as they are, and ends the last one, so that more can follow."""
    with path.open("rb") as lines:
        shutil.copyfileobj(lines, file)
        lines.seek(max(lines.tell() - 1, 0))
        if lines.read() not in (b"", b"\n"):
            file.write(line_end)
