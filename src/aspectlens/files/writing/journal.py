"""An output in the making. Results gather beside it, and replace it only once they are complete.

The folder `OUT.partial` holds the records so far and what job they belong to, so a run that
was stopped at any moment can go on from there.
"""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from aspectlens.errors import Notify
from aspectlens.files.record_json import parse_record, to_line
from aspectlens.files.writing import RECORDS_SUFFIX, write_table
from aspectlens.files.writing.atomic import put_in_place, replacing
from aspectlens.files.writing.work_folder import (
    Identity,
    open_work_folder,
    require_same_job,
    scratch_in,
)
from aspectlens.records import Review

_JOB, _RECORDS = "job.json", "records.jsonl"


class Journal:
    """The results that a run has saved so far. Iterating gives them."""

    def __init__(self, folder: Path, output: Path, count: int) -> None:
        self._folder, self._output = folder, output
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
        if self._output.suffix.lower() == RECORDS_SUFFIX:
            put_in_place(self._folder / _RECORDS, self._output)
        else:
            with replacing(self._output, scratch_in(self._folder)) as path:
                write_table(self, path, notify)
        (self._folder / _RECORDS).unlink(missing_ok=True)

    def close(self) -> None:
        self._file.close()


@contextmanager
def open_journal(output: Path, job: Identity, resume: bool, notify: Notify) -> Iterator[Journal]:
    """The output's journal: empty, or with `resume` holding what the same job saved before."""
    with open_work_folder(output) as folder:
        if output.exists():
            # Unfinished results are no more public than the file that they will replace.
            folder.chmod(0o700)
        records = folder / _RECORDS
        try:
            count = _continued(folder, job, output) if resume else 0
            if not count:
                if _saved_job(folder) and records.exists() and not resume:
                    notify("Starting afresh. To continue a stopped run instead, give --resume.")
                records.write_bytes(b"")
                (folder / _JOB).write_text(json.dumps(job))
            with closing(Journal(folder, output, count)) as journal:
                yield journal
        finally:
            if not records.exists() or not records.stat().st_size:
                records.unlink(missing_ok=True)
                (folder / _JOB).unlink(missing_ok=True)


def _saved_job(folder: Path) -> Any:
    with suppress(FileNotFoundError, ValueError):
        return json.loads((folder / _JOB).read_bytes())
    return None


def _continued(folder: Path, job: Identity, output: Path) -> int:
    """The number of whole records, after dropping whatever the stop left half written."""
    saved = _saved_job(folder)
    if not isinstance(saved, dict) or not (folder / _RECORDS).exists():
        return 0
    require_same_job(saved, job, output)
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
