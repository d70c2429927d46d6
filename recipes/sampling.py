"""The batches of the teacher's and the student's training, drawn as they are needed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from random import Random
from typing import NamedTuple

import numpy as np
from torch.utils.data import DataLoader

from aspectlens.inference import heads
from aspectlens.inference.pieces import Encoded, PieceEncoder
from aspectlens.training.batches import Arrays, input_arrays, label_arrays
from aspectlens.training.examples import Example
from aspectlens.training.trainer import Steps

# So many batches are drawn together and sorted by length, so that little time goes to padding.
_BATCHES_PER_ROUND = 16


class Stream(NamedTuple):
    """A source's share of the draws. `example` gives its nth sentence, with some variation."""

    share: float
    size: int
    example: Callable[[int, Random], Example]


class Batch(NamedTuple):
    """`inputs` are the learner's, and then its teacher's, which reads any English original.

    `places` has, for each of the learner's positions, the teacher's.
    """

    inputs: list[Arrays]
    labels: Arrays
    places: np.ndarray


def to_batch(examples: Sequence[Example], encoders: Sequence[PieceEncoder]) -> Batch:
    inputs = zip(*(_encoded(example, encoders) for example in examples), strict=True)
    places = np.zeros((len(examples), 1 + max(len(e.words) for e in examples)), np.int64)
    for row, (example, count) in zip(places, ((e, len(e.words)) for e in examples), strict=True):
        row[1 : count + 1] = example.original.places if example.original else range(1, count + 1)
    return Batch(list(map(input_arrays, inputs)), label_arrays(examples), places)


def piece_count(example: Example, encoders: Sequence[PieceEncoder]) -> int:
    return max(len(each.ids) for each in _encoded(example, encoders))


def _encoded(example: Example, encoders: Sequence[PieceEncoder]) -> list[Encoded]:
    versions = (example.words, (example.original or example).words)
    return [e.encode(words, example.marker) for e, words in zip(encoders, versions, strict=False)]


@dataclass
class Sampler:
    """Goes through each stream in an order of its own, again and again."""

    streams: list[Stream]
    encoders: list[PieceEncoder]
    sentences_per_step: int
    seed: int

    def __post_init__(self) -> None:
        self.streams = [stream for stream in self.streams if stream.size]
        total = sum(stream.share for stream in self.streams)
        per_round = self.sentences_per_step * _BATCHES_PER_ROUND
        self._counts = [max(round(per_round * s.share / total), 1) for s in self.streams]
        random = np.random.default_rng(self.seed)
        self._orders = [random.permutation(stream.size) for stream in self.streams]

    def steps(self, count: int, loaders: int) -> Steps[Batch]:
        def after(done: int) -> Iterator[Batch]:
            first, skipped = divmod(done, _BATCHES_PER_ROUND)
            numbers = range(first, count // _BATCHES_PER_ROUND + 1)
            rounds = DataLoader(numbers, None, num_workers=loaders, collate_fn=self._round)
            return islice(chain.from_iterable(rounds), skipped, skipped + count - done)

        return Steps(count, after)

    def _round(self, number: int) -> list[Batch]:
        random = Random(f"{self.seed} {number}")
        drawn = [
            stream.example(int(order[draw % stream.size]), random)
            for stream, order, count in zip(self.streams, self._orders, self._counts, strict=True)
            for draw in range(number * count, (number + 1) * count)
        ]
        sizes = np.array([piece_count(example, self.encoders) for example in drawn])
        kept = sizes.argsort(kind="stable")[: (sizes <= heads.MAX_PIECES).sum()]
        # Each batch has about as many pieces as the others.
        pieces = sizes[kept].cumsum()
        edges = pieces.searchsorted(np.linspace(0, pieces[-1], _BATCHES_PER_ROUND + 1)[1:-1])
        batches = [
            to_batch([drawn[i] for i in rows], self.encoders) for rows in np.split(kept, edges)
        ]
        return random.sample(batches, len(batches))
