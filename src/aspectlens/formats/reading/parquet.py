"""Parquet files."""

import io
from collections.abc import Iterator

import arro3.io

from aspectlens.formats.reading.rows import Row, Rows
from aspectlens.formats.reading.source import Source
from aspectlens.formats.values import is_filled, plain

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
            for batch in arro3.io.read_parquet(seekable, batch_size=_ROWS_PER_BATCH):
                names = [name for name in batch.column_names if name != _PANDAS_INDEX]
                columns = [map(plain, batch.column(name).to_pylist()) for name in names]
                for values in zip(*columns, strict=True):
                    yield dict(zip(names, values, strict=True))
        except (GeneratorExit, KeyboardInterrupt):
            raise
        except BaseException as error:  # the library's panics are no Exception
            raise source.error(
                f"this Parquet file is cut off or damaged ({error}). Export it again."
            ) from error
