"""How one file is read: what the readers find, and what the user chose in its place."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal

from aspectlens.files import dates
from aspectlens.files.ratings import read_ratings
from aspectlens.files.reading.inputs import Input
from aspectlens.files.reading.results import open_results
from aspectlens.files.reading.reviews import Selection
from aspectlens.files.reading.saved import holds_results
from aspectlens.files.reading.source import Source
from aspectlens.insights.columns import SAMPLE_REVIEWS, Columns, find_columns
from aspectlens.insights.input_files import Files
from aspectlens.pipeline.exports import Export, open_exports
from aspectlens.pipeline.reporting import saved_reviews
from aspectlens.records import Review

_ROWS_SHOWN = 4


@dataclass(frozen=True)
class ColumnChoices:
    """None leaves a column to be found. An empty name says that the file has no such column."""

    date: str | None = None
    rating: str | None = None
    date_order: Literal["", "dmy", "mdy"] = ""


@dataclass(frozen=True)
class Choices(ColumnChoices):
    """The options of `aspectlens analyze` that say how a file is read. Empty ones are not given."""

    text: list[str] = field(default_factory=list)
    question: str = ""
    question_column: str = ""
    id_column: str = ""
    sheet: str = ""
    encoding: str = ""
    delimiter: str = ""
    header_row: int | None = None

    def selection(self) -> Selection:
        return Selection(
            tuple(self.text),
            self.id_column or None,
            self.sheet or None,
            delimiter=self.delimiter or None,
            header_row=self.header_row,
            question=self.question.strip() or None,
            question_column=self.question_column or None,
        )


class Sample:
    """A file's first reviews, with their dates and ratings as the report will read them."""

    def __init__(self, reviews: Iterable[Review], choices: ColumnChoices) -> None:
        self.reviews = list(islice(reviews, SAMPLE_REVIEWS))
        self.names = list(dict.fromkeys(name for review in self.reviews for name in review.meta))
        self._found = next((found for *_, found in Files(Columns()).each(self.reviews)), Columns())
        date, rating = (
            name or None if name == "" or name in self.names else found
            for name, found in (
                (choices.date, self._found.date),
                (choices.rating, self._found.rating),
            )
        )
        scraped = find_columns(self.reviews, Columns(date)).scraped if date else None
        self.columns = Columns(date, rating, None, choices.date_order or None, scraped)

    @property
    def chosen(self) -> Columns | None:
        """The columns, unless they are those that would be found anyway."""
        return None if self.columns == self._found else self.columns

    @cached_property
    def date_order(self) -> dates.DateOrder | Literal["ymd"] | None:
        cells = map(self.columns.date_of, self.reviews)
        return self.columns.date_order or dates.order_of(map(dates.readings, cells))

    @property
    def is_order_open(self) -> bool:
        """Whether some dates could be read with the day or with the month first."""
        cells = map(dates.readings, map(self.columns.date_of, self.reviews))
        return any(cell.dmy != cell.mdy for cell in cells)

    def rows(self) -> Iterator[tuple[Review, str, object, float | None]]:
        """A few reviews with text: each with its date's cell, its day and its rating."""
        ratings = read_ratings(list(map(self.columns.rating_of, self.reviews)))
        filled = (pair for pair in zip(self.reviews, ratings, strict=True) if pair[0].text.strip())
        for review, rating in islice(filled, _ROWS_SHOWN):
            cell = self.columns.date_of(review)
            yield review, cell, dates.day_of(cell, self.date_order), rating


@dataclass(frozen=True)
class Reading:
    """A file that was read to its end without a fault. With no `export` it holds saved results."""

    name: str
    reviews: Iterable[Review]
    export: Export | None
    size: int
    sample: Sample
    notices: Sequence[str]


def read(source: Source, choices: Choices) -> Reading:
    notices: list[str] = []
    reviews: Iterable[Review]
    if holds_results(source):
        export, reviews = None, _Results(open_results(source, notices.append), source.name)
    else:
        [export] = open_exports([Input(source, source.name)], choices.selection(), notices.append)
        reviews = export
    size, sample = sum(1 for _ in reviews), Sample(reviews, choices)
    if not size:
        raise source.error("it holds no reviews. Give a file with at least one.")
    said = [notice for notice in dict.fromkeys(notices) if not notice.startswith("Text column")]
    return Reading(source.name, reviews, export, size, sample, said)


@dataclass(frozen=True)
class _Results:
    reviews: Iterable[Review]
    name: str

    def __iter__(self) -> Iterator[Review]:
        return saved_reviews(self.reviews, self.name)
