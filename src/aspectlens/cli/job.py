"""Runs reviews through the model and into an output, with progress and a summary."""

import errno
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from aspectlens.cli import terminal
from aspectlens.cli.summary import Summary
from aspectlens.errors import AspectlensError
from aspectlens.files.reading.source import STANDARD_STREAM
from aspectlens.files.record_json import to_line
from aspectlens.files.writing.journal import open_journal
from aspectlens.inference.workers import in_chunks
from aspectlens.records import Review


class WorkerError(AspectlensError):
    """The model failed, and not the input or the output."""


@dataclass
class Job:
    """`reviews` is gone through twice. `identity` is given where a stopped run can be resumed."""

    reviews: Iterable[Review]
    work: Callable[[list[Review]], list[Review]]
    workers: int
    identity: dict[str, Any] = field(default_factory=dict)
    summary: Summary = field(default_factory=Summary)
    on_result: Callable[[Review], None] = lambda _: None

    def run(self, output: str, resume: bool = False) -> None:
        # Counting first also finds a fault late in the file before hours are spent on it.
        total = sum(1 for _ in self.reviews)
        if output == STANDARD_STREAM:
            self._into_standard_output(total)
        else:
            self._into_file(Path(output), total, resume)
        self.summary.print()
        if output != STANDARD_STREAM:
            terminal.notify(f"Wrote {output}")

    def _results(self, done: int) -> Iterator[Review]:
        for review in in_chunks(self._work, islice(self.reviews, done, None), self.workers):
            self._note(review)
            yield review

    def _work(self, chunk: list[Review]) -> list[Review]:
        try:
            return self.work(chunk)
        except AspectlensError:
            raise
        except Exception as error:
            cause = "it ran out of memory" if isinstance(error, MemoryError) else repr(error)
            raise WorkerError(
                f"A worker failed on the reviews from id {chunk[0].id} to {chunk[-1].id}: {cause}."
            ) from error

    def _note(self, review: Review) -> None:
        self.summary.add(review)
        self.on_result(review)

    def _into_standard_output(self, total: int) -> None:
        results = self._results(0)
        for review in results if sys.stdout.isatty() else terminal.with_progress(results, total):
            sys.stdout.buffer.write(to_line(review))
            sys.stdout.buffer.flush()

    def _into_file(self, output: Path, total: int, resume: bool) -> None:
        again = "run the same command" + (" with --resume" if self.identity else " again")
        try:
            with (
                terminal.stopping(again),
                open_journal(output, self.identity, resume, terminal.notify) as journal,
            ):
                if done := journal.count:
                    terminal.notify(f"Resuming after {terminal.counted(done, 'review')}.")
                    for review in journal:
                        self._note(review)
                with closing(terminal.with_progress(self._results(done), total, done)) as results:
                    for review in results:
                        journal.add(review)
                with terminal.messages.status("Writing the output"):
                    journal.finish(terminal.notify)
        except WorkerError as error:
            raise AspectlensError(f"{error} Once the cause is gone, {again}.") from error
        except OSError as error:
            if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
                fix = "Close it if it is open elsewhere, or get the right to write there"
            else:
                fix = "Make room for it on the disk"
            cause = error.strerror or error
            raise AspectlensError(
                f"Cannot write {output}: {cause}. {fix}, then {again}."
            ) from error
