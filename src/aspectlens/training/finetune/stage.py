"""What a stage reads, how long it runs, and where it keeps its checkpoint."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import TypeVar

from torch import Tensor, nn

from aspectlens.errors import Notify
from aspectlens.inference.model import Model
from aspectlens.inference.scored import ScoredWindow
from aspectlens.inference.workers import chunks
from aspectlens.records import Review
from aspectlens.training.trainer import Steps, take_steps

Item = TypeVar("Item")

_PIECES_PER_STEP = 400
_WANTED_STEPS = 150
_FEWEST_EPOCHS, _MOST_EPOCHS = 3, 15
_WARM_UP_SHARE = 0.1
_STEPS_PER_CHECKPOINT = 50


@dataclass(frozen=True)
class Stage:
    """A stage of fine-tuning. The amount of labels sets its length; held-out reviews do not."""

    checkpoint: Path
    seed: int
    notify: Notify

    def steps(self, items: Sequence[Item], pieces: Callable[[Item], int]) -> list[list[Item]]:
        random = Random(self.seed)
        steps: list[list[Item]] = []
        for epoch in range(_MOST_EPOCHS):
            if epoch < _FEWEST_EPOCHS or len(steps) < _WANTED_STEPS:
                # Roughly by length, so that little time goes to padding.
                ordered = sorted(items, key=lambda item: pieces(item) * random.uniform(1, 1.5))
                groups = list(_filled(ordered, pieces))
                steps += random.sample(groups, len(groups))
        return steps

    def run(
        self,
        network: nn.Module,
        rates: list[dict[str, object]],
        steps: Sequence[Item],
        losses: Callable[[Item], dict[str, Tensor]],
    ) -> None:
        options = (_WARM_UP_SHARE, _STEPS_PER_CHECKPOINT, self.notify)
        take_steps(network, rates, Steps.of(steps), losses, self.checkpoint, *options)


def read_in_use(model: Model, reviews: list[Review]) -> Iterator[tuple[Review, list[ScoredWindow]]]:
    """Each review that has words, with its sentences under their questions and headings."""
    for chunk in chunks(reviews):
        read = zip(chunk, model.reader.as_answers(chunk, None), strict=True)
        yield from ((review, parts) for review, parts in read if parts)


def _filled(items: Iterable[Item], pieces: Callable[[Item], int]) -> Iterator[list[Item]]:
    group: list[Item] = []
    total = 0
    for item in items:
        if group and total + pieces(item) > _PIECES_PER_STEP:
            yield group
            group, total = [], 0
        group.append(item)
        total += pieces(item)
    yield group
