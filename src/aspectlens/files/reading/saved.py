"""An output that exists already, read without its opinions, so that no fault in them matters."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from aspectlens.errors import AspectlensError
from aspectlens.files import table
from aspectlens.files.checked import is_mark
from aspectlens.files.reading import read_rows
from aspectlens.files.reading.faults import parsed
from aspectlens.files.reading.results import our_names
from aspectlens.files.reading.rows import ReadOptions
from aspectlens.files.reading.source import Source
from aspectlens.files.reading.table_row import parse_review
from aspectlens.files.record_json import parse_record
from aspectlens.records import Review

_QUIET = ReadOptions(notify=lambda _: None)
_LONGEST_LINE = 50_000_000


class SavedTable:
    """A table's cells as they stand. `meta_names` is complete once the rows were gone through."""

    def __init__(self, source: Source) -> None:
        self.source, self._rows = source, read_rows(source, _QUIET)
        first = next(self._rows(), None)
        self._titles = dict.fromkeys(first.cells if first else ())
        self._ours = our_names(list(self._titles))
        self._theirs = {column: title for title, column in self._ours.items()}
        self._meta_name = cache(lambda t: table.meta_name(self._cell(t), self._theirs))
        self.has_topics = False

    @property
    def is_results(self) -> bool:
        return {"review_id", "review_text", "polarity"} <= self._theirs.keys()

    @property
    def meta_names(self) -> list[str]:
        return [self._meta_name(title) for title in self._titles if title not in self._ours]

    def has_checked_reviews(self) -> bool:
        title = self._theirs.get("checked")
        return title is not None and any(is_mark(row.cells.get(title)) for row in self._rows())

    def reviews(self) -> Iterator[Review]:
        """A review without opinions for each run of rows. `has_topics` is known after the last."""
        name, text, topic, mark = (
            self._theirs.get(column, "")
            for column in ("review_id", "review_text", "topic", "checked")
        )
        last = None
        for row in self._rows():
            cells = row.cells
            if not cells.keys() <= self._titles.keys():
                self._titles |= dict.fromkeys(cells)
            self.has_topics |= bool(cells.get(topic) and not cells.get(mark))
            if (key := (cells.get(name), cells.get(text))) != last and any(key):
                last = key
                own, meta = self._split(cells)
                yield parse_review(own | {"status": None}, meta)

    def rows(self, meta_names: Sequence[str]) -> Iterator[list[Any]]:
        """Each row's cells, in the order of a table with these input columns."""
        for row in self._rows():
            own, meta = self._split(row.cells)
            yield [*map(own.get, table.COLUMNS), *map(meta.get, meta_names)]

    def _split(self, cells: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        own, meta = {}, {}
        for title, cell in cells.items():
            if title in self._ours:
                own[self._ours[title]] = self._cell(cell)
            else:
                meta[self._meta_name(title)] = self._cell(cell)
        return own, meta

    def _cell(self, cell: Any) -> Any:
        guarded = type(cell) is str and cell[:1] == "'" and self.source.container is None
        return table.unguard_formula(cell) if guarded else cell


class SavedRecords:
    """A JSON Lines file of records, as `SavedTable` is a table."""

    def __init__(self, source: Source) -> None:
        self.source = replace(source, given_encoding="utf-8")
        self.has_topics = False

    @property
    def is_results(self) -> bool:
        with self.source.path.open("rb") as file, suppress(ValueError, RecursionError):
            first = json.loads(file.readline(_LONGEST_LINE))
            return isinstance(first, dict) and {"text", "opinions"} <= first.keys()
        return False

    def reviews(self) -> Iterator[Review]:
        """The reviews without their opinions. `has_topics` is known after the last."""
        return parsed(read_rows(self.source, _QUIET)(), self._parse, self.source)

    def _parse(self, record: dict[str, Any]) -> Review:
        if isinstance(opinions := record.get("opinions"), list):
            self.has_topics |= any(isinstance(o, dict) and o.get("topic") for o in opinions)
        return parse_record(record | {"opinions": None})


Saved = SavedTable | SavedRecords


def holds_results(source: Source) -> bool:
    """Whether the file is results or labels, and not an export. One that is unreadable is not."""
    with suppress(AspectlensError):
        return SavedRecords(source).is_results or SavedTable(source).is_results
    return False
