"""How alike quotes must be. Few reviews seldom say just the same, so their points are broader."""

from dataclasses import astuple, dataclass

import numpy as np

from aspectlens.inference.graph import Floats
from aspectlens.insights.corpus import Integers

_SMALL_POINT, _MOST_DOUBLINGS = 12, 4


@dataclass(frozen=True)
class Thresholds:
    """Cosines. `benchmarks.key_points` shows what each one does."""

    join: float  # the mean between two groups of quotes that become one
    same: float  # between the centres of two groups that say the same
    belongs: float  # between a quote and the centre of its point
    per_doubling: float  # what `belongs` gains as a point doubles in size
    related: float = 0.3  # between a centre and a quote that is only on the point's subject
    general: float = 0.8  # between some filler and a quote that says no more than it

    def belong(self, nearest: Integers, likeness: Floats) -> np.ndarray:
        """Which wordings belong to their nearest centre. Many others crowd round a large point."""
        sizes = np.bincount(nearest, likeness >= self.belongs)
        doublings = np.log2((sizes / _SMALL_POINT).clip(1, 2**_MOST_DOUBLINGS))
        belong: np.ndarray = likeness >= (self.belongs + self.per_doubling * doublings)[nearest]
        return belong

    @classmethod
    def for_reviews(cls, count: int) -> "Thresholds":
        sizes = np.log([_FEW_REVIEWS, _MANY_REVIEWS])
        pairs = zip(astuple(_OF_FEW), astuple(_OF_MANY), strict=True)
        return cls(*(float(np.interp(np.log(max(count, 1)), sizes, pair)) for pair in pairs))


_FEW_REVIEWS, _OF_FEW = 100, Thresholds(join=0.2, same=0.47, belongs=0.38, per_doubling=0)
_MANY_REVIEWS, _OF_MANY = 800, Thresholds(join=0.38, same=0.6, belongs=0.54, per_doubling=0.035)
