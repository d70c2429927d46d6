"""The table as CSV."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from aspectlens.files import table
from aspectlens.files.writing import TableContent
from aspectlens.files.writing.atomic import copy_lines

# Excel takes a file for UTF-8 only if it has the byte-order mark.
_BYTE_ORDER_MARK = "\ufeff"


def write_csv(content: TableContent, path: Path) -> None:
    opening = io.StringIO(newline="")
    opening.write(_BYTE_ORDER_MARK)
    _write_rows([content.header], opening)
    head = opening.getvalue().encode()
    with path.open("wb") as binary, io.TextIOWrapper(binary, "utf-8", newline="") as file:
        if content.earlier and _opens_with(content.earlier.source.path, head):
            copy_lines(content.earlier.source.path, binary, b"\r\n")
            _write_rows(content.new_rows(), file)
        else:
            binary.write(head)
            _write_rows(content.rows(), file)


def _opens_with(path: Path, head: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(head)) == head


def _write_rows(rows: Iterable[list[Any]], file: IO[str]) -> None:
    csv.writer(file).writerows(map(table.guard_formula, row) for row in rows)
