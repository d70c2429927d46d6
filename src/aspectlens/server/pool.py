"""Threads that take turns between requests, and read alike small ones together."""

import asyncio
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from aspectlens.inference.workers import CHUNK_CHARACTERS
from aspectlens.records import Review

Work = Callable[[Sequence[Review]], list[Review]]


class _Job(NamedTuple):
    kind: Hashable
    work: Work
    reviews: list[Review]
    results: asyncio.Future[list[Review]]


class Pool:
    """Only the work leaves the event loop, so the queue needs no lock."""

    def __init__(self, workers: int) -> None:
        self._threads, self._idle = ThreadPoolExecutor(workers), workers
        self._waiting: deque[_Job] = deque()

    async def run(self, kind: Hashable, work: Work, reviews: list[Review]) -> list[Review]:
        """Jobs of one `kind` must have the same work. No review's result depends on its batch."""
        job = _Job(kind, work, reviews, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        self._start_next()
        return await job.results

    def _start_next(self) -> None:
        if self._idle and self._waiting:
            self._idle -= 1
            jobs = self._take_alike()
            reviews = [review for job in jobs for review in job.reviews]
            running = asyncio.wrap_future(self._threads.submit(jobs[0].work, reviews))
            running.add_done_callback(lambda done: self._hand_out(jobs, done))

    def _take_alike(self) -> list[_Job]:
        kind, room = self._waiting[0].kind, CHUNK_CHARACTERS
        taken: list[_Job] = []
        others: deque[_Job] = deque()
        for job in self._waiting:
            if room > 0 and job.kind == kind:
                room -= sum(len(review.text) for review in job.reviews)
                taken.append(job)
            else:
                others.append(job)
        self._waiting = others
        return taken

    def _hand_out(self, jobs: list[_Job], done: asyncio.Future[list[Review]]) -> None:
        self._idle += 1
        self._start_next()
        start = 0
        for job in jobs:
            start += len(job.reviews)
            if job.results.cancelled():
                continue
            if error := done.exception():
                job.results.set_exception(error)
            else:
                job.results.set_result(done.result()[start - len(job.reviews) : start])
