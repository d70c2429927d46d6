"""A listed review as it is shown: its text with marks, and what it says."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from aspectlens.app.counting.findings import Findings
from aspectlens.app.store.reviews import Stored
from aspectlens.app.store.study import Study
from aspectlens.files.checked import mark_of
from aspectlens.insights.confounders import Mask
from aspectlens.insights.corpus import KINDS, NONE, Integers
from aspectlens.insights.key_points.assignment import Point
from aspectlens.insights.notes import LEFT_OUT_AS
from aspectlens.insights.quotes import without_markup
from aspectlens.records import POLARITIES, Review


class Said(NamedTuple):
    """An opinion of a listed review. `sort` is its kind, or else its polarity."""

    sort: str
    polarity: int
    quote: str
    point: Point | None
    topic: str


@dataclass(frozen=True)
class Item:
    """The places in `marks` count UTF-16 units of `text`, as a browser does."""

    number: int
    review: Review
    text: str
    marks: list[dict[str, Any]] = field(default_factory=list)
    said: list[Said] = field(default_factory=list)
    month: int | None = None
    rating: float | None = None
    left_out: str | None = None

    @property
    def is_checked(self) -> bool:
        return bool(mark_of(self.review))


def items_at(places: Integers, shown: Mask, findings: Findings, study: Study) -> Iterator[Item]:
    """The reviews at some places of the index. `shown` is a mask of the opinions to mark."""
    numbers, rows = findings.index.numbers[places].tolist(), findings.index.rows[places].tolist()
    by_number = {one.number: one for one in study.reviews.results(findings.stamp.setup, numbers)}
    for number, row in zip(numbers, rows, strict=True):
        if stored := by_number.get(number):
            yield _left_out(stored) if row == NONE else _counted(stored, row, shown, findings)


def _left_out(stored: Stored) -> Item:
    text = without_markup(stored.review.text, set())[0]
    why = LEFT_OUT_AS.get(stored.review.status) or LEFT_OUT_AS["copy" if text.strip() else "empty"]
    return Item(stored.number, stored.review, text, left_out=why)


def _counted(stored: Stored, row: int, shown: Mask, findings: Findings) -> Item:
    opinions, measures, review = findings.corpus.opinions, findings.measures, stored.review
    first, last = np.searchsorted(opinions["review"], [row, row + 1])
    own = first + np.flatnonzero(shown[first:last])
    own = own[np.argsort(-findings.assignment.typicality[own], kind="stable")]
    spans = [
        (int(opinion[span][0]), int(opinion[span][1]), style)
        for opinion in opinions[own]
        for span, style in (("quote", _style(opinion)), ("target", "target"))
        if opinion[span][1]
    ]
    text, moved = without_markup(review.text, {edge for span in spans for edge in span[:2]})
    marks = [{"start": moved[a], "end": moved[b], "style": style} for a, b, style in spans]
    said = list(dict.fromkeys(_said(review, number, findings) for number in own))
    month = measures.months[row] if measures.order else None
    return Item(stored.number, review, text, marks, said, month, measures.ratings[row])


def _style(opinion: np.void) -> str:
    return f"polarity-{opinion['polarity']} kind-{_sort(opinion)}"


def _sort(opinion: np.void) -> str:
    kind: int = opinion["kind"]
    return POLARITIES[int(opinion["polarity"])] if kind == NONE else KINDS[kind]


def _said(review: Review, row: int, findings: Findings) -> Said:
    corpus, assignment = findings.corpus, findings.assignment
    opinion, point = corpus.opinions[row], assignment.point_of[row]
    return Said(
        _sort(opinion),
        int(opinion["polarity"]),
        review.text[slice(*opinion["quote"])],
        assignment.points[point] if point >= 0 else None,
        "" if opinion["topic"] == NONE else corpus.topics[opinion["topic"]],
    )
