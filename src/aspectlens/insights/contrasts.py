"""Months and groups in which a topic's praise or complaints differ by more than chance.

Each is tested against all the others. Bonferroni's correction covers every test of one search,
so that where nothing differs, at most one search in twenty flags anything.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from aspectlens.insights.breakdown import Breakdown
from aspectlens.insights.corpus import NEGATIVE, POSITIVE, Integers
from aspectlens.insights.statistics import ExactTest, Reals, Share

LEVEL = 0.05
LONGEST_SPELL = 12  # months; a longer change is found as a shift, with its end inside it
_LONGEST_OPENING = 3
_MOST_PER_SERIES = 3
_NEWEST_MONTHS = 3


class Contrast(NamedTuple):
    """Months or a group whose share of a topic's praise or complaints stands out.

    `outside` is every other part but those set `aside`, which stood out more.
    One that stands out `within` a flagged stretch has all months beyond that set aside.
    `p_value` is corrected for the number of tests.
    """

    topic: int
    polarity: int
    parts: range
    aside: tuple[range, ...]
    inside: Share
    outside: Share
    p_value: float
    within: range | None = None

    @property
    def is_higher(self) -> bool:
        return self.inside.value > self.outside.value


class Search(NamedTuple):
    """The contrasts that were `found`, the surest first, and the number of tests made."""

    found: list[Contrast]
    tests: int


def changes(months: Breakdown, favour_newest: bool = False) -> Search:
    """Spells, and shifts that last from some month to the end; then the same inside each.

    `favour_newest` spends half the level on the newest months, so that years of history do not
    hide what has just begun.
    """
    spans = _spans(months.totals)
    weights = np.ones(len(spans))
    if favour_newest and spans:
        first = np.flatnonzero(months.totals)[-_NEWEST_MONTHS:][0]
        is_newest = np.array([span.start >= first for span in spans])
        weights = (weights + is_newest / is_newest.mean()) / 2
    found, tests = _search(months, spans, _MOST_PER_SERIES, weights)
    inner = [contrast for outer in found for contrast in _inside(outer, months, tests)]
    return Search(_surest_first([*found, *inner]), tests)


def differences(groups: Breakdown) -> Search:
    if (count := len(groups.names)) > 2:
        return _search(groups, [range(group, group + 1) for group in range(count)], count)
    # Of two groups, one against the other is the only test. It is told of the higher one.
    found, tests = _search(groups, [range(1)] if count == 2 else [], 1)
    flipped = (c._replace(parts=range(1, 2), inside=c.outside, outside=c.inside) for c in found)
    return Search([c if c.is_higher else f for c, f in zip(found, flipped, strict=True)], tests)


def _spans(totals: Integers) -> list[range]:
    filled = np.flatnonzero(totals).tolist()
    spans = {
        range(start, last + 1)
        for position, start in enumerate(filled[1:], 1)
        for last in (*filled[position : position + LONGEST_SPELL], filled[-1])
        if last == filled[-1] or last < start + LONGEST_SPELL
    }
    # The first months against the rest is the same test as the rest against them. Where they are
    # few, it is they that stand out.
    for count in range(1, min(_LONGEST_OPENING, (len(filled) - 1) // 2) + 1):
        spans.remove(range(filled[count], filled[-1] + 1))
        spans.add(range(filled[0], filled[count - 1] + 1))
    return sorted(spans, key=lambda span: (len(span), span.start))


def _inside(outer: Contrast, months: Breakdown, tests: int) -> Iterator[Contrast]:
    is_inside = np.isin(np.arange(len(months.totals)), outer.parts)
    hits, totals = months.counts[outer.topic, outer.polarity] * is_inside, months.totals * is_inside
    beyond = (range(outer.parts.start), range(outer.parts.stop, len(totals)))
    test = ExactTest(outer.inside.total)
    spans = _spans(totals)
    costs = np.full(len(spans), float(tests))
    for found in _standing_out(hits, totals, spans, _MOST_PER_SERIES, test, costs):
        inner = Contrast(outer.topic, outer.polarity, *found, within=outer.parts)
        yield inner._replace(aside=inner.aside + beyond)


def _search(
    breakdown: Breakdown, spans: list[range], most: int, weights: Reals | None = None
) -> Search:
    """`weights` share the level out among the spans. Their mean is 1."""
    every = product(range(len(breakdown.counts)), (NEGATIVE, POSITIVE))
    series = [one for one in every if breakdown.counts[one].any()]
    tests = len(series) * len(spans)
    costs = tests / (np.ones(len(spans)) if weights is None else weights)
    test = ExactTest(int(breakdown.totals.sum()))
    found = [
        Contrast(topic, polarity, *contrast)
        for topic, polarity in series
        for contrast in _standing_out(
            breakdown.counts[topic, polarity], breakdown.totals, spans, most, test, costs
        )
    ]
    return Search(_surest_first(found), tests)


def _surest_first(found: list[Contrast]) -> list[Contrast]:
    return sorted(found, key=lambda contrast: (contrast.p_value, -contrast.inside.reviews))


def _standing_out(
    hits: Integers, totals: Integers, spans: list[range], most: int, test: ExactTest, costs: Reals
) -> Iterator[tuple[range, tuple[range, ...], Share, Share, float]]:
    """The least likely span, and then again without it: a spike must not make the rest look low.

    `costs` has what each span's p-value is multiplied by.
    """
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
        best = int(
            (test.log_chance(inside_hits, sizes, whole) + np.log(costs / costs.min())).argmin()
        )
        inside = Share(int(inside_hits[best]), int(sizes[best]))
        if (p_value := test.p_value(inside, whole) * float(costs[best])) >= LEVEL:
            return
        span = range(int(starts[best]), int(stops[best]))
        outside = Share(whole.reviews - inside.reviews, whole.total - inside.total)
        yield span, aside, inside, outside, p_value
        aside += (span,)
        hits[span], totals[span] = 0, 0
        apart = (stops <= span.start) | (starts >= span.stop)
        starts, stops, costs = starts[apart], stops[apart], costs[apart]
