"""Results as files. Each writer takes rows that it can go through more than once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from aspectlens.errors import Notify
from aspectlens.files import table
from aspectlens.files.reading.saved import SavedTable
from aspectlens.records import Review

RECORDS_SUFFIX = ".jsonl"
TABLE_SUFFIXES = (".csv", ".xlsx", ".parquet")
SUFFIXES = (*TABLE_SUFFIXES, RECORDS_SUFFIX)
# In place of the time of writing, so that the same results give the same bytes.
WORKBOOK_DATE = date(2000, 1, 1)


@dataclass(frozen=True)
class TableContent:
    """The rows of some reviews, below those of an `earlier` table if there is one."""

    reviews: Iterable[Review]
    meta_names: list[str]
    earlier: SavedTable | None = None

    @property
    def header(self) -> list[str]:
        return table.header(self.meta_names)

    def new_rows(self) -> Iterator[list[Any]]:
        return (row for review in self.reviews for row in table.rows(review, self.meta_names))

    def rows(self) -> Iterator[list[Any]]:
        yield from self.earlier.rows(self.meta_names) if self.earlier else ()
        yield from self.new_rows()


def write_table(
    reviews: Iterable[Review], path: Path, notify: Notify, earlier: SavedTable | None = None
) -> None:
    """Writes the table in the format of the path's ending, whose writer is imported on need."""
    names = dict.fromkeys(earlier.meta_names if earlier else ())
    names |= dict.fromkeys(name for review in reviews for name in review.meta)
    content = TableContent(reviews, list(names), earlier)
    if path.suffix == ".xlsx":
        from aspectlens.files.writing.workbook import write_workbook

        write_workbook(content, path, notify)
    elif path.suffix == ".parquet":
        from aspectlens.files.writing.parquet import write_parquet

        write_parquet(content, path)
    else:
        from aspectlens.files.writing.delimited import write_csv

        write_csv(content, path)
