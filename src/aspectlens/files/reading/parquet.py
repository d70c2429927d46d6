"""Parquet files."""

import io
from collections.abc import Iterator
from uuid import UUID

import arro3.io
from arro3.core import Array, DataType

from aspectlens.files.reading.panics import panics_unprinted
from aspectlens.files.reading.rows import Row, Rows
from aspectlens.files.reading.source import Source
from aspectlens.files.values import is_filled, plain

_ROWS_PER_BATCH = 512
_PANDAS_INDEX = "__index_level_0__"


def read_parquet(source: Source) -> Rows:
    def rows() -> Iterator[Row]:
        for number, cells in enumerate(_all_cells(source), 1):
            if len(cells) == 1 or any(map(is_filled, cells.values())):
                yield Row(f"row {number}", cells)

    return rows


def _all_cells(source: Source) -> Iterator[dict[str, object]]:
    with source.binary() as file:
        # The format is read from its end, which a gzipped file cannot seek to in good time.
        seekable = file if isinstance(file, io.BufferedReader) else io.BytesIO(source.whole())
        try:
            with panics_unprinted():
                batches = arro3.io.read_parquet(seekable, batch_size=_ROWS_PER_BATCH)
            for batch in batches:
                names = [name for name in batch.column_names if name != _PANDAS_INDEX]
                columns = [_values(batch.column(name)) for name in names]
                for values in zip(*columns, strict=True):
                    yield dict(zip(names, values, strict=True))
        except (GeneratorExit, KeyboardInterrupt):
            raise
        except BaseException as error:  # the library's panics are no Exception
            message = "this Parquet file is cut off or damaged. Export it again."
            raise source.error(message) from error


def _values(column: Array) -> Iterator[object]:
    if column.field.metadata.get(b"ARROW:extension:name") == b"arrow.uuid":
        return (value and str(UUID(bytes=value)) for value in column.to_pylist())
    if DataType.is_float32(column.type):  # widened directly, 4.1 becomes 4.099999904632568
        column = column.cast(DataType.string()).cast(DataType.float64())
    try:
        return map(plain, column.to_pylist())
    except (ValueError, OverflowError):  # Python's dates end with the year 9999
        return iter(column.cast(DataType.string()).to_pylist())
