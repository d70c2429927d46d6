"""The reviews of a run's input files, as one stream with a source and an id for each."""

import hashlib
import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import count, islice

from aspectlens.errors import AspectlensError, Notify
from aspectlens.files.reading.inputs import Input
from aspectlens.files.reading.names import folded
from aspectlens.files.reading.reviews import ReviewFile, Selection, open_reviews
from aspectlens.records import Review

_SHAPE_ROWS = 1_000


@dataclass(frozen=True)
class Export:
    """One file's reviews. With a `label`, an id that is a row's number becomes LABEL:ROW.

    `wanted_rows` picks some of the rows, by their numbers from 1.
    """

    input: Input
    reviews: ReviewFile
    id_scope: str | None
    label: str | None = None
    wanted_rows: Collection[int] | None = None

    def __iter__(self) -> Iterator[Review]:
        try:
            for number, review in enumerate(self.reviews, 1):
                if self.wanted_rows is None or number in self.wanted_rows:
                    # No row that was read after a change may reach the saved work.
                    self.input.require_unchanged()
                    yield self._named(review)
        except (AspectlensError, OSError):
            self.input.require_unchanged()  # a file that is being saved looks cut off
            raise

    def _named(self, review: Review) -> Review:
        name = f"{self.label}:{review.id}" if self.label and not self.id_scope else review.id
        return replace(review, id=name, source=self.input.name, id_scope=self.id_scope)


@dataclass(frozen=True)
class Exports:
    """Several files' reviews, which can be gone through more than once."""

    files: Sequence[Export]
    asked_topics: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[Review]:
        reviews = (review for export in self.files for review in export)
        yield from (replace(first, asked_topics=self.asked_topics) for first in islice(reviews, 1))
        yield from reviews


def open_exports(inputs: Sequence[Input], selection: Selection, notify: Notify) -> list[Export]:
    """Each file with its own columns. A column that the user named must be in one at least."""
    if len(inputs) == 1:
        return [_open_export(inputs[0], selection, notify)]
    exports, labels, used, refusals = [], Labels(), set(), []
    for one in inputs:
        notices: list[str] = []
        own = (
            selection if one.source.container in ("xlsx", "xls") else replace(selection, sheet=None)
        )
        try:
            export = _open_export(one, own, notices.append)
        except AspectlensError as refusal:
            notices.clear()
            refusals.append((_named_columns(own), refusal))
            own = _what_it_has(one, own)
            export = _open_export(one, own, notices.append)
        used |= _named_columns(own)
        about_it = cache(partial(_notify_about, one, notify))
        reviews = replace(export.reviews, notify=about_it)
        exports.append(replace(export, reviews=reviews, label=labels.for_file(one.name)))
        for notice in notices:
            about_it(notice)
    for named, error in refusals:
        if not named <= used:
            raise error
    return exports


class Labels:
    """Gives each file a label of its own for its ids: its name, with a number if that is taken."""

    def __init__(self, taken: Collection[str | None] = ()) -> None:
        self._taken = set(taken)

    def for_file(self, name: str | None) -> str:
        labels = (f"{name or 'stdin'}{f' ({n})' * (n > 1)}" for n in count(1))
        self._taken.add(label := next(one for one in labels if one not in self._taken))
        return label

    def on_row_numbers(self, results: Iterable[Review], name: str | None) -> Iterator[Review]:
        """A file's saved results, in which an id that is a row's number becomes LABEL:ROW."""
        label_of = cache(self.for_file)
        for review in results:
            is_row = not review.id_scope and (review.id or "").isdigit()
            label = label_of(review.source or name) if is_row else None
            yield replace(review, id=f"{label}:{review.id}") if label else review


def _notify_about(one: Input, notify: Notify, notice: str) -> None:
    notify(f"{one.source.name}: {notice}")


def _open_export(one: Input, selection: Selection, notify: Notify) -> Export:
    reviews = open_reviews(one.source, selection, notify)
    return Export(one, reviews, _shape_of(reviews) if reviews.id_column else None)


def _shape_of(reviews: ReviewFile) -> str:
    """A short name for the file's id column, and the columns that its first rows all have."""
    rows = (set(row.cells) for row in islice(reviews.rows(), _SHAPE_ROWS))
    shape = [folded(reviews.id_column or ""), sorted(map(folded, set.intersection(*rows)))]
    # The letter keeps a spreadsheet from taking it for a number.
    return "s" + hashlib.sha256(json.dumps(shape).encode()).hexdigest()[:8]


def _named_columns(selection: Selection) -> set[str]:
    return {
        *selection.text_columns,
        *filter(None, [selection.id_column, selection.question_column]),
    }


def _what_it_has(one: Input, selection: Selection) -> Selection:
    """The selection without the columns that this file lacks."""
    bare = replace(selection, id_column=None, question_column=None)
    found = set()
    for name in _named_columns(selection):
        with suppress(AspectlensError):
            open_reviews(one.source, replace(bare, text_columns=(name,)), lambda _: None)
            found.add(name)
    return replace(
        selection,
        text_columns=tuple(name for name in selection.text_columns if name in found),
        id_column=selection.id_column if selection.id_column in found else None,
        question_column=selection.question_column if selection.question_column in found else None,
    )
