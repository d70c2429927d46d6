"""Threads in lanes by the size of a job, so that a small job never waits for a large one."""

import asyncio
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from aspectlens.inference.workers import CHUNK_CHARACTERS

Item = TypeVar("Item")
Result = TypeVar("Result")

# In characters to read. A lane takes jobs up to its size, and the last takes all the others.
_LANE_SIZES = (2_000, 8_000, CHUNK_CHARACTERS)


class _Job(NamedTuple):
    kind: Hashable
    work: Callable[[list[Any]], Sequence[Any]]
    items: Sequence[Any]
    size: int
    results: asyncio.Future[Sequence[Any]]


class Pool:
    """Runs jobs off the event loop. Each lane has `workers` threads, and all share the cores.

    A review cannot be read in parts without a change in its result, so a long one keeps its thread.
    """

    def __init__(self, workers: int) -> None:
        self._lanes = [_Lane(size, workers) for size in _LANE_SIZES]

    async def run(
        self,
        kind: Hashable,
        work: Callable[[list[Item]], Sequence[Result]],
        items: Sequence[Item],
        size: int,
    ) -> Sequence[Result]:
        """A result for each item. Jobs of one `kind` may be joined, so must have the same work."""
        job = _Job(kind, work, items, size, asyncio.get_running_loop().create_future())
        next((lane for lane in self._lanes if size <= lane.size), self._lanes[-1]).add(job)
        return await job.results


class _Lane:
    """A queue with its threads. Only the work leaves the event loop, so the queue needs no lock."""

    def __init__(self, size: int, workers: int) -> None:
        self.size = size
        self._threads, self._idle = ThreadPoolExecutor(workers), workers
        self._waiting: deque[_Job] = deque()

    def add(self, job: _Job) -> None:
        self._waiting.append(job)
        self._start_next()

    def _start_next(self) -> None:
        if self._idle and self._waiting:
            self._idle -= 1
            jobs = self._take_batch()
            items = [item for job in jobs for item in job.items]
            running = asyncio.wrap_future(self._threads.submit(jobs[0].work, items))
            running.add_done_callback(lambda done: self._hand_out(jobs, done))

    def _take_batch(self) -> list[_Job]:
        """The oldest job, and others of its kind until they fill the lane's size."""
        kind, room = self._waiting[0].kind, self.size
        taken: list[_Job] = []
        others: deque[_Job] = deque()
        for job in self._waiting:
            if room > 0 and job.kind == kind:
                room -= job.size
                taken.append(job)
            else:
                others.append(job)
        self._waiting = others
        return taken

    def _hand_out(self, jobs: list[_Job], done: asyncio.Future[Sequence[Any]]) -> None:
        self._idle += 1
        self._start_next()
        start = 0
        for job in jobs:
            start += len(job.items)
            if job.results.cancelled():
                continue
            if error := done.exception():
                job.results.set_exception(error)
            else:
                job.results.set_result(done.result()[start - len(job.items) : start])
