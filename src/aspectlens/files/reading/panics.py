"""The Parquet and workbook libraries are written in Rust, and panic on some bad files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_STANDARD_ERROR = 2


@contextmanager
def panics_unprinted() -> Iterator[None]:
    """Rust prints a panic and its backtrace itself, past Python's `sys.stderr`."""
    shown = os.dup(_STANDARD_ERROR)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        yield
    finally:
        os.dup2(shown, _STANDARD_ERROR)
        os.close(shown)
