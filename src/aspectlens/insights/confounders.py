"""Whether a change or a gap goes with a change of product, source or version.

Each review is given the mean outcome of all those that share its value in some column. The
difference that remains between the two sides is the part that their mix of values can explain.
Where the sides hardly share a value, they are not alike whatever that part is.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aspectlens.files.values import is_given
from aspectlens.insights.facets import Facet
from aspectlens.insights.statistics import ExactTest, Reals, Share

Mask = NDArray[np.bool_]
_LEAST_EXPLAINED = 0.5  # of the difference
_LEAST_SHIFT, _SWEEPING_SHIFT = 0.25, 0.5  # in one value's share of the reviews
_LEVEL = 0.01


class Confounder(NamedTuple):
    """A column's value, and its share of the reviews on each side of a comparison."""

    column: str
    value: str
    inside: Share
    outside: Share

    @property
    def shift(self) -> float:
        return abs(self.inside.value - self.outside.value)

    @property
    def wording(self) -> str:
        return (
            f"This may be down to {self.column[:80]}: it is {self.value[:80]} in "
            f"{self.inside.reviews:,} of these {self.inside.total:,} reviews, and in "
            f"{self.outside.value:.0%} of the others."
        )


def find_confounder(
    facets: Iterable[Facet], outcome: Reals, inside: Mask, outside: Mask, should_be_alike: bool
) -> Confounder | None:
    """The value that most sets the sides apart, among the columns that explain their difference.

    Months and groups `should_be_alike`. Reviews with a complaint may well be of one product.
    """
    if not (inside.any() and outside.any()):
        return None
    found = (
        shifted
        for facet in facets
        if (shifted := _most_shifted(facet, inside, outside))
        and (
            (should_be_alike and shifted.shift >= _SWEEPING_SHIFT)
            or _explains(facet, outcome, inside, outside)
        )
    )
    return max(found, key=lambda confounder: confounder.shift, default=None)


def _explains(facet: Facet, outcome: Reals, inside: Mask, outside: Mask) -> bool:
    both = inside | outside
    sums, sizes = (
        np.bincount(facet.codes[both], weights, len(facet.values))
        for weights in (outcome[both], None)
    )
    expected = (sums / np.maximum(sizes, 1))[facet.codes]
    seen, explained = (v[inside].mean() - v[outside].mean() for v in (outcome, expected))
    return bool(seen and explained / seen >= _LEAST_EXPLAINED)


def _most_shifted(facet: Facet, inside: Mask, outside: Mask) -> Confounder | None:
    ours, theirs = (np.bincount(facet.codes[s], None, len(facet.values)) for s in (inside, outside))
    shifts = (ours / ours.sum() - theirs / theirs.sum()) * list(map(is_given, facet.values))
    # What the reviews have says more than what they lack.
    code = int(shifts.argmax() if shifts.max() >= _LEAST_SHIFT else shifts.argmin())
    if abs(shifts[code]) < _LEAST_SHIFT:
        return None
    here, there = (Share(int(counts[code]), int(counts.sum())) for counts in (ours, theirs))
    whole = Share(here.reviews + there.reviews, here.total + there.total)
    if ExactTest(whole.total).p_value(here, whole) * len(facet.values) >= _LEVEL:
        return None
    return Confounder(facet.name, facet.values[code], here, there)
