"""The periods and the geometry of the charts over time."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from aspectlens.files.dates import first_day
from aspectlens.insights.contrasts import LONGEST_SPELL
from aspectlens.insights.figures import Timeline
from aspectlens.insights.statistics import Share
from aspectlens.insights.subjects import Flag, Subject

FEWEST_REVIEWS = 10  # in a period that is drawn; a share of fewer says nothing
LEFT, RIGHT, TOP, BOTTOM = 34, 334, 16, 100

_UNITS = {"month": 1, "quarter": 3, "year": 12}
_MOST_THIN_PERIODS, _MOST_PERIODS = 16, 48
_THICK_PERIOD = 50  # reviews
_STRAY_SHARE, _THIN_START_SHARE = 0.002, 0.03
_TICK_STEPS, _MOST_TICKS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 480), 5  # the steps are months
_CEILINGS, _HEADROOM = (0.002, 0.01, 0.02, 0.04, 0.06, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8), 1.1
_NARROWEST_BAND = 8
# The page is in English whatever the locale.
_MONTH_NAMES = (
    "January February March April May June July August September October November December"
)


class Periods:
    """The months, or quarters or years where months are too many or too thin to draw.

    They reach to every `flagged` stretch, however few its reviews.
    """

    def __init__(self, timeline: Timeline, flagged: Sequence[range] = ()) -> None:
        self._timeline = timeline
        totals = timeline.months.totals
        # A few stray dates must not squeeze all the others into a corner.
        edges = np.array([_STRAY_SHARE, _THIN_START_SHARE, 1 - _STRAY_SHARE]) * totals.sum()
        first, thick_from, last = np.searchsorted(totals.cumsum(), edges).tolist()
        if thick_from - first > max(last - thick_from, _MOST_THIN_PERIODS):
            first = thick_from
        # The far end of a long stretch may be a stray too.
        marked = [m for span in flagged for m in span if len(span) <= LONGEST_SPELL]
        marked += [span.start for span in flagged]
        first, last = min([first, *marked]), max([last, *marked])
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
        on_axis = [s for s in self.spans if s in self.drawn or not set(s).isdisjoint(marked)]
        self._axis = range(on_axis[0].start, on_axis[-1].stop) if on_axis else range(1)

    @property
    def can_be_drawn(self) -> bool:
        return len(self.drawn) > 1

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
        share = min(max((month - self._axis.start) / len(self._axis), 0), 1)
        return round(LEFT + share * (RIGHT - LEFT), 1)

    def middle(self, months: range) -> float:
        return self.x((months.start + months.stop) / 2)

    def ticks(self) -> list[tuple[float, str]]:
        """The places and names of a few periods, at round steps of the calendar."""
        length = _UNITS[self.unit]
        steps = (step for step in _TICK_STEPS if step >= length)
        step = next(step for step in steps if len(self._axis) <= step * _MOST_TICKS)
        return [
            (self.middle(span), self.period_named(span))
            for span in self.spans
            if span.start in self._axis and (self._timeline.first + span.start) % step < length
        ]

    def _month(self, month: int) -> str:
        day = first_day(self._timeline.first + month)
        return f"{_MONTH_NAMES.split()[day.month - 1]} {day.year}"


class Dot(NamedTuple):
    """A period's share. `top` and `bottom` are the ends of its 95% interval."""

    months: range
    share: Share
    x: float
    y: float
    top: float
    bottom: float


class Line(NamedTuple):
    """A subject's share over time. `path` is an SVG path."""

    subject: Subject
    dots: list[Dot]
    path: str


class Band(NamedTuple):
    """Flagged months, and the height of their share."""

    flag: Flag
    left: float
    right: float
    y: float


class Chart:
    """The lines of some subjects on one scale, with their flags and their highest dot."""

    def __init__(self, periods: Periods, subjects: Sequence[Subject]) -> None:
        self.periods = periods
        flags = [flag for subject in subjects for flag in flags_drawn(subject)]
        shares = [subject.share_in_months(span) for subject in subjects for span in periods.drawn]
        most = max(share.value for share in [*shares, *(flag.contrast.inside for flag in flags)])
        self.ceiling = next((top for top in _CEILINGS if most * _HEADROOM <= top), 1.0)
        self.lines = list(map(self._line, subjects))
        self.bands = list(map(self._band, flags))
        dots = [(dot, line.subject) for line in self.lines for dot in line.dots]
        self.peak, self.peaking = max(dots, key=lambda pair: pair[0].share.value)

    def _y(self, share: float) -> float:
        return round(BOTTOM - min(share / self.ceiling, 1) * (BOTTOM - TOP), 1)

    def _line(self, subject: Subject) -> Line:
        dots, path = [], ""
        # A line breaks at a period that is not drawn.
        for is_drawn, spans in groupby(self.periods.spans, self.periods.drawn.__contains__):
            if is_drawn:
                run = [self._dot(span, subject.share_in_months(span)) for span in spans]
                dots += run
                path += "M" + " ".join(f"{dot.x},{dot.y}" for dot in run)
        return Line(subject, dots, path)

    def _dot(self, months: range, share: Share) -> Dot:
        heights = map(self._y, (share.value, share.high, share.low))
        return Dot(months, share, self.periods.middle(months), *heights)

    def _band(self, flag: Flag) -> Band:
        months = flag.contrast.parts
        left, right = self.periods.x(months.start), self.periods.x(months.stop)
        wider = max(_NARROWEST_BAND - (right - left), 0) / 2
        edges = (round(left - wider, 1), round(right + wider, 1))
        return Band(flag, *edges, self._y(flag.contrast.inside.value))


def flags_drawn(subject: Subject) -> list[Flag]:
    """A rise that was found as a low start is drawn as the rise."""
    rise, flags = subject.rise, subject.changes
    if not rise or any(flag.contrast == rise.contrast for flag in flags):
        return flags
    return [rise, *(flag for flag in flags if flag.contrast.parts.start)]
