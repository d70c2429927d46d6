"""How alike quotes must be. Few reviews seldom say just the same, so their points are broader."""

from dataclasses import astuple, dataclass

import numpy as np


@dataclass(frozen=True)
class Thresholds:
    """Cosines. `benchmarks.key_points` shows what each one does."""

    join: float  # the mean between two groups of quotes that become one
    same: float  # between the centres of two groups that say the same
    belongs: float  # between a quote and the centre of its point
    related: float = 0.3  # the same, for a quote that is only on the point's subject
    general: float = 0.8  # between some filler and a quote that says no more than it

    @classmethod
    def for_reviews(cls, count: int) -> "Thresholds":
        sizes = np.log([_FEW_REVIEWS, _MANY_REVIEWS])
        pairs = zip(astuple(_OF_FEW), astuple(_OF_MANY), strict=True)
        return cls(*(float(np.interp(np.log(max(count, 1)), sizes, pair)) for pair in pairs))


_FEW_REVIEWS, _OF_FEW = 100, Thresholds(join=0.2, same=0.47, belongs=0.38)
_MANY_REVIEWS, _OF_MANY = 800, Thresholds(join=0.38, same=0.6, belongs=0.57)
