"""A job on a thread of its own, with its progress and the time that it has left."""

import logging
import threading
import time
from collections.abc import Callable

from aspectlens.errors import AspectlensError
from aspectlens.pipeline.callbacks import Progress

_SECONDS_TO_ESTIMATE = 2


class _Stopped(Exception):
    pass


class Worker:
    """Runs `job` once for any number of `start`s that come together. `error` is the last run's."""

    def __init__(self, job: Callable[[], None]) -> None:
        self._job, self._lock, self._idle = job, threading.Lock(), threading.Event()
        self._idle.set()
        self._is_wanted = self._must_stop = False
        self._stage_began = (0.0, 0)
        self.progress = Progress("Starting")
        self.error: str | None = None

    @property
    def is_busy(self) -> bool:
        return not self._idle.is_set()

    @property
    def seconds_left(self) -> float | None:
        (began, first), now = self._stage_began, self.progress
        spent = time.monotonic() - began
        if not now.total or now.done <= first or spent < _SECONDS_TO_ESTIMATE:
            return None
        return (now.total - now.done) * spent / (now.done - first)

    def start(self) -> None:
        with self._lock:
            self._is_wanted = True
            if not self.is_busy:
                self._idle.clear()
                self.progress, self.error = Progress("Starting"), None
                threading.Thread(target=self._run, daemon=True).start()

    def stop(self) -> None:
        """The run ends at its next `report`. A later `start` is not affected."""
        with self._lock:
            self._is_wanted, self._must_stop = False, True

    def wait(self, seconds: float | None = None) -> bool:
        return self._idle.wait(seconds)

    def report(self, progress: Progress) -> None:
        """For the job to call, as often as it can."""
        if self._must_stop:
            raise _Stopped
        if progress.stage != self.progress.stage or progress.done < self.progress.done:
            self._stage_began = (time.monotonic(), progress.done)
        self.progress = progress

    def _run(self) -> None:
        while self._goes_on():
            try:
                self._job()
            except _Stopped:
                pass
            except AspectlensError as error:
                self.error = str(error)
            except Exception as error:
                logging.getLogger(__name__).exception("A job failed")
                cause = "it ran out of memory" if isinstance(error, MemoryError) else repr(error)
                self.error = f"The work stopped: {cause}. What was saved is safe."

    def _goes_on(self) -> bool:
        with self._lock:
            was_wanted, self._is_wanted, self._must_stop = self._is_wanted, False, False
            if was_wanted:
                self.progress, self.error = Progress("Starting"), None
            else:
                self._idle.set()
            return was_wanted
