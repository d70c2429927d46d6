"""The periods and the geometry of the charts over time."""

import math
from itertools import groupby
from typing import NamedTuple

import numpy as np

from aspectlens.files.dates import first_day
from aspectlens.insights.figures import Timeline
from aspectlens.insights.statistics import Share

FEWEST_REVIEWS = 10  # in a period that is drawn; a share of fewer says nothing
LEFT, RIGHT, TOP, BOTTOM = 36, 312, 8, 108

_UNITS = {"month": 1, "quarter": 3, "year": 12}
_MOST_THIN_PERIODS, _MOST_PERIODS = 16, 48
_THICK_PERIOD = 50  # reviews
_STRAY_SHARE, _THIN_START_SHARE = 0.002, 0.03
# The page is in English whatever the locale.
_MONTH_NAMES = (
    "January February March April May June July August September October November December"
)


class Point(NamedTuple):
    months: range
    share: Share
    x: float
    y: float


class Line(NamedTuple):
    """A share over time. `path` and `band`, the 95% interval, are SVG paths."""

    points: list[Point]
    path: str
    band: str


class Periods:
    """The months, or quarters or years where months are too many or too thin to draw."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        totals = timeline.months.totals
        # A few stray dates must not squeeze all the others into a corner.
        edges = np.array([_STRAY_SHARE, _THIN_START_SHARE, 1 - _STRAY_SHARE]) * totals.sum()
        first, thick_from, last = np.searchsorted(totals.cumsum(), edges).tolist()
        if thick_from - first > max(last - thick_from, _MOST_THIN_PERIODS):
            first = thick_from
        for self.unit, length in _UNITS.items():
            start = first - (timeline.first + first) % length
            self.spans = [
                range(max(month, 0), min(month + length, len(totals)))
                for month in range(start, last + 1, length)
            ]
            sizes = [int(totals[span].sum()) for span in self.spans]
            is_thick = np.median(sizes) >= _THICK_PERIOD
            if len(sizes) <= (_MOST_PERIODS if is_thick else _MOST_THIN_PERIODS):
                break
        self.drawn = [span for span in self.spans if totals[span].sum() >= FEWEST_REVIEWS]
        self.outside = int(totals.sum()) - sum(sizes)

    def months_named(self, months: range) -> str:
        first, last = (self._month(month) for month in (months[0], months[-1]))
        if len(months) == 1:
            return first
        return f"{first.removesuffix(last[-5:])} to {last}"

    def period_named(self, months: range) -> str:
        day = first_day(self._timeline.first + months.start)
        names = {"month": self._month(months.start)[:3], "quarter": f"Q{(day.month + 2) // 3}"}
        return f"{names.get(self.unit, '')} {day.year}".strip()

    def x(self, month: float) -> float:
        start, stop = self.drawn[0].start, self.drawn[-1].stop
        share = min(max((month - start) / (stop - start), 0), 1)
        return round(LEFT + share * (RIGHT - LEFT), 1)

    def ceiling(self, topic: int, polarities: list[int]) -> float:
        months = self._timeline.months
        most = max(months.share(topic, p, span).value for p in polarities for span in self.drawn)
        return min(1.0, math.ceil(most * 12 + 0.01) / 10)

    def line(self, topic: int, polarity: int, ceiling: float) -> Line:
        def y(share: float) -> float:
            return round(BOTTOM - min(share / ceiling, 1) * (BOTTOM - TOP), 1)

        points, paths, bands = [], [], []
        # A line breaks at a period that is not drawn.
        for is_drawn, spans in groupby(self.spans, self.drawn.__contains__):
            if is_drawn:
                shares = [(s, self._timeline.months.share(topic, polarity, s)) for s in spans]
                run = [Point(s, v, self.x((s.start + s.stop) / 2), y(v.value)) for s, v in shares]
                outline = [(p.x, y(p.share.high)) for p in run]
                outline += [(p.x, y(p.share.low)) for p in reversed(run)]
                points += run
                paths.append("M" + " ".join(f"{p.x},{p.y}" for p in run))
                bands.append("M" + " ".join(f"{x},{edge}" for x, edge in outline) + "Z")
        return Line(points, "".join(paths), "".join(bands))

    def _month(self, month: int) -> str:
        day = first_day(self._timeline.first + month)
        return f"{_MONTH_NAMES.split()[day.month - 1]} {day.year}"
