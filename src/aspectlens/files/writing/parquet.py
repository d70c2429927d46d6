"""The table as Parquet."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Any

import arro3.io
from arro3.core import Array, DataType, Field, RecordBatch, RecordBatchReader, Schema

from aspectlens.files import table
from aspectlens.files.values import as_text
from aspectlens.files.writing import TableContent

_ARROW_TYPES = {
    str: DataType.string(),
    int: DataType.int64(),
    float: DataType.float64(),
    bool: DataType.bool(),
}
_TEXT = list(table.COLUMNS).index("review_text")
_CHARACTERS_PER_BATCH = 2_000_000
_ROWS_PER_BATCH = 2_000
_ROWS_PER_GROUP = 20_000


def write_parquet(content: TableContent, path: Path) -> None:
    meta_types = _meta_types(content)
    types = [*table.COLUMNS.values(), *(meta_types.get(name, str) for name in content.meta_names)]
    named_types = zip(content.header, types, strict=True)
    schema = Schema([Field(name, _ARROW_TYPES[kind]) for name, kind in named_types])
    batches = (
        RecordBatch.from_arrays(list(map(_array, zip(*rows, strict=True), types)), schema=schema)
        for rows in _row_batches(content.rows())
    )
    with _Sink(io.FileIO(path, "w")) as sink:
        arro3.io.write_parquet(
            RecordBatchReader.from_batches(schema, sink.until_failure(batches)),
            sink,
            compression="snappy",
            max_row_group_size=_ROWS_PER_GROUP,
        )
        if sink.failure:
            raise sink.failure


class _Sink(io.BufferedWriter):
    """A file that holds back a full disk or Ctrl-C, on which the library would print a panic."""

    failure: BaseException | None = None

    def write(self, data: Any) -> int:
        with self._holding_back():
            super().write(data)
            super().flush()
        return len(data)

    def flush(self) -> None:
        """Each write is flushed already."""

    def until_failure(self, batches: Iterator[RecordBatch]) -> Iterator[RecordBatch]:
        with self._holding_back():
            yield from takewhile(lambda _: not self.failure, batches)

    @contextmanager
    def _holding_back(self) -> Iterator[None]:
        try:
            yield
        except (OSError, KeyboardInterrupt) as error:
            self.failure = self.failure or error


def _meta_types(content: TableContent) -> dict[str, type]:
    """The input columns' types. Mixed kinds, or numbers too large to keep exact, become text."""
    seen: defaultdict[str, set[type]] = defaultdict(set)
    beyond_floats = set()
    for row in content.rows():
        for name, value in zip(content.meta_names, row[len(table.COLUMNS) :], strict=True):
            if type(value) is int and abs(value) > 2**53:
                beyond_floats.add(name)
                seen[name].add(int if abs(value) < 2**63 else str)
            elif value is not None:
                seen[name].add(type(value) if type(value) in _ARROW_TYPES else str)
    types = {name: next(iter(kinds)) for name, kinds in seen.items() if len(kinds) == 1}
    mixed_numbers = {name for name, kinds in seen.items() if kinds == {int, float}}
    return types | dict.fromkeys(mixed_numbers - beyond_floats, float)


def _row_batches(all_rows: Iterable[list[Any]]) -> Iterator[list[list[Any]]]:
    rows: list[list[Any]] = []
    characters = 0
    for row in all_rows:
        rows.append(row)
        characters += len(as_text(row[_TEXT]))
        if len(rows) == _ROWS_PER_BATCH or characters > _CHARACTERS_PER_BATCH:
            yield rows
            rows, characters = [], 0
    if rows:
        yield rows


def _array(cells: tuple[Any, ...], kind: type) -> Array:
    convert = as_text if kind is str else kind
    return Array([None if cell is None else convert(cell) for cell in cells], _ARROW_TYPES[kind])
