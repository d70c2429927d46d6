"""The reviews of a view, or those behind one of its numbers, a page at a time."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from aspectlens.app.counting.view import View
from aspectlens.app.store.study import Study
from aspectlens.files.checked import mark_of
from aspectlens.insights.confounders import Mask
from aspectlens.insights.corpus import KINDS, NONE, Integers
from aspectlens.insights.key_points.assignment import OTHER, Point
from aspectlens.insights.notes import LEFT_OUT_AS
from aspectlens.insights.quotes import without_markup
from aspectlens.records import POLARITIES, Review

PAGE = 25

_SPAN = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")


@dataclass(frozen=True)
class Sought:
    """What a list asks of a review, beyond the filters.

    A key point is its `point` (a title) and `kind`; a `kind` alone asks for its quotes that are in
    no point. `month` and `group` hold numbers, as in 0-3,7: months count from year 0.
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
        return [
            n for n, one in enumerate(points) if (one.title, one.kind) == (self.point, self.kind)
        ]


class Said(NamedTuple):
    """An opinion of a listed review. `sort` is its kind, or else its polarity."""

    sort: str
    polarity: int
    quote: str
    point: Point | None
    topic: str


class Item(NamedTuple):
    """A listed review. The places in `marks` count UTF-16 units of `text`, as a browser does."""

    number: int
    review: Review
    text: str
    marks: list[dict[str, Any]]
    said: list[Said]
    month: int | None
    rating: float | None
    left_out: str | None
    is_checked: bool


class Listing:
    def __init__(self, view: View, sought: Sought) -> None:
        self._view, self._findings, self._sought = view, view.findings, sought
        self._fits = self._fitting_opinions()
        self.places = self._ordered()

    def page(self, study: Study, number: int) -> list[Item]:
        findings, places = self._findings, self.places[(number - 1) * PAGE :][:PAGE]
        numbers = findings.index.numbers[places].tolist()
        reviews = {one.number: one.review for one in study.results(findings.stamp.setup, numbers)}
        return [
            self._item(number, reviews[number], place)
            for number, place in zip(numbers, places.tolist(), strict=True)
            if number in reviews
        ]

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
            np.maximum.at(merit, index.counted[opinions["review"][self._fits]], own[self._fits])
            passes &= merit > -np.inf
        places = np.flatnonzero(passes)
        # Repeats of a wording are equally typical. They come last, or they would fill the page.
        order = np.argsort(-merit[places], kind="stable")
        is_repeat = (np.diff(merit[places][order], prepend=np.inf) == 0) & bool(sought.point)
        return places[order[np.argsort(is_repeat, kind="stable")]]

    def _item(self, number: int, review: Review, place: int) -> Item:
        findings, is_checked = self._findings, bool(mark_of(review))
        if (row := findings.index.rows[place]) == NONE:
            text, reason = without_markup(review.text, set())[0], review.status
            why = LEFT_OUT_AS.get(reason) or LEFT_OUT_AS["copy" if text.strip() else "empty"]
            return Item(number, review, text, [], [], None, None, why, is_checked)
        opinions = findings.corpus.opinions
        first, last = np.searchsorted(opinions["review"], [row, row + 1])
        rows = first + np.flatnonzero(self._fits[first:last])
        rows = rows[np.argsort(-findings.assignment.typicality[rows], kind="stable")]
        spans = [
            (*opinions[span][n].tolist(), style)
            for n in rows
            for span, style in (
                ("quote", f"polarity-{opinions['polarity'][n]}"),
                ("target", "target"),
            )
            if opinions[span][n][1]
        ]
        text, moved = without_markup(review.text, {edge for span in spans for edge in span[:2]})
        marks = [{"start": moved[a], "end": moved[b], "style": style} for a, b, style in spans]
        said = list(dict.fromkeys(self._said(review, n) for n in rows))
        month = findings.measures.months[row] if findings.measures.order else None
        rating = findings.measures.ratings[row]
        return Item(number, review, text, marks, said, month, rating, None, is_checked)

    def _said(self, review: Review, row: int) -> Said:
        corpus, assignment = self._findings.corpus, self._findings.assignment
        opinion, point = corpus.opinions[row], assignment.point_of[row]
        return Said(
            POLARITIES[opinion["polarity"]] if opinion["kind"] == NONE else KINDS[opinion["kind"]],
            int(opinion["polarity"]),
            review.text[slice(*opinion["quote"])],
            assignment.points[point] if point >= 0 else None,
            "" if opinion["topic"] == NONE else corpus.topics[opinion["topic"]],
        )


def _numbers_of(name: str, names: tuple[str, ...] | list[str]) -> list[int]:
    return [number for number, one in enumerate(names) if one == name]


def spans_in(written: str) -> list[range]:
    return [range(int(first), int(last or first) + 1) for first, last in _SPAN.findall(written)]


def _in_spans(values: np.ndarray, written: str) -> Mask:
    inside = np.zeros(len(values), bool)
    for span in spans_in(written):
        inside |= (span.start <= values) & (values < span.stop)
    return inside
