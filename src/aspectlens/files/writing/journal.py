"""An output in the making. Results gather beside it, and replace it only once they are complete.

The folder `OUT.partial` holds the records so far and what job they belong to, so a run that
was stopped at any moment can go on from there.
"""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from aspectlens.errors import AspectlensError, Notify
from aspectlens.files.record_json import parse_record, to_line
from aspectlens.files.writing import RECORDS_SUFFIX, write_table
from aspectlens.records import Review

_JOB, _RECORDS, _LOCK, _STAGING = "job.json", "records.jsonl", "lock", "staging"


class Journal:
    """Iterating gives the reviews that were saved so far."""

    def __init__(self, folder: Path, output: Path, suffix: str, count: int) -> None:
        self._folder, self._output, self._suffix = folder, output, suffix
        self._file = (folder / _RECORDS).open("ab", buffering=0)
        self.count = count

    def add(self, review: Review) -> None:
        line = memoryview(to_line(review))
        while line:  # a disk that is nearly full takes part of it
            line = line[self._file.write(line) :]
        self.count += 1

    def __iter__(self) -> Iterator[Review]:
        with (self._folder / _RECORDS).open("rb") as file:
            for line in file:
                yield parse_record(json.loads(line))

    def finish(self, notify: Notify) -> None:
        self.close()
        finished = self._folder / _RECORDS
        if self._suffix != RECORDS_SUFFIX:
            finished = self._folder / _STAGING / f"table{self._suffix}"
            finished.parent.mkdir(exist_ok=True)
            write_table(self, finished, notify)
        with finished.open("ab") as file:
            os.fsync(file.fileno())
        if self._output.exists():
            shutil.copymode(self._output, finished)
        finished.replace(self._output)
        self.count = 0

    def close(self) -> None:
        self._file.close()


@contextmanager
def open_journal(
    output: Path, job: dict[str, Any], resume: bool, notify: Notify
) -> Iterator[Journal]:
    """`job` names everything that the results depend on."""
    target = output.resolve()
    folder = target.with_name(target.name + ".partial")
    folder.mkdir(exist_ok=True)
    if target.exists():
        # Unfinished results are no more public than the file that they will replace.
        folder.chmod(0o700)
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        message = f"Another run is writing {output}. Wait for it, or give this one another name."
        raise AspectlensError(message) from error
    journal = None
    try:
        count = _continued(folder, job, output) if resume else 0
        if not count:
            if _saved_job(folder) and (folder / _RECORDS).exists() and not resume:
                notify("Starting afresh. To continue a stopped run instead, give --resume.")
            (folder / _RECORDS).write_bytes(b"")
            (folder / _JOB).write_text(json.dumps(job))
        journal = Journal(folder, target, output.suffix.lower(), count)
        yield journal
    finally:
        if journal:
            journal.close()
        shutil.rmtree(folder / _STAGING, ignore_errors=True)
        lock.release()
        records = folder / _RECORDS
        if (journal and not journal.count) or not records.exists() or not records.stat().st_size:
            _remove(folder)


def _saved_job(folder: Path) -> Any:
    with suppress(FileNotFoundError, ValueError):
        return json.loads((folder / _JOB).read_bytes())
    return None


def _continued(folder: Path, job: dict[str, Any], output: Path) -> int:
    """The number of whole records, after dropping whatever the stop left half written."""
    saved = _saved_job(folder)
    if not isinstance(saved, dict) or not (folder / _RECORDS).exists():
        return 0
    if changed := [name for name in job if json.dumps(saved.get(name)) != json.dumps(job[name])]:
        raise AspectlensError(
            f"Cannot resume {output}: the stopped run had another {' and '.join(changed)}. "
            "Repeat its command exactly, or leave out --resume to start afresh."
        )
    count = size = 0
    with (folder / _RECORDS).open("r+b") as file:
        for line in file:
            if not _is_whole(line):
                break
            count, size = count + 1, size + len(line)
        file.truncate(size)
    return count


def _is_whole(line: bytes) -> bool:
    try:
        parse_record(json.loads(line))
    except (ValueError, AttributeError):
        return False
    return line.endswith(b"\n")


def _remove(folder: Path) -> None:
    with suppress(OSError):  # the user may have put something of their own there
        for name in (_JOB, _RECORDS, _LOCK):
            (folder / name).unlink(missing_ok=True)
        folder.rmdir()
