"""An output in the making. Results gather beside it, and replace it only once they are complete.

The folder `OUT.partial` holds the records so far and what job they belong to, so a run that
was stopped at any moment can go on from there.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from aspectlens.errors import Notify
from aspectlens.files.reading.saved import Saved, SavedRecords
from aspectlens.files.record_json import parse_record, to_line
from aspectlens.files.writing import RECORDS_SUFFIX, write_table
from aspectlens.files.writing.atomic import copy_lines, put_in_place, replacing
from aspectlens.files.writing.corrections import keep_corrections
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

    def finish(self, notify: Notify, earlier: Saved | None = None) -> None:
        """Makes these results the output, after its `earlier` ones if they are given."""
        self.close()
        records, is_table = self._folder / _RECORDS, self._output.suffix.lower() != RECORDS_SUFFIX
        if not is_table and not earlier:
            put_in_place(records, self._output)
            return
        with replacing(self._output, scratch_in(self._folder)) as path:
            if isinstance(earlier, SavedRecords):
                with path.open("wb") as file:
                    copy_lines(earlier.source.path, file)
                    copy_lines(records, file)
            else:
                write_table(self, path, notify, earlier)
                # An update carries every cell over, but not a workbook's colours or comments.
                if not earlier or path.suffix == ".xlsx":
                    keep_corrections(self._output, notify)
        records.unlink()

    def close(self) -> None:
        self._file.close()


@contextmanager
def open_journal(output: Path, job: Identity, resume: bool, notify: Notify) -> Iterator[Journal]:
    """The output's journal, with whatever the same job saved before it was stopped.

    Another job's work is set aside in the folder. With `resume`, it is an error instead.
    """
    with open_work_folder(output) as folder:
        if output.exists():
            # Unfinished results are no more public than the file that they will replace.
            folder.chmod(0o700)
        records = folder / _RECORDS
        try:
            _bring_forward(folder, job, output, resume, notify)
            count = _whole_records(records) if _saved_job(folder) else 0
            if not count:
                records.write_bytes(b"")
                (folder / _JOB).write_text(json.dumps(job))
            with closing(Journal(folder, output, count)) as journal:
                yield journal
        finally:
            if not records.exists() or not records.stat().st_size:
                records.unlink(missing_ok=True)
                (folder / _JOB).unlink(missing_ok=True)


def _bring_forward(folder: Path, job: Identity, output: Path, resume: bool, notify: Notify) -> None:
    """Leaves in the folder itself the saved work of this job, or none."""
    saved, own = _saved_job(folder), _shelf(folder, job)
    if saved and json.dumps(saved) != json.dumps(job):
        if resume and not own.is_dir():
            require_same_job(saved, job, output)
        _move_work(folder, shelf := _shelf(folder, saved))
        notify(
            f"Another run for {output} was stopped, and its work is kept in {shelf}. "
            "Repeat that run's command to finish it, or delete the folder."
        )
    elif not saved:
        (folder / _JOB).unlink(missing_ok=True)
    if _saved_job(own):
        _move_work(own, folder)
        own.rmdir()


def _shelf(folder: Path, job: Identity) -> Path:
    return folder / f"stopped-{hashlib.sha256(json.dumps(job).encode()).hexdigest()[:12]}"


def _move_work(folder: Path, to: Path) -> None:
    to.mkdir(exist_ok=True)
    (to / _JOB).unlink(missing_ok=True)  # so that no stop leaves records under another job's name
    for name in (_RECORDS, _JOB):
        (folder / name).replace(to / name)


def _saved_job(folder: Path) -> dict[str, Any] | None:
    """The job whose records the folder holds, if it holds any."""
    with suppress(FileNotFoundError, ValueError):
        job = json.loads((folder / _JOB).read_bytes())
        return job if isinstance(job, dict) and (folder / _RECORDS).stat().st_size else None
    return None


def _whole_records(records: Path) -> int:
    """The number of whole records, after dropping whatever the stop left half written."""
    count = size = 0
    with records.open("r+b") as file:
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
