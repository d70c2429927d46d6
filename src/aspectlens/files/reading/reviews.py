"""A user's file as reviews that are still to be analysed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from aspectlens.errors import AspectlensError, Notify, listed
from aspectlens.files.reading import read_rows
from aspectlens.files.reading.columns import (
    choose_text_columns,
    column_names,
    find_column,
    is_answer,
)
from aspectlens.files.reading.names import question_in
from aspectlens.files.reading.nested import review_rows
from aspectlens.files.reading.rows import PLAIN_TEXT_COLUMN, ReadOptions, Row, Rows
from aspectlens.files.reading.source import Source
from aspectlens.files.reading.totals import is_total
from aspectlens.files.values import as_text, is_filled, is_given
from aspectlens.records import Answer, Response

_SAMPLE_ROWS = 1_000
_SPELT_DELIMITERS = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}


@dataclass(frozen=True)
class Selection:
    """What the user chose to read. Without `text_columns`, they are found.

    `header_row` counts from 1, and 0 says that there is no header.
    """

    text_columns: tuple[str, ...] = ()
    id_column: str | None = None
    sheet: str | None = None
    limit: int | None = None
    delimiter: str | None = None
    header_row: int | None = None
    question: str | None = None
    question_column: str | None = None

    def __post_init__(self) -> None:
        if self.question is not None and self.question_column is not None:
            raise AspectlensError("Give either --question or --question-column.")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise AspectlensError(
                f"--delimiter is {self.delimiter!r}. Give one character, such as ';', or 'tab'."
            )
        if (self.header_row or 0) < 0:
            raise AspectlensError("--header-row counts from 1. Give 0 for no header.")

    @property
    def separator(self) -> str | None:
        return self.delimiter and _SPELT_DELIMITERS.get(self.delimiter.lower(), self.delimiter)


@dataclass(frozen=True)
class ReviewFile:
    """Can be iterated more than once. It streams, so a fault shows when its row is reached."""

    rows: Rows
    text_columns: list[str]
    id_column: str | None
    limit: int | None
    notify: Notify
    question: str | None = None
    question_column: str | None = None

    def __iter__(self) -> Iterator[Response]:
        used = {*self.text_columns, self.id_column}
        questions = {name: self.question or question_in(name) for name in self.text_columns}
        for number, row in enumerate(islice(self._without_totals(), self.limit), 1):
            text, answers = self._joined(row, questions)
            yield Response(
                text,
                id=as_text(row.cells.get(self.id_column)) if self.id_column else str(number),
                meta={name: cell for name, cell in row.cells.items() if name not in used},
                answers=answers,
            )

    def _without_totals(self) -> Iterator[Row]:
        for row in self.rows():
            if is_total(row, self.text_columns):
                self.notify(f"Skipped the totals in {row.place}.")
            else:
                yield row

    def _joined(self, row: Row, questions: dict[str, str | None]) -> tuple[str, tuple[Answer, ...]]:
        """The text columns, a line each, and where each question's answer stands."""
        asked = row.cells.get(self.question_column) if self.question_column else None
        text, answers = "", []
        for name, question in questions.items():
            part = as_text(row.cells.get(name))
            if is_answer(part):
                text += "\n" * bool(text) + part
                if question := as_text(asked).strip() if is_given(asked) else question:
                    answers.append(Answer(question, len(text) - len(part), len(text)))
            elif len(questions) == 1 and not is_filled(part):
                text = part
        return text, tuple(answers)


def open_reviews(source: Source, selection: Selection, notify: Notify) -> ReviewFile:
    given = (selection.id_column, selection.question_column)
    wanted = (*selection.text_columns, *filter(None, given))
    options = ReadOptions(
        notify, wanted, selection.sheet, selection.separator, selection.header_row
    )
    rows, own_rows = review_rows(read_rows(source, options), source, options)
    sample = first_rows(rows, source)
    names = column_names(sample)
    id_column, question_column = (name and find_column(name, names, source) for name in given)
    text_columns = [find_column(name, names, source) for name in selection.text_columns]
    if not text_columns:
        own = [
            name for name in column_names(first_rows(own_rows, source)) if name != question_column
        ]
        text_columns = choose_text_columns(sample, own, source)
        if names != [PLAIN_TEXT_COLUMN] or source.suffix != ".txt":
            notify(f"Text column{'s' * (len(text_columns) > 1)}: {listed(text_columns)}")
    for name in text_columns:
        _refuse_nested(name, sample, source)
    text_columns = list(dict.fromkeys(text_columns))
    once = cache(notify)  # the file is gone through more than once
    return ReviewFile(
        rows, text_columns, id_column, selection.limit, once, selection.question, question_column
    )


def _refuse_nested(name: str, sample: list[Row], source: Source) -> None:
    cells = [cell for row in sample if is_filled(cell := row.cells.get(name))]
    if cells and all(isinstance(cell, list) for cell in cells):
        raise source.error(
            f"the column {name!r} holds lists, not text. "
            "Save it with a row for each review, and the text in a column of its own."
        )


def first_rows(rows: Rows, source: Source) -> list[Row]:
    sample = list(islice(rows(), _SAMPLE_ROWS))
    if not column_names(sample):
        raise source.error("it holds no reviews. Give a file with at least one.")
    return sample
