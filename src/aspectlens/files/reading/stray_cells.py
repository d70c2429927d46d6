"""Brings an XLSX sheet's far-off cells close to its table.

The library sets aside memory for every cell between a sheet's corners, filled or not, so one
stray cell can cost gigabytes.
"""

import io
import re
import zipfile
from collections.abc import Iterable

from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

LONGEST_GAP = 100  # empty rows or columns

_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="(?:[A-Z]+\d+:)?([A-Z]{1,3}\d{1,7})"\s*/>')
_CELL = re.compile(rb'(<(?:\w+:)?c\s(?:[^<>]*\s)?r=")([A-Z]{1,3}\d{1,7})(?=")')
_ROW_NUMBER = re.compile(rb'(<(?:\w+:)?row\b[^<>]*?)\sr="\d+"')
_FEW_CELLS = 100_000


def without_long_gaps(archive: zipfile.ZipFile) -> io.BytesIO | None:
    """A copy of the workbook, or None where no sheet needs it."""
    sparse = [part for part in archive.infolist() if _is_mostly_gaps(archive, part)]
    if not sparse:
        return None
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as packed:
        for part in archive.infolist():
            content = archive.read(part)
            packed.writestr(part.filename, _closed_up(content) if part in sparse else content)
    return copy


def _is_mostly_gaps(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bool:
    """A sheet with more cells than bytes cannot have many of them filled."""
    if not part.filename.startswith("xl/worksheets/"):
        return False
    with archive.open(part) as file:
        corner = _DIMENSION.search(file.read(4096))
    row, column = xl_cell_to_rowcol(corner[1].decode()) if corner else (0, 0)
    return bool((row + 1) * (column + 1) > max(_FEW_CELLS, part.file_size))


def _closed_up(sheet: bytes) -> bytes:
    places = {cell[2]: xl_cell_to_rowcol(cell[2].decode()) for cell in _CELL.finditer(sheet)}
    rows = _moved_up(row for row, _ in places.values())
    columns = _moved_up(column for _, column in places.values())

    def moved(cell: re.Match[bytes]) -> bytes:
        row, column = places[cell[2]]
        return cell[1] + str(xl_rowcol_to_cell(rows[row], columns[column])).encode()

    return _CELL.sub(moved, _ROW_NUMBER.sub(rb"\1", _DIMENSION.sub(b"", sheet)))


def _moved_up(positions: Iterable[int]) -> dict[int, int]:
    moved: dict[int, int] = {}
    previous = shift = 0
    for position in sorted(set(positions)):
        shift += max(0, position - previous - LONGEST_GAP)
        moved[position], previous = position - shift, position
    return moved
