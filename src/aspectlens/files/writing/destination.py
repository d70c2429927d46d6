"""Where an output goes: checked before the work, and replaced only by a whole file."""

import errno
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from aspectlens.errors import AspectlensError, Notify
from aspectlens.files.reading.source import Source
from aspectlens.files.writing import SUFFIXES
from aspectlens.files.writing.atomic import replacing
from aspectlens.files.writing.corrections import keep_corrections


def check_output(
    output: Path, inputs: Source | Sequence[Source] = (), suffixes: Sequence[str] = SUFFIXES
) -> None:
    """Refuses, before any work is done, an output that could not or must not be written."""
    sources = [inputs] if isinstance(inputs, Source) else inputs
    if problem := _problem_with(output, sources, suffixes):
        raise AspectlensError(f"Cannot write {output}: {problem}")


def _problem_with(output: Path, sources: Sequence[Source], suffixes: Sequence[str]) -> str | None:
    if output.is_dir():
        return "it is a folder. Name a file in it."
    if output.suffix.lower() not in suffixes:
        return f"its format is unknown. End its name in one of {', '.join(suffixes)}."
    if not output.parent.is_dir():
        return f"the folder {output.parent} does not exist. Create it first."
    if output.exists():
        if any(s.original and os.path.samestat(output.stat(), s.original) for s in sources):
            return "it is the input file. Give the output another name."
        if not output.is_file() or not os.access(output, os.W_OK):
            return "it is read-only, or not a regular file. Give the output another name."
    try:  # only trying tells: permissions do not show a read-only disk or a network share's rules
        Path(mkdtemp(suffix=".partial", dir=output.resolve().parent)).rmdir()
    except OSError as error:
        return f"no file can be made in its folder ({error.strerror}). Name another place."
    return None


def replace_file(output: Path, content: bytes, notify: Notify = lambda _: None) -> None:
    with writing(output, notify) as path:
        path.write_bytes(content)


@contextmanager
def writing(output: Path, notify: Notify) -> Iterator[Path]:
    """`replacing`, for an output that the user named: it keeps corrections, and explains errors."""
    try:
        with replacing(output) as finished:
            yield finished
            keep_corrections(output, notify)
    except OSError as error:
        raise AspectlensError(f"Cannot write {output}: {cause_and_fix(error)}.") from error


def cause_and_fix(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
        fix = "Make room for it on the disk"
    else:
        fix = "Close it if it is open elsewhere, or get the right to write there"
    return f"{error.strerror or error}. {fix}"
