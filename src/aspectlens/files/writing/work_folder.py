"""`OUT.partial`: where an analysis or a training run keeps its work until `OUT` is complete."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from aspectlens.errors import AspectlensError

# Everything that a run's results depend on, under the names that a message gives them.
Identity = Mapping[str, Any]

_LOCK, _SCRATCH = "lock", "staging"


@contextmanager
def open_work_folder(output: Path) -> Iterator[Path]:
    """Locks the output's work folder against other runs, and removes it if it is left empty."""
    target = output.resolve()
    folder = target.with_name(f"{target.name}.partial")
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        message = f"Another run is writing {output}. Wait for it, or give this one another name."
        raise AspectlensError(message) from error
    try:
        yield folder
    finally:
        shutil.rmtree(folder / _SCRATCH, ignore_errors=True)
        lock.release()
        with suppress(OSError):  # saved work, or something of the user's own, keeps the folder
            (folder / _LOCK).unlink(missing_ok=True)
            folder.rmdir()


def scratch_in(work_folder: Path) -> Path:
    """A folder for unfinished files. The next run clears what a killed one left there."""
    (work_folder / _SCRATCH).mkdir(exist_ok=True)
    return work_folder / _SCRATCH


def require_same_job(saved: Identity, wanted: Identity, output: Path) -> None:
    """Refuses to resume work that was saved for other inputs or settings."""
    if changed := differences(saved, wanted):
        raise AspectlensError(
            f"Cannot resume {output}: the stopped run had another {' and '.join(changed)}. "
            "Repeat its command exactly, or leave out --resume to start afresh."
        )


def differences(saved: Identity, wanted: Identity) -> list[str]:
    """The parts of two identities that differ, compared as JSON, where a tuple is a list."""
    return [name for name in wanted if json.dumps(saved.get(name)) != json.dumps(wanted[name])]
