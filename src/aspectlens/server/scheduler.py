"""A request as jobs for the pool, each with its size."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Hashable, Sequence
from functools import partial
from typing import NamedTuple

from aspectlens.files.record_json import to_line
from aspectlens.inference.loading import AnyModel
from aspectlens.inference.request import Request
from aspectlens.inference.topics.definitions import Topic
from aspectlens.inference.workers import chunks
from aspectlens.records import Review, Status
from aspectlens.server.pool import Pool

_GIVEN_OPINION_SIZE = 10  # judging one takes about as long as reading so many characters
_REMEMBERED_TOPIC_LISTS = 4  # the model keeps the vectors of at least as many


class Line(NamedTuple):
    """A finished review, as JSON."""

    status: Status
    content: bytes


class Scheduler:
    """Gives a request's results a few chunks at a time, so that large requests take turns."""

    def __init__(self, model: AnyModel, workers: int) -> None:
        self._model, self._workers, self._pool = model, workers, Pool(workers)
        self._encoded: deque[tuple[Topic, ...]] = deque(maxlen=_REMEMBERED_TOPIC_LISTS)

    async def analyze(self, reviews: list[Review], request: Request) -> AsyncIterator[list[Line]]:
        await self._encode_topics(request)
        work = partial(self._model.analyze, request=request)
        async for lines in self._in_turns(request, work, reviews):
            yield lines

    def classify(self, reviews: list[Review]) -> AsyncIterator[list[Line]]:
        # Each request is a kind of its own: a model may refuse one for its opinions.
        return self._in_turns(object(), self._model.classify, reviews)

    async def _encode_topics(self, request: Request) -> None:
        """Encodes new topics as a job of their own, which may be far larger than the reviews."""
        if not (topics := request.topics):
            return
        if topics not in self._encoded:
            size = sum(map(_topic_size, topics))
            await self._pool.run(object(), self._prepare, [request], size)
        if topics in self._encoded:
            self._encoded.remove(topics)
        self._encoded.append(topics)

    def _prepare(self, requests: list[Request]) -> list[Request]:
        for request in requests:
            self._model.require_analysis(request)
        return requests

    async def _in_turns(
        self, kind: Hashable, work: Callable[[list[Review]], list[Review]], reviews: list[Review]
    ) -> AsyncIterator[list[Line]]:
        def as_lines(batch: list[Review]) -> list[Line]:
            return [Line(review.status, to_line(review)) for review in work(batch)]

        # With no reviews, the model must still say whether it can do the work.
        parts = list(chunks(reviews)) or [[]]
        for start in range(0, len(parts), self._workers):
            some = parts[start : start + self._workers]
            jobs = (self._pool.run(kind, as_lines, part, _size(part)) for part in some)
            yield [line for lines in await asyncio.gather(*jobs) for line in lines]


def _size(reviews: Sequence[Review]) -> int:
    given = (opinion for review in reviews for opinion in review.opinions)
    judging = sum(_GIVEN_OPINION_SIZE + len(opinion.topic or "") for opinion in given)
    return judging + sum(len(review.text) for review in reviews)


def _topic_size(topic: Topic) -> int:
    return sum(map(len, (topic.name, topic.parent, topic.description, *topic.examples)))
