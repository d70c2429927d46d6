"""The figures of key points: shares, trends, groups and ratings, from any assignment of quotes."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from aspectlens.insights import contrasts
from aspectlens.insights.breakdown import Breakdown, Tally
from aspectlens.insights.contrasts import Contrast, Search
from aspectlens.insights.corpus import KINDS, NEGATIVE, NONE, POSITIVE, Corpus, Integers, distinct
from aspectlens.insights.key_points.assignment import (
    OTHER,
    POINT_KINDS,
    Assignment,
    Point,
    PointKind,
)
from aspectlens.insights.statistics import Gap, RatingGaps, Reals, Share

FEWEST_REVIEWS = 2
# A smaller point could hardly be flagged, and every test makes the others stricter.
_FEWEST_TESTED = 4
_RECENT_MONTHS = 2
_UNHEARD_OF = 0.1  # its share before, against its share since


class Rise(NamedTuple):
    """Months in which a point is made more often. A `spike` is over; the others are not."""

    label: Literal["new", "rising", "spike"]
    contrast: Contrast


@dataclass(frozen=True)
class KeyPoint:
    """A key point with its figures.

    `reviews` are rows of the corpus's texts. `opinions` has a row of its opinions for each review,
    the most typical first. A contrast's `topic` is the point's `number`.
    """

    number: int
    definition: Point
    topic: int
    share: Share
    reviews: Integers
    opinions: Integers
    by_month: Integers | None
    by_group: Integers | None
    changes: list[Contrast]
    differences: list[Contrast]
    rating_gap: Gap | None
    rise: Rise | None
    is_unlisted: bool

    @property
    def title(self) -> str:
        return self.definition.title

    @property
    def kind(self) -> PointKind:
        return self.definition.kind

    @property
    def polarity(self) -> int:
        return POSITIVE if self.kind == "praise" else NEGATIVE


@dataclass(frozen=True)
class Coverage:
    """The reviews with an opinion of some kind, those in its key points, and the opinions left."""

    reviews: int
    covered: int
    other: Integers


@dataclass(frozen=True)
class KeyPoints:
    """The key points, largest first. `point_of` has each opinion's place in `ranked`."""

    ranked: list[KeyPoint]
    point_of: Integers
    coverage: dict[PointKind, Coverage]
    points_file: str | None
    month_tests: int
    group_tests: int

    @property
    def moving(self) -> list[KeyPoint]:
        """The points that rose: those still high first, then bad news, then the surest."""
        risen = [(point, point.rise) for point in self.ranked if point.rise]
        risen.sort(key=lambda p: (p[1].label == "spike", -p[0].polarity, p[1].contrast.p_value))
        return [point for point, _ in risen]

    @property
    def unlisted(self) -> list[KeyPoint]:
        return [point for point in self.ranked if point.is_unlisted]

    def of_kind(self, kind: PointKind) -> list[KeyPoint]:
        return [point for point in self.ranked if point.kind == kind]

    def under(self, topic: int) -> list[KeyPoint]:
        return [point for point in self.ranked if point.topic == topic]


def track(
    corpus: Corpus,
    assignment: Assignment,
    months: Breakdown | None,
    groups: Breakdown | None,
    ratings: Reals | None,
) -> KeyPoints:
    """Counts the points. One that too few reviews make, unless it is kept, joins the others."""
    members = _members(corpus, assignment)
    shown = [
        number
        for number, point in enumerate(assignment.points)
        if point.is_kept or len(members[number]) >= FEWEST_REVIEWS
    ]
    shown.sort(key=lambda number: (-len(members[number]), assignment.points[number].title))
    rank_of = np.full(len(assignment.points), OTHER)
    rank_of[shown] = range(len(shown))
    point_of = assignment.point_of.copy()
    point_of[point_of >= 0] = rank_of[point_of[point_of >= 0]]

    tally = _tally(corpus, point_of, sum(len(members[n]) >= _FEWEST_TESTED for n in shown))
    changes, month_tests = _by_point(partial(contrasts.changes, favour_newest=True), months, tally)
    differences, group_tests = _by_point(contrasts.differences, groups, tally)
    ranked, gaps = [], None if ratings is None else RatingGaps(ratings)
    for rank, number in enumerate(shown):
        point, reviews = assignment.points[number], np.sort(_reviews(corpus, members[number]))
        by_month = _counts(months, reviews) if months else None
        ranked.append(
            KeyPoint(
                number=rank,
                definition=point,
                topic=corpus.topics.index(point.topic) if point.topic in corpus.topics else NONE,
                share=Share(len(reviews), len(corpus.texts)),
                reviews=reviews,
                opinions=members[number],
                by_month=by_month,
                by_group=_counts(groups, reviews) if groups else None,
                changes=changes[rank],
                differences=differences[rank],
                rating_gap=gaps.of(reviews) if gaps else None,
                rise=_rise(changes[rank], months, reviews) if months else None,
                is_unlisted=bool(assignment.points_file) and not point.is_kept,
            )
        )
    coverage = {kind: _coverage(corpus, point_of, kind) for kind in POINT_KINDS}
    return KeyPoints(ranked, point_of, coverage, assignment.points_file, month_tests, group_tests)


