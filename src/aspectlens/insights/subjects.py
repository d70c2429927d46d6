"""What a report counts, under one type: a key point, or a topic's praise or complaints."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from aspectlens.insights.breakdown import Breakdown
from aspectlens.insights.confounders import Confounder, Mask, find_confounder
from aspectlens.insights.contrasts import Contrast, Search
from aspectlens.insights.corpus import NEGATIVE, Integers
from aspectlens.insights.figures import Figures
from aspectlens.insights.key_points.tracking import KeyPoint
from aspectlens.insights.statistics import Gap, Share


@dataclass(frozen=True, eq=False)
class Subject:
    """Something that reviews say, with its figures. `point` is None for a whole topic."""

    figures: Figures = field(repr=False)
    name: str
    topic: int
    polarity: int
    share: Share
    by_month: Integers | None
    by_group: Integers | None
    rating_gap: Gap | None
    point: KeyPoint | None = None

    def share_in_months(self, months: range) -> Share:
        assert self.figures.timeline and self.by_month is not None
        return _share(self.by_month, self.figures.timeline.months, months)

    def share_in_group(self, group: int) -> Share:
        assert self.figures.groups and self.by_group is not None
        return _share(self.by_group, self.figures.groups, range(group, group + 1))

    @cached_property
    def changes(self) -> list["Flag"]:
        if not (timeline := self.figures.timeline):
            return []
        found = self.point.changes if self.point else self._own(timeline.changes)
        return [Flag(self, contrast, timeline.months) for contrast in found]

    @cached_property
    def differences(self) -> list["Flag"]:
        if not ((groups := self.figures.groups) and self.figures.differences):
            return []
        found = self.point.differences if self.point else self._own(self.figures.differences)
        return [Flag(self, contrast, groups) for contrast in found]

    @cached_property
    def rise(self) -> "Flag | None":
        if not (self.point and self.point.rise and self.figures.timeline):
            return None
        return Flag(self, self.point.rise.contrast, self.figures.timeline.months)

    @cached_property
    def rating_cost(self) -> float:
        """How much higher the mean rating would be without the reviews that say this."""
        gap, ratings = self.rating_gap, self.figures.ratings
        return gap.others_mean - ratings.mean if gap and ratings and ratings.mean is not None else 0

    @cached_property
    def rating_confounder(self) -> Confounder | None:
        if not (self.rating_gap and (ratings := self.figures.ratings)):
            return None
        says, is_rated = self.said_by(), ~np.isnan(ratings.values)
        facets = self.figures.corpus.facets
        sides = (says & is_rated, ~says & is_rated)
        return find_confounder(facets, ratings.values, *sides, should_be_alike=False)

    def said_by(self) -> Mask:
        """For each review, whether it says this."""
        opinions = self.figures.corpus.opinions
        says = np.zeros(len(self.figures.corpus.texts), bool)
        if self.point:
            says[self.point.reviews] = True
        else:
            rows = (opinions["topic"] == self.topic) & (opinions["polarity"] == self.polarity)
            says[opinions["review"][rows]] = True
        return says

    def _own(self, search: Search) -> list[Contrast]:
        return [c for c in search.found if (c.topic, c.polarity) == (self.topic, self.polarity)]


@dataclass(frozen=True, eq=False)
class Flag:
    """Months or a group of the `breakdown` in which a subject stands out."""

    subject: Subject
    contrast: Contrast
    breakdown: Breakdown

    @property
    def is_bad(self) -> bool:
        """More complaints, or less praise."""
        return self.contrast.is_higher == (self.subject.polarity == NEGATIVE)

    @property
    def others(self) -> list[int]:
        """The months or groups that it is set against."""
        apart = {part for span in (self.contrast.parts, *self.contrast.aside) for part in span}
        return [part for part in range(len(self.breakdown.names)) if part not in apart]

    @cached_property
    def confounder(self) -> Confounder | None:
        figures, parts = self.subject.figures, self.breakdown.part_of_review
        compared = figures.corpus.columns.group if self.breakdown is figures.groups else None
        return find_confounder(
            (facet for facet in figures.corpus.facets if facet.name != compared),
            self.subject.said_by().astype(np.float64),
            np.isin(parts, self.contrast.parts),
            np.isin(parts, self.others),
            should_be_alike=True,
        )


def point_subjects(figures: Figures) -> Iterator[Subject]:
    for point in figures.key_points.ranked:
        counts = (point.share, point.by_month, point.by_group, point.rating_gap)
        yield Subject(figures, point.title, point.topic, point.polarity, *counts, point)


def topic_subject(figures: Figures, topic: int, polarity: int) -> Subject:
    has_gaps = figures.ratings and polarity == NEGATIVE
    return Subject(
        figures,
        figures.corpus.topics[topic],
        topic,
        polarity,
        figures.overall.share(topic, polarity),
        figures.timeline.months.counts[topic, polarity] if figures.timeline else None,
        figures.groups.counts[topic, polarity] if figures.groups else None,
        figures.ratings.by_complaint.get(topic) if figures.ratings and has_gaps else None,
    )


def _share(counts: Integers, breakdown: Breakdown, parts: range) -> Share:
    cut = slice(parts.start, parts.stop)
    return Share(int(counts[cut].sum()), int(breakdown.totals[cut].sum()))
