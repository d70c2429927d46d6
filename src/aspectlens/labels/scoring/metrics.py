"""Metrics, in percent. They know nothing of any data set's rules."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

_CALIBRATION_BINS = 10


class Overlap(NamedTuple):
    """Counts of items, summed over reviews: a micro-average."""

    right: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return percent(self.right, self.predicted)

    @property
    def recall(self) -> float:
        return percent(self.right, self.gold)

    @property
    def f1(self) -> float:
        return percent(2 * self.right, self.predicted + self.gold)


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def overlap(reviews: Iterable[tuple[Iterable[Hashable], Iterable[Hashable]]]) -> Overlap:
    """Each review gives its gold and predicted items. Repeats count; give sets where they don't."""
    right = predicted = gold = 0
    for gold_items, predicted_items in reviews:
        wanted, given = Counter(gold_items), Counter(predicted_items)
        right += (wanted & given).total()
        predicted += given.total()
        gold += wanted.total()
    return Overlap(right, predicted, gold)


def macro_f1(labels: Sequence[tuple[Hashable, Hashable]]) -> float:
    """The mean F1 of the classes that occur, from (gold, predicted) pairs."""
    classes = {label for pair in labels for label in pair if label is not None}
    return fmean(
        overlap(({gold} & {name}, {given} & {name}) for gold, given in labels).f1
        for name in classes
    )


def calibration_error(answers: Sequence[tuple[float, bool]]) -> float:
    """How far confidence is from accuracy, over equal bins, from (confidence, right) pairs."""
    gaps = [0.0] * _CALIBRATION_BINS
    for confidence, right in answers:
        gaps[min(int(confidence * _CALIBRATION_BINS), _CALIBRATION_BINS - 1)] += confidence - right
    return percent(sum(map(abs, gaps)), len(answers))
