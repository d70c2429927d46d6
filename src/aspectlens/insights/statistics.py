"""Intervals and tests. Each review is one observation."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aspectlens.insights.corpus import Integers

Reals = NDArray[np.float64]
FEWEST_RATINGS = 10
_Z = 1.959964  # for 95%


class Share(NamedTuple):
    """`reviews` out of `total`, with Wilson's 95% interval."""

    reviews: int
    total: int

    @property
    def value(self) -> float:
        return self.reviews / self.total if self.total else 0.0

    @property
    def low(self) -> float:
        return self._edge(-1) if self.reviews else 0.0

    @property
    def high(self) -> float:
        return self._edge(1) if self.reviews < self.total else 1.0

    def _edge(self, side: int) -> float:
        spread = _Z * math.sqrt(self.reviews * (1 - self.value) + _Z**2 / 4)
        return (self.reviews + _Z**2 / 2 + side * spread) / (self.total + _Z**2)


class Gap(NamedTuple):
    """The mean of some values against that of the others, with Welch's 95% interval."""

    size: int
    mean: float
    others_mean: float
    margin: float

    @property
    def value(self) -> float:
        return self.mean - self.others_mean

    @property
    def low(self) -> float:
        return self.value - self.margin

    @property
    def high(self) -> float:
        return self.value + self.margin


class _Sums(NamedTuple):
    """Enough of some values to give their mean and its variance."""

    size: int
    total: float
    squares: float

    @classmethod
    def of(cls, values: Reals) -> "_Sums":
        known = values[~np.isnan(values)]
        return cls(len(known), float(known.sum()), float((known * known).sum()))

    @property
    def mean(self) -> float:
        return self.total / self.size

    @property
    def variance_of_mean(self) -> float:
        return max(self.squares - self.total * self.mean, 0) / (self.size - 1) / self.size

    def without(self, part: "_Sums") -> "_Sums":
        return _Sums(self.size - part.size, self.total - part.total, self.squares - part.squares)


def mean_gap(some: Reals, others: Reals) -> Gap:
    return _gap(_Sums.of(some), _Sums.of(others))


def _gap(some: _Sums, others: _Sums) -> Gap:
    parts = [(side.variance_of_mean, side.size - 1) for side in (some, others)]
    variance = sum(part for part, _ in parts)
    freedom = variance**2 / sum(part**2 / degrees for part, degrees in parts) if variance else 1
    # Student's quantile by its series in 1 / freedom, which is within 1% from 4 degrees on.
    first, second = (_Z**3 + _Z) / 4, (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96
    quantile = _Z + first / freedom + second / freedom**2
    return Gap(some.size, some.mean, others.mean, quantile * math.sqrt(variance))


class RatingGaps:
    """Some reviews' ratings against all the others', where both have enough. NaN is no rating."""

    def __init__(self, ratings: Reals) -> None:
        self._ratings, self._all = ratings, _Sums.of(ratings)

    def of(self, reviews: Integers) -> Gap | None:
        others = self._all.without(some := _Sums.of(self._ratings[reviews]))
        return _gap(some, others) if min(some.size, others.size) >= FEWEST_RATINGS else None


class ExactTest:
    """Fisher's exact test of a share inside a part of up to `most` reviews against the rest."""

    def __init__(self, most: int) -> None:
        self._log_factorials = np.concatenate([[0.0], np.log(np.arange(1, most + 1)).cumsum()])

    def log_chance(self, hits: Integers, size: Integers | int, whole: Share) -> Reals:
        """The log chance of just these hits in a part of this size, if all reviews are alike."""
        misses = self._log_choose(whole.total - whole.reviews, size - hits)
        return self._log_choose(whole.reviews, hits) + misses - self._log_choose(whole.total, size)

    def p_value(self, part: Share, whole: Share) -> float:
        """The two-sided p-value: twice the tail that the part lies in."""
        fewest = max(0, part.total - (whole.total - whole.reviews))
        most = min(part.total, whole.reviews)
        first, last = (part.reviews, most) if part.value > whole.value else (fewest, part.reviews)
        chances = np.exp(self.log_chance(np.arange(first, last + 1), part.total, whole))
        return min(1.0, 2 * float(chances.sum()))

    def _log_choose(self, total: int, chosen: Integers | int) -> Reals:
        table = self._log_factorials
        ways: Reals = table[total] - table[chosen] - table[total - chosen]
        return ways
