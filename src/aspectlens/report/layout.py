"""How much of what was found a page has room for."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from aspectlens.insights.corpus import NEGATIVE, POSITIVE, LeftOut
from aspectlens.insights.figures import Figures
from aspectlens.insights.highlights import Highlights
from aspectlens.insights.key_points.assignment import POINT_KINDS, PointKind
from aspectlens.insights.key_points.tracking import Coverage
from aspectlens.insights.subjects import Flag, Subject
from aspectlens.report.trend_chart import Periods, flags_drawn

T = TypeVar("T")

# Of each kind of key point: on the first screen, with all their figures, and by name.
_LEADING_POINTS, _DETAILED_POINTS, _LISTED_POINTS = 6, 25, 300
_TABLED_POINTS, _COSTLY_POINTS, _TOPICS, _GROUPS, _FLAGS = 6, 12, 12, 8, 12
_CHARTS, _TYPICAL_QUOTES, _LEFT_OUT, _UNLISTED_POINTS = 12, 3, 500, 5


class Ranking(NamedTuple):
    """The key points of a kind. `others` counts the reviews with such an opinion in no point."""

    kind: PointKind
    polarity: int
    leading: list[Subject]
    folded: list[Subject]
    too_small: int
    coverage: Coverage
    others: int


class Layout:
    """The subjects, flags and groups that each section shows."""

    def __init__(self, figures: Figures) -> None:
        self._figures = figures
        self.found = found = Highlights(figures)
        self.rankings = list(map(self._ranking, POINT_KINDS))
        self.has_points = any(one.leading or one.others for one in self.rankings)
        self.changes, self.differences = found.changes[:_FLAGS], found.differences[:_FLAGS]
        self.moving = found.moving[:_FLAGS]
        unlisted = figures.key_points.unlisted[:_UNLISTED_POINTS]
        self.unlisted = [found.points[point.number] for point in unlisted]
        self.costly_points = found.costly_points()[:_COSTLY_POINTS]
        self.leading_topics, self.folded_topics = figures.ranked[:_TOPICS], figures.ranked[_TOPICS:]
        flags = [*self.changes, *self.differences]
        self.detailed_points = {
            *(one for kind in POINT_KINDS for one in found.points_of(kind)[:_DETAILED_POINTS]),
            *(flag.subject for flag in flags if flag.subject.point),
            *self.moving,
            *self.unlisted,
            *self.costly_points,
        }
        flagged_topics = (flag.subject.topic for flag in flags if not flag.subject.point)
        self.detailed_topics = _unique([*flagged_topics, *found.mentioned[:_TOPICS]])
        self.periods = self._periods()

    @cached_property
    def widest_topic(self) -> float:
        """The share at the end of the topics' bars."""
        return max(side.share.high for sides in self.found.topics.values() for side in sides)

    def named_points(self, kind: PointKind) -> list[Subject]:
        points = enumerate(self.found.points_of(kind))
        return [one for n, one in points if n < _LISTED_POINTS or one in self.detailed_points]

    def charts(self) -> list[Sequence[Subject]]:
        """The subjects of each chart over time: those that are flagged, then the leading topics."""
        topics = self.found.topics
        flagged = (flag.subject for flag in self.changes)
        charts = [(one,) if one.point else topics[one.topic] for one in flagged]
        return [*_unique([*charts, *map(topics.__getitem__, self.found.mentioned)])[:_CHARTS]]

    def table_groups(self) -> list[int]:
        """The flagged groups, and the largest where there is room."""
        count = len(self._figures.groups.names) if self._figures.groups else 0
        flagged = _unique(flag.contrast.parts.start for flag in self.differences)
        groups = _unique([*flagged, *range(count)])[: max(_GROUPS, len(flagged) + 2)]
        return self.found.in_reading_order(groups)

    def table_rows(self, polarity: int) -> tuple[list[Subject], list[Subject]]:
        """The key points and the topics of a table by group: the leading, and the flagged."""
        flagged = {flag.subject for flag in self.differences}
        points = [one for one in self.found.points if one.polarity == polarity]
        shown = {*flagged, *points[:_TABLED_POINTS], *self.found.top_topics(polarity)[:_TOPICS]}
        topics = self.found.top_topics(polarity)
        return [one for one in points if one in shown], [one for one in topics if one in shown]

    def typical_quotes(self, subject: Subject) -> list[str]:
        """A key point's most typical wordings, other than its title."""
        assert subject.point
        quotes = self._figures.corpus.words("quote", subject.point.opinions[: 4 * _TYPICAL_QUOTES])
        by_words = {_letters(quote): quote for quote in quotes}
        by_words.pop(_letters(subject.name), None)
        return list(by_words.values())[:_TYPICAL_QUOTES]

    def left_out(self, reason: str) -> list[LeftOut]:
        reviews = self._figures.corpus.left_out_reviews
        return list(islice((one for one in reviews if one.reason == reason), _LEFT_OUT))

    def _ranking(self, kind: PointKind) -> Ranking:
        points, coverage = self.found.points_of(kind), self._figures.key_points.coverage[kind]
        return Ranking(
            kind,
            POSITIVE if kind == "praise" else NEGATIVE,
            points[:_LEADING_POINTS],
            points[_LEADING_POINTS:_LISTED_POINTS],
            len(points[_LISTED_POINTS:]),
            coverage,
            len(np.unique(self._figures.corpus.opinions["review"][coverage.other])),
        )

    def _periods(self) -> Periods | None:
        if not ((timeline := self._figures.timeline) and timeline.months.names):
            return None
        charted = [*self.detailed_points, *(one for chart in self.charts() for one in chart)]
        flags: Iterable[Flag] = (flag for one in charted for flag in flags_drawn(one))
        return Periods(timeline, [flag.contrast.parts for flag in flags])


def _unique(items: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(items))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
