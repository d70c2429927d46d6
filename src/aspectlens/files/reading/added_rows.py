"""Rows that a person added to the table, who typed the opinion and little of its review."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from aspectlens.files import table
from aspectlens.files.reading.rows import Row, Rows
from aspectlens.files.values import as_text, is_filled

_ABOUT_THE_REVIEW = ("review_id", "review_text", "status", *table.ORIGIN_COLUMNS)


@dataclass(frozen=True)
class AddedRows:
    """Finds and completes added rows. `theirs` maps our columns to the file's spelling of them."""

    theirs: dict[str, str]

    def cell(self, row: Row, column: str) -> Any:
        return row.cells.get(self.theirs.get(column, ""))

    def is_added(self, row: Row) -> bool:
        """Whether a person typed the row: every row that we write has a status."""
        return (
            "status" in self.theirs
            and not is_filled(self.cell(row, "status"))
            and any(is_filled(self.cell(row, column)) for column in table.OPINION_COLUMNS)
        )

    def completed(self, rows: Rows) -> Rows:
        """The rows, each added one filled in from its review by id or text, or the row above."""
        wanted = {self._key(row) for row in rows() if self.is_added(row)}
        written = (row for row in rows() if not self.is_added(row))
        models: dict[tuple[str, str], Row] = {}
        for row in written:
            name, text = self._key(row)
            for key in wanted & {(name, text), (name, ""), ("", text)} - {("", "")}:
                models.setdefault(key, row)

        def again() -> Iterator[Row]:
            above = None
            for row in rows():
                if self.is_added(row):
                    key = self._key(row)
                    same = above and key in (("", ""), (self._key(above)[0], ""))
                    if model := above if same else models.get(key):
                        row = self._filled_in(row, model)
                yield row
                above = row

        return again

    def _key(self, row: Row) -> tuple[str, str]:
        name, text = (as_text(self.cell(row, column)) for column in ("review_id", "review_text"))
        return name.strip(), text.strip()

    def _filled_in(self, row: Row, model: Row) -> Row:
        own = {name for column, name in self.theirs.items() if column not in _ABOUT_THE_REVIEW}
        typed = {name: row.cells.get(name) for name in own}
        return Row(row.place, model.cells | typed)
