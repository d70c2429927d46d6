"""What a report leads with, and in what order: the largest first, and bad news before good."""

import re
from collections.abc import Iterable

from aspectlens.insights.corpus import NEGATIVE, POSITIVE
from aspectlens.insights.figures import Figures
from aspectlens.insights.key_points.assignment import PointKind
from aspectlens.insights.subjects import Flag, Subject, point_subjects, topic_subject

_LEAST_GAP = 0.1  # points of rating
_NUMBER = re.compile(r"(\d{1,18})")


class Highlights:
    """A report's subjects and flags, ranked. `topics` has each one's complaints, then praise."""

    def __init__(self, figures: Figures) -> None:
        self._figures = figures
        self.points = list(point_subjects(figures))
        self.topics = {
            topic: (
                topic_subject(figures, topic, NEGATIVE),
                topic_subject(figures, topic, POSITIVE),
            )
            for topic in figures.ranked
        }
        self.mentioned = [topic for topic in figures.ranked if figures.overall.counts[topic].any()]
        subjects = [*self.points, *(side for sides in self.topics.values() for side in sides)]
        self.changes = _bad_news_first(flag for one in subjects for flag in one.changes)
        self.differences = _bad_news_first(flag for one in subjects for flag in one.differences)
        self.moving = [self.points[point.number] for point in figures.key_points.moving]

    def points_of(self, kind: PointKind) -> list[Subject]:
        return [self.points[point.number] for point in self._figures.key_points.of_kind(kind)]

    def top_topics(self, polarity: int) -> list[Subject]:
        """The topics with complaints, or with praise, the most first."""
        sides = (sides[polarity == POSITIVE] for sides in self.topics.values())
        return sorted((s for s in sides if s.share.reviews), key=lambda s: -s.share.reviews)

    def costly_points(self) -> list[Subject]:
        return _by_cost(point for point in self.points if point.polarity == NEGATIVE)

    def costly_topics(self) -> list[Subject]:
        return _by_cost(self.top_topics(NEGATIVE))

    def costliest(self) -> Subject | None:
        """The head of the first ranking by cost, if its reviews surely have lower ratings."""
        first = next(iter(self.costly_points() or self.costly_topics()), None)
        gap = first.rating_gap if first else None
        return first if gap and gap.high < 0 and gap.value <= -_LEAST_GAP else None

    def in_reading_order(self, groups: Iterable[int]) -> list[int]:
        """Versions and other numbered groups by their numbers, and the rest largest first."""
        names = self._figures.groups.names if self._figures.groups else []
        own = [name for name in names if not name.startswith("(")]  # not "(blank)"
        if 2 * sum(bool(_NUMBER.search(name)) for name in own) <= len(own):
            return sorted(groups)
        return sorted(groups, key=lambda g: (names[g] not in own, _by_numbers(names[g])))


def _bad_news_first(flags: Iterable[Flag]) -> list[Flag]:
    """More complaints, less praise, fewer complaints, more praise; in each, the surest first."""
    return sorted(flags, key=lambda f: (not f.is_bad, -f.subject.polarity, f.contrast.p_value))


def _by_cost(subjects: Iterable[Subject]) -> list[Subject]:
    return sorted((s for s in subjects if s.rating_gap), key=lambda s: -s.rating_cost)


def _by_numbers(name: str) -> list[str | int]:
    """A key that puts 4.9 before 4.10."""
    return [int(part) if n % 2 else part for n, part in enumerate(_NUMBER.split(name.casefold()))]
