"""Months and groups in which a topic's praise or complaints differ by more than chance.

Each is tested against all the others. Bonferroni's correction covers every test of one search,
so that where nothing differs, at most one search in twenty flags anything.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from aspectlens.report.breakdown import Breakdown
from aspectlens.report.corpus import NEGATIVE, POSITIVE, Integers
from aspectlens.report.statistics import ExactTest, Share

LEVEL = 0.05
LONGEST_SPELL = 3  # months; a longer change is found as one that starts or ends
_MOST_PER_SERIES = 3


class Contrast(NamedTuple):
    """`outside` is every other part but those set `aside`, which stood out more.

    `p_value` is corrected for the number of tests.
    """

    topic: int
    polarity: int
    parts: range
    aside: tuple[range, ...]
    inside: Share
    outside: Share
    p_value: float

    @property
    def is_higher(self) -> bool:
        return self.inside.value > self.outside.value


class Search(NamedTuple):
    """`found` has the surest first."""

    found: list[Contrast]
    tests: int


def changes(months: Breakdown) -> Search:
    """Spells of a few months, and shifts that last from some month to the end."""
    filled = np.flatnonzero(months.totals).tolist()
    spans = {
        range(start, last + 1)
        for position, start in enumerate(filled)
        for last in (*filled[position : position + LONGEST_SPELL], filled[-1])
        if last == filled[-1] or last < start + LONGEST_SPELL
    }
    # The first months against the rest is the same test as the rest against them.
    later = [span for span in spans if span.start > filled[0]]
    return _search(
        months, sorted(later, key=lambda span: (len(span), span.start)), _MOST_PER_SERIES
    )


def differences(groups: Breakdown) -> Search:
    # Of two groups, one against the other is the only test.
    count = len(groups.names) - (len(groups.names) <= 2)
    return _search(groups, [range(group, group + 1) for group in range(count)], count)


def _search(breakdown: Breakdown, spans: list[range], most: int) -> Search:
    series = list(product(range(len(breakdown.counts)), (NEGATIVE, POSITIVE)))
    tests = len(series) * len(spans)
    test = ExactTest(int(breakdown.totals.sum()))
    found = [
        Contrast(topic, polarity, *contrast)
        for topic, polarity in series
        for contrast in _standing_out(
            breakdown.counts[topic, polarity], breakdown.totals, spans, most, test, tests
        )
    ]
    return Search(sorted(found, key=lambda c: (c.p_value, -c.inside.reviews)), tests)


def _standing_out(
    hits: Integers, totals: Integers, spans: list[range], most: int, test: ExactTest, tests: int
) -> Iterator[tuple[range, tuple[range, ...], Share, Share, float]]:
    """The least likely span, and then again without it: a spike must not make the rest look low."""
    hits, totals = hits.copy(), totals.copy()
    starts, stops = np.array([(span.start, span.stop) for span in spans], int).reshape(-1, 2).T
    aside: tuple[range, ...] = ()
    for _ in range(most):
        if not len(starts):
            return
        hits_before, totals_before = (np.r_[0, counts.cumsum()] for counts in (hits, totals))
        whole = Share(int(hits_before[-1]), int(totals_before[-1]))
        inside_hits = hits_before[stops] - hits_before[starts]
        sizes = totals_before[stops] - totals_before[starts]
        best = int(test.log_chance(inside_hits, sizes, whole).argmin())
        inside = Share(int(inside_hits[best]), int(sizes[best]))
        if (p_value := test.p_value(inside, whole) * tests) >= LEVEL:
            return
        span = range(int(starts[best]), int(stops[best]))
        outside = Share(whole.reviews - inside.reviews, whole.total - inside.total)
        yield span, aside, inside, outside, p_value
        aside += (span,)
        hits[span], totals[span] = 0, 0
        apart = (stops <= span.start) | (starts >= span.stop)
        starts, stops = starts[apart], stops[apart]
