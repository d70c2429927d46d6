"""A user's file as reviews that are still to be analysed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from aspectlens.errors import Notify, listed
from aspectlens.files.reading import read_rows
from aspectlens.files.reading.columns import choose_text_column, column_names, find_column
from aspectlens.files.reading.rows import PLAIN_TEXT_COLUMN, ReadOptions, Row, Rows
from aspectlens.files.reading.source import Source
from aspectlens.files.values import as_text, is_filled
from aspectlens.records import Review

_SAMPLE_ROWS = 1_000


@dataclass(frozen=True)
class Selection:
    """What the user chose to read. Without `text_columns`, the text column is found."""

    text_columns: tuple[str, ...] = ()
    id_column: str | None = None
    sheet: str | None = None
    limit: int | None = None


@dataclass(frozen=True)
class ReviewFile:
    """Can be iterated more than once. It streams, so a fault shows when its row is reached."""

    rows: Rows
    text_columns: list[str]
    id_column: str | None
    limit: int | None

    def __iter__(self) -> Iterator[Review]:
        used = {*self.text_columns, self.id_column}
        for number, row in enumerate(islice(self.rows(), self.limit), 1):
            parts = [as_text(row.cells.get(name)) for name in self.text_columns]
            yield Review(
                parts[0] if len(parts) == 1 else "\n".join(filter(is_filled, parts)),
                id=as_text(row.cells.get(self.id_column)) if self.id_column else str(number),
                meta={name: cell for name, cell in row.cells.items() if name not in used},
            )


def open_reviews(source: Source, selection: Selection, notify: Notify) -> ReviewFile:
    wanted = (*selection.text_columns, *filter(None, [selection.id_column]))
    rows = read_rows(source, ReadOptions(notify, wanted, selection.sheet))
    sample = first_rows(rows, source)
    names = column_names(sample)
    text_columns = [find_column(name, names, source) for name in selection.text_columns]
    if not text_columns:
        text_columns = [choose_text_column(sample, source)]
        if names != [PLAIN_TEXT_COLUMN] or source.suffix != ".txt":
            notify(f"Text column: {listed(text_columns)}")
    for name in text_columns:
        _refuse_nested(name, sample, source)
    id_column = selection.id_column and find_column(selection.id_column, names, source)
    return ReviewFile(rows, list(dict.fromkeys(text_columns)), id_column, selection.limit)


def _refuse_nested(name: str, sample: list[Row], source: Source) -> None:
    cells = [cell for row in sample if is_filled(cell := row.cells.get(name))]
    if cells and all(isinstance(cell, dict | list) for cell in cells):
        raise source.error(
            f"the column {name!r} holds objects or lists, not text. "
            "Save it with a row for each review, and the text in a column of its own."
        )


def first_rows(rows: Rows, source: Source) -> list[Row]:
    sample = list(islice(rows(), _SAMPLE_ROWS))
    if not column_names(sample):
        raise source.error("it holds no reviews. Give a file with at least one.")
    return sample
