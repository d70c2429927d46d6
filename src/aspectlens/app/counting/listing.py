"""Which reviews a list has, and in what order: a view's, or those behind one of its numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aspectlens.app.counting.view import View
from aspectlens.insights.confounders import Mask
from aspectlens.insights.corpus import KINDS, NONE, Integers
from aspectlens.insights.key_points.assignment import OTHER, Point
from aspectlens.records import POLARITIES

_SPAN = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")


@dataclass(frozen=True)
class Sought:
    """What a list asks of a review, beyond the filters.

    A key point is its `point` (a title) and `kind`; a `kind` alone asks for its quotes that are in
    no point. `month`, `group` and `file` hold numbers, as in 0-3,7: months count from year 0.
    """

    point: str = ""
    kind: str = ""
    topic: str = ""
    opinion: str = ""
    month: str = ""
    group: str = ""
    file: str = ""
    left_out: bool = False

    @property
    def is_about_opinions(self) -> bool:
        return bool(self.kind or self.topic or self.opinion)

    def points_in(self, points: list[Point]) -> list[int]:
        return _numbers_of((self.point, self.kind), [(one.title, one.kind) for one in points])


class Listing:
    """`fits` is a mask of the study's opinions. `places` has the listed reviews' in the index."""

    def __init__(self, view: View, sought: Sought) -> None:
        self._view, self._findings, self._sought = view, view.findings, sought
        self.fits = self._fitting_opinions()
        self.places = self._ordered()

    def _fitting_opinions(self) -> Mask:
        sought, corpus, assignment = self._sought, self._findings.corpus, self._findings.assignment
        opinions, fits = corpus.opinions, np.ones(len(corpus.opinions), bool)
        if sought.point:
            fits &= np.isin(assignment.point_of, sought.points_in(assignment.points))
        elif sought.kind:
            unplaced = self._view.figures.key_points.point_of == OTHER
            fits &= np.isin(np.arange(len(fits)), self._view.opinion_rows[unplaced])
            fits &= np.isin(opinions["kind"], _numbers_of(sought.kind, KINDS))
        if sought.topic:
            fits &= np.isin(opinions["topic"], _numbers_of(sought.topic, corpus.topics))
        if sought.opinion:
            of_kind = np.isin(opinions["kind"], _numbers_of(sought.opinion, KINDS))
            fits &= of_kind | np.isin(opinions["polarity"], _numbers_of(sought.opinion, POLARITIES))
        return fits

    def _ordered(self) -> Integers:
        """The most typical or the surest first, and in a plain list the newest."""
        view, sought, findings = self._view, self._sought, self._findings
        index, passes = findings.index, view.passes.copy()
        months = np.zeros(len(index))
        months[index.counted] = np.nan_to_num(np.array(findings.measures.months, np.float64))
        if sought.left_out:
            passes &= index.rows == NONE
        if sought.file:
            passes &= _in_spans(index.files, sought.file)
        if sought.month:
            passes &= _in_spans(months, sought.month)
        if sought.group and (groups := view.figures.groups):
            passes &= index.rows != NONE
            passes[view.places] &= _in_spans(groups.part_of_review, sought.group)
        merit = months - (index.rows == NONE)
        if sought.is_about_opinions:
            opinions, merit = findings.corpus.opinions, np.full(len(index), -np.inf)
            own = findings.assignment.typicality if sought.point else opinions["confidence_percent"]
            np.maximum.at(merit, index.counted[opinions["review"][self.fits]], own[self.fits])
            passes &= merit > -np.inf
        places = np.flatnonzero(passes)
        # Repeats of a wording are equally typical. They come last, or they would fill the page.
        order = np.argsort(-merit[places], kind="stable")
        is_repeat = (np.diff(merit[places][order], prepend=np.inf) == 0) & bool(sought.point)
        return places[order[np.argsort(is_repeat, kind="stable")]]


def _numbers_of(wanted: object, among: Sequence[object]) -> list[int]:
    return [number for number, one in enumerate(among) if one == wanted]


def spans_in(written: str) -> list[range]:
    return [range(int(first), int(last or first) + 1) for first, last in _SPAN.findall(written)]


def _in_spans(values: np.ndarray, written: str) -> Mask:
    inside = np.zeros(len(values), bool)
    for span in spans_in(written):
        inside |= (span.start <= values) & (values < span.stop)
    return inside