def _members(corpus: Corpus, assignment: Assignment) -> list[Integers]:
    """For each point, each review's most typical opinion. Repeats of a wording come last."""
    point_of, typicality = assignment.point_of, assignment.typicality
    rows = np.flatnonzero(point_of >= 0)
    rows = rows[np.lexsort((-typicality[rows], point_of[rows]))]
    pairs = point_of[rows] * len(corpus.texts) + _reviews(corpus, rows)
    rows = rows[np.sort(np.unique(pairs, return_index=True)[1])]
    is_repeat = np.diff(typicality[rows], prepend=np.inf) == 0
    rows = rows[np.lexsort((is_repeat, point_of[rows]))]
    return np.split(rows, np.searchsorted(point_of[rows], range(1, len(assignment.points))))


def _reviews(corpus: Corpus, opinions: Integers) -> Integers:
    return corpus.opinions["review"][opinions].astype(np.int64)


def _tally(corpus: Corpus, point_of: Integers, tested: int) -> Tally:
    """The largest points, counted as topics are."""
    rows = (point_of >= 0) & (point_of < tested)
    opinions = corpus.opinions[rows]
    opinions["topic"] = point_of[rows]
    return Tally(replace(corpus, opinions=opinions, topics=[""] * tested))


def _by_point(
    search: Callable[[Breakdown], Search], parts: Breakdown | None, tally: Tally
) -> tuple[dict[int, list[Contrast]], int]:
    by_point: dict[int, list[Contrast]] = defaultdict(list)
    if not parts:
        return by_point, 0
    result = search(Breakdown(parts.names, parts.part_of_review, tally))
    for contrast in result.found:
        by_point[contrast.topic].append(contrast)
    return by_point, result.tests


def _counts(parts: Breakdown, reviews: Integers) -> Integers:
    of_reviews = parts.part_of_review[reviews]
    return np.bincount(of_reviews[of_reviews != NONE], minlength=len(parts.names))


def _rise(changes: list[Contrast], months: Breakdown, reviews: Integers) -> Rise | None:
    """The surest rise that lasts to the newest months, or else the surest of all."""
    rises = list(_rises(changes, len(months.names)))
    if not rises:
        return None
    filled = np.flatnonzero(months.totals)
    recent = filled[-min(_RECENT_MONTHS, len(filled) // 3 or 1)]
    lasting = next((rise for rise in rises if rise.parts.stop > recent), None)
    if not lasting:
        return Rise("spike", rises[0])
    earlier = slice(lasting.parts.start)
    before = Share(int(_counts(months, reviews)[earlier].sum()), int(months.totals[earlier].sum()))
    return Rise("new" if before.value <= _UNHEARD_OF * lasting.inside.value else "rising", lasting)


def _rises(changes: list[Contrast], months: int) -> Iterator[Contrast]:
    for change in changes:
        if change.is_higher:
            yield change
        elif change.parts.start == 0 and not change.aside:  # low at first is high since
            since = range(change.parts.stop, months)
            yield change._replace(parts=since, inside=change.outside, outside=change.inside)


def _coverage(corpus: Corpus, point_of: Integers, kind: PointKind) -> Coverage:
    of_kind = corpus.opinions["kind"] == KINDS.index(kind)
    reviews, covered = (
        len(distinct(corpus.opinions["review"][of_kind & (point_of >= least)]))
        for least in (OTHER, 0)
    )
    return Coverage(reviews, covered, np.flatnonzero(of_kind & (point_of == OTHER)))
