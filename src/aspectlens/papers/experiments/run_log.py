"""Runs trials on all cores, and writes each outcome down as it comes."""

import json
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from aspectlens.errors import AspectlensError
from aspectlens.papers.experiments.trials import Outcome, Trial, run_trial


class RunLog:
    """A JSON Lines file of outcomes. A trial that has one there is not run again."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / "runs.jsonl"
        self._path.touch()
        self._outcomes: dict[str, Outcome] = {}
        lines = self._path.read_bytes().splitlines(keepends=True)
        for line in lines:
            with suppress(ValueError, TypeError):  # a stop may have cut a line off
                outcome = Outcome(**json.loads(line))
                self._outcomes[outcome.key] = outcome
        if lines and not lines[-1].endswith(b"\n"):
            self._append("")

    def __getitem__(self, trial: Trial) -> Outcome:
        return self._outcomes[trial.key]

    def missing(self, trials: Sequence[Trial]) -> list[Trial]:
        return [trial for trial in trials if trial.key not in self._outcomes]

    def complete(self, trials: Sequence[Trial], cores: int) -> Iterator[Outcome]:
        missing = self.missing(trials)
        if not missing:
            return
        context = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(min(cores, len(missing)), context, _follow_parent) as pool:
            try:
                for future in as_completed([pool.submit(run_trial, trial) for trial in missing]):
                    outcome = future.result()
                    self._append(json.dumps(asdict(outcome)))
                    self._outcomes[outcome.key] = outcome
                    yield outcome
            except BrokenProcessPool as error:
                raise AspectlensError(
                    "A training process died, perhaps for lack of memory. "
                    "Run the same command again to continue."
                ) from error
            finally:
                for worker in multiprocessing.active_children():
                    worker.terminate()

    def _append(self, line: str) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            file.write(line + "\n")


def _follow_parent() -> None:
    """Makes a worker leave Ctrl-C to its parent, and end when that is killed."""

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()
