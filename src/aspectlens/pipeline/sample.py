"""A random sample of a run's results, of bounded size, for the key points of its summary."""

import heapq
from collections.abc import Iterator
from random import Random

from aspectlens.records import Review

_MOST_REVIEWS, _MOST_CHARACTERS = 5_000, 1_500_000


class Sample:
    """Keeps every review until there are too many, and then those with the highest lots."""

    def __init__(self) -> None:
        self._random = Random(0)
        self._kept: list[tuple[float, int, Review]] = []
        self._seen = self._characters = 0
        self._highest_lost = -1.0

    @property
    def is_whole(self) -> bool:
        return len(self._kept) == self._seen

    def add(self, review: Review) -> None:
        self._seen += 1
        if (lot := self._random.random()) > self._highest_lost:
            heapq.heappush(self._kept, (lot, self._seen, review))
            self._characters += len(review.text)
        while len(self._kept) > _MOST_REVIEWS or self._characters > _MOST_CHARACTERS:
            self._highest_lost, _, lost = heapq.heappop(self._kept)
            self._characters -= len(lost.text)

    def __iter__(self) -> Iterator[Review]:
        return (review for _, _, review in sorted(self._kept, key=lambda kept: kept[1]))
