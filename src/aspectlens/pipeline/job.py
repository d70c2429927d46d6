"""Reviews through the model and into an output."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from aspectlens.errors import AspectlensError, counted
from aspectlens.files.reading.saved import Saved
from aspectlens.files.writing.destination import cause_and_fix
from aspectlens.files.writing.journal import open_journal
from aspectlens.files.writing.work_folder import Identity
from aspectlens.inference.workers import in_chunks
from aspectlens.pipeline.callbacks import SILENT, Callbacks, Progress
from aspectlens.pipeline.summary import Summary
from aspectlens.records import Review

# A file, or a function that takes each result as it comes.
Output = Path | Callable[[Review], None]


class WorkerError(AspectlensError):
    """The model failed, and not the input or the output."""


@dataclass
class Job:
    """A model's `work` on `reviews`, which are gone through twice.

    A job with an `identity` can be resumed after a stop. `before_saving` may raise to keep the
    old output, or give the results that the new ones are added to.
    """

    reviews: Iterable[Review]
    work: Callable[[list[Review]], list[Review]]
    workers: int
    callbacks: Callbacks = SILENT
    identity: Identity = field(default_factory=dict)
    summary: Summary = field(default_factory=Summary)
    on_result: Callable[[Review], None] = lambda _: None
    before_saving: Callable[[], Saved | None] = lambda: None

    def run(self, output: Output, resume: bool = False) -> None:
        # Counting first also finds a fault late in the file before hours are spent on it.
        self.callbacks.progress(Progress("Reading the reviews"))
        total = sum(1 for _ in self.reviews)
        if isinstance(output, Path):
            self._into_file(output, total, resume)
        else:
            self._analyse(output, 0, total)
            self.before_saving()
        self.callbacks.summary(self.summary)
        if isinstance(output, Path):
            self.callbacks.notify(f"Wrote {output}")

    def _analyse(self, keep: Callable[[Review], None], done: int, total: int) -> None:
        self.callbacks.progress(Progress("Analysing", done, total))
        for number, review in enumerate(self._results(done), done + 1):
            self._note(review)
            keep(review)
            self.callbacks.progress(Progress("Analysing", number, total))

    def _results(self, done: int) -> Iterator[Review]:
        return in_chunks(self._work, islice(self.reviews, done, None), self.workers)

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

    def _into_file(self, output: Path, total: int, resume: bool) -> None:
        notify = self.callbacks.notify
        again = "run the same command" + (" with --resume" if self.identity else " again")
        try:
            with open_journal(output, self.identity, resume, notify) as journal:
                if done := journal.count:
                    notify(f"Resuming after {counted(done, 'review')}.")
                    for review in journal:
                        self._note(review)
                self._analyse(journal.add, done, total)
                self.callbacks.progress(Progress("Writing the output"))
                journal.finish(notify, self.before_saving())
        except KeyboardInterrupt:
            notify(f"Stopped. To finish, {again}.")
            raise
        except WorkerError as error:
            raise AspectlensError(f"{error} Once the cause is gone, {again}.") from error
        except OSError as error:
            message = f"Cannot write {output}: {cause_and_fix(error)}, then {again}."
            raise AspectlensError(message) from error
