"""Streams reviews through the model in chunks, on one thread or several, and keeps their order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from aspectlens.records import Review

# Large enough to fill batches of equal length, small enough to finish in about two seconds.
CHUNK_CHARACTERS = 32_000
_CHUNK_REVIEWS = 512


def in_chunks(
    work: Callable[[list[Review]], list[Review]], reviews: Iterable[Review], workers: int
) -> Iterator[Review]:
    """Threads are enough, because the graph takes most of the time and runs without the GIL."""
    if workers == 1:
        for chunk in chunks(reviews):
            yield from work(chunk)
        return
    pool = ThreadPoolExecutor(workers)
    pending: deque[Future[list[Review]]] = deque()
    try:
        for chunk in chunks(reviews):
            pending.append(pool.submit(work, chunk))
            if len(pending) > 2 * workers:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def chunks(reviews: Iterable[Review]) -> Iterator[list[Review]]:
    chunk: list[Review] = []
    characters = 0
    for review in reviews:
        chunk.append(review)
        characters += len(review.text)
        if characters >= CHUNK_CHARACTERS or len(chunk) == _CHUNK_REVIEWS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
