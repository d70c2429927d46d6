"""Finds the key points of a corpus, and gives each quote to the one that it is most like.

A point is defined by a few quotes, whether it comes from a points file or was just found. So a
file that nobody edited gives the figures of the report that it was made from.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from aspectlens.inference.graph import Floats
from aspectlens.inference.model import Model
from aspectlens.insights.corpus import NONE, Corpus, Integers
from aspectlens.insights.key_points.assignment import (
    DROPPED,
    GENERAL,
    OTHER,
    POINT_KINDS,
    Assignment,
    Point,
    PointKind,
)
from aspectlens.insights.key_points.clustering import average_link, representatives, unit
from aspectlens.insights.key_points.filler import Filler
from aspectlens.insights.key_points.names import Names, find_names
from aspectlens.insights.key_points.points_file import Entry, PointsFile
from aspectlens.insights.key_points.thresholds import Thresholds
from aspectlens.insights.key_points.titles import as_title, best_title, break_off
from aspectlens.insights.key_points.tracking import FEWEST_REVIEWS
from aspectlens.insights.key_points.wordings import Wordings, in_parts

_SAMPLE, _MOST_SAMPLES = 4_000, 6
_MOST_OF_A_KIND = 800
_DEFINING_QUOTES = 10
_ROUNDS = 2
# Off a quote's typicality, as a title. With no word of judgement it may only name its subject.
_FOR_A_FRAGMENT, _FOR_NO_JUDGEMENT = 0.3, 0.1


def find_points(
    corpus: Corpus,
    model: Model,
    kept: PointsFile | None = None,
    thresholds: Thresholds | None = None,
) -> Assignment:
    """The `kept` points, and those of the quotes that they leave. Opinions need their kinds."""
    names = find_names(corpus, model, kept.product_names if kept else None)
    filler = Filler(corpus, model, names)
    thresholds = thresholds or Thresholds.for_reviews(len(set(corpus.texts)))
    entries = kept.entries if kept else ()
    points, number_of = kept_points(entries)
    result = Assignment.of_nothing(len(corpus.opinions))
    for kind in POINT_KINDS:
        wordings = Wordings(corpus, kind, model, names, filler)
        sorter = _Sorter(wordings, names, filler, thresholds)
        own = [entry for entry in entries if entry.kind == kind]
        sorter.assign([entry.quotes for entry in own], [number_of[entry] for entry in own])
        found = sorter.discover(kind, first_number=len(points))
        points += found
        result.point_of[wordings.opinions] = sorter.point_of[wordings.of_opinion]
        result.typicality[wordings.opinions] = sorter.typicality[wordings.of_opinion]
        result.nearest[wordings.opinions] = sorter.nearest[wordings.of_opinion]
    product, file_name = tuple(sorted(names.product)), kept.name if kept else None
    return replace(result, points=points, product_names=product, points_file=file_name)


def kept_points(entries: Sequence[Entry]) -> tuple[list[Point], dict[Entry, int]]:
    """The file's points, and each entry's number among them."""
    points: list[Point] = []
    numbers: dict[object, int] = {}
    for entry in entries:
        if not entry.drop and numbers.setdefault(entry.point_key, len(points)) == len(points):
            points.append(Point(entry.title, entry.kind, entry.quotes, entry.topic, is_kept=True))
    return points, {e: DROPPED if e.drop else numbers[e.point_key] for e in entries}


class _Sorter:
    """Sorts the wordings of one kind into points. Its arrays are as `Assignment`'s, by wording."""

    def __init__(
        self, wordings: Wordings, names: Names, filler: Filler, thresholds: Thresholds
    ) -> None:
        self._wordings, self._names, self._thresholds = wordings, names, thresholds
        self.point_of = np.where(wordings.has_words & ~wordings.is_label, OTHER, GENERAL)
        self.typicality = np.zeros(len(wordings), np.float32)
        self.nearest = np.full(len(wordings), NONE)
        self._is_fragment = wordings.is_bare_target | break_off(wordings.quotes)
        parts = map(wordings.plain_vectors, in_parts(np.arange(len(wordings))))
        self.point_of[filler.among(parts, wordings.counts, thresholds.general)] = GENERAL

    def assign(self, definitions: Sequence[Sequence[str]], numbers: Sequence[int]) -> None:
        """Gives each open wording to the nearest definition, or to the one that lists it."""
        if not definitions or not len(self._wordings):
            return
        vectors = self._wordings.vectors_of([quote for quotes in definitions for quote in quotes])
        starts = np.cumsum([0, *map(len, definitions[:-1])])
        centres, rows = unit(np.add.reduceat(vectors, starts)), self._open()
        nearest, likeness = self._nearest(rows, centres)
        of_rows = np.array(numbers)[nearest]
        nearer = likeness >= np.maximum(self.typicality[rows], self._thresholds.related)
        self.nearest[rows[nearer]] = np.maximum(of_rows[nearer], NONE)
        self.typicality[rows[nearer]] = likeness[nearer]
        belongs = self._thresholds.belong(nearest, likeness)
        self.point_of[rows[belongs]] = of_rows[belongs]
        for quotes, centre, number in zip(definitions, centres, numbers, strict=True):
            listed = np.array([n for q in quotes if (n := self._wordings.number_of(q)) is not None])
            if len(listed):
                self.point_of[listed] = number
                self.typicality[listed] = self._wordings.vectors(listed) @ centre

    def discover(self, kind: PointKind, first_number: int) -> list[Point]:
        """The points of the groups that are mostly open. Their wordings are assigned to them."""
        is_open = self.point_of == OTHER
        left = (group[is_open[group]] for group in self._groups() if is_open[group].mean() > 0.5)
        points = list(filter(None, (self._point(kind, g) for g in left if self._is_enough(g))))
        point_of, typicality, nearest = self.point_of, self.typicality, self.nearest
        while True:  # a point that ends up too small is in no file, so it must draw no quotes away
            self.point_of, self.nearest = point_of.copy(), nearest.copy()
            self.typicality = typicality.copy()
            self.assign([p.quotes for p in points], range(first_number, first_number + len(points)))
            sizes = self._wordings.reviews_in(self.point_of - first_number, len(points))
            if (stands := sizes >= FEWEST_REVIEWS).all():
                return points
            points = list(compress(points, stands))

    def _groups(self) -> list[Integers]:
        """Groups of a sample, then of a sample of what those leave, and so on."""
        rows, groups = np.flatnonzero(self.point_of != GENERAL), list[Integers]()
        rows = rows[np.argsort(self._wordings.counts[rows] == 1, kind="stable")]
        waiting = rows
        for _ in range(_MOST_SAMPLES):
            sample, waiting = waiting[:_SAMPLE], waiting[_SAMPLE:]
            linked = average_link(self._wordings.vectors(sample), self._thresholds.join)
            groups += (sample[group] for group in linked if self._is_enough(sample[group]))
            if not len(waiting):
                break
            if groups:
                _, likeness = self._nearest(waiting, self._centres(groups))
                waiting = waiting[likeness < self._thresholds.belongs]
        if not groups:
            return []
        groups = self._merged(groups)
        for _ in range(_ROUNDS):  # a centre moves as quotes come and go, and may then meet another
            groups = self._merged(self._regrouped(rows, groups))
        groups.sort(key=lambda group: -self._wordings.counts[group].sum())
        return self._regrouped(rows, groups[:_MOST_OF_A_KIND])

    def _merged(self, groups: list[Integers]) -> list[Integers]:
        if not groups:
            return []
        alike = average_link(self._centres(groups), self._thresholds.same)
        return [np.concatenate([groups[n] for n in some]) for some in alike]

    def _regrouped(self, rows: Integers, groups: list[Integers]) -> list[Integers]:
        """The wordings that belong to each group's centre."""
        if not groups:
            return []
        nearest, likeness = self._nearest(rows, self._centres(groups))
        nearest[~self._thresholds.belong(nearest, likeness)] = NONE
        return list(filter(self._is_enough, (rows[nearest == n] for n in range(len(groups)))))

    def _point(self, kind: PointKind, group: Integers) -> Point | None:
        """The point of some wordings, unless each one of them is about someone by name."""
        group = group[:_SAMPLE]
        quotes = [self._wordings.quotes[wording] for wording in group]
        vectors, weights = self._wordings.vectors(group), self._weights(group)
        typicality = vectors @ unit(weights @ vectors)
        ranked = np.argsort(-typicality, kind="stable")[:200].tolist()
        if not (nameless := [n for n in ranked if not self._names.has_person(quotes[n])]):
            return None
        merit = typicality - _FOR_A_FRAGMENT * self._is_fragment[group]
        merit -= _FOR_NO_JUDGEMENT * self._wordings.lacks_judgement[group]
        title = nameless[best_title([quotes[n] for n in nameless], merit[nameless])]
        defining = dict.fromkeys([title, *representatives(vectors, weights, _DEFINING_QUOTES)])
        return Point(as_title(quotes[title]), kind, tuple(quotes[n] for n in defining))

    def _open(self) -> Integers:
        return np.flatnonzero(self.point_of == OTHER)

    def _is_enough(self, group: Integers) -> bool:
        return bool(self._wordings.counts[group].sum() >= FEWEST_REVIEWS)

    def _weights(self, group: Integers) -> Floats:
        return np.sqrt(self._wordings.counts[group], dtype=np.float32)

    def _centres(self, groups: list[Integers]) -> Floats:
        samples = (group[:_SAMPLE] for group in groups)
        return unit(np.stack([self._weights(s) @ self._wordings.vectors(s) for s in samples]))

    def _nearest(self, rows: Integers, centres: Floats) -> tuple[Integers, Floats]:
        """For each wording the nearest centre, and how like it it is."""
        nearest, likeness = np.zeros(len(rows), np.int64), np.zeros(len(rows), np.float32)
        for places in in_parts(np.arange(len(rows))):
            cosines = self._wordings.vectors(rows[places]) @ centres.T
            nearest[places], likeness[places] = cosines.argmax(1), cosines.max(1)
        return nearest, likeness
