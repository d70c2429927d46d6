"""Where an output goes: checked before the work, and replaced only by a whole file."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from aspectlens.errors import AspectlensError
from aspectlens.files.reading.source import Source
from aspectlens.files.writing import SUFFIXES
from aspectlens.files.writing.atomic import replacing


def check_output(
    output: Path, source: Source | None = None, suffixes: Sequence[str] = SUFFIXES
) -> None:
    """Refuse, before any work is done, an output that could not or must not be written."""
    if output.is_dir():
        problem = "it is a folder. Name a file in it."
    elif output.suffix.lower() not in suffixes:
        problem = f"its format is unknown. End its name in one of {', '.join(suffixes)}."
    elif not output.parent.is_dir():
        problem = f"the folder {output.parent} does not exist. Create it first."
    elif not output.exists():
        return
    elif source and source.original and os.path.samestat(output.stat(), source.original):
        problem = "it is the input file. Give the output another name."
    elif not output.is_file() or not os.access(output, os.W_OK):
        problem = "it is read-only, or not a regular file. Give the output another name."
    else:
        return
    raise AspectlensError(f"Cannot write {output}: {problem}")


def replace_file(output: Path, content: bytes) -> None:
    with writing(output) as path:
        path.write_bytes(content)


@contextmanager
def writing(output: Path) -> Iterator[Path]:
    """`replacing`, for an output that the user named: a failure becomes a message about it."""
    try:
        with replacing(output) as finished:
            yield finished
    except OSError as error:
        raise AspectlensError(
            f"Cannot write {output}: {error.strerror or error}. "
            "Close it if it is open elsewhere, or name another place."
        ) from error
