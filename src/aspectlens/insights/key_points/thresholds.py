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
        place, sizes = np.log(max(count, 1)), np.log(list(_BY_REVIEWS))
        columns = zip(*map(astuple, _BY_REVIEWS.values()), strict=True)
        return cls(*(float(np.interp(place, sizes, column)) for column in columns))


_BROAD = Thresholds(join=0.2, same=0.47, belongs=0.38, per_doubling=0)
_NARROW = Thresholds(join=0.38, same=0.6, belongs=0.54, per_doubling=0.035)
# A handful of quotes has no mean to take off, so that any two complaints look a little alike.
_BY_REVIEWS = {15: _NARROW, 80: _BROAD, 100: _BROAD, 800: _NARROW}
