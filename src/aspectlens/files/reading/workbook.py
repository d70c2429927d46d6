"""Workbooks: XLSX, the older XLS, and OpenDocument's ODS."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain, count, islice
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetVisibleEnum,
)

from aspectlens.errors import listed
from aspectlens.files.reading import grid
from aspectlens.files.reading.layout import Layout, filled_width, find_layout, head_of
from aspectlens.files.reading.names import matching
from aspectlens.files.reading.panics import panics_unprinted
from aspectlens.files.reading.rows import ReadOptions, Row, Rows
from aspectlens.files.reading.source import Source
from aspectlens.files.reading.stray_cells import LONGEST_GAP, without_long_gaps
from aspectlens.files.values import is_filled, plain

# The sheets over which our own table runs on, once one is full.
_OUR_SHEET = re.compile(r"Opinions( \d+)?")
_ROWS_PER_BATCH = 256


def read_workbook(source: Source, options: ReadOptions) -> Rows:
    content = io.BytesIO(source.whole())
    try:
        if source.container == "xlsx":
            with zipfile.ZipFile(content) as archive:
                source.require_within_limit(sum(part.file_size for part in archive.infolist()))
                content = without_long_gaps(archive) or content
        content.seek(0)
        workbook = CalamineWorkbook.from_filelike(content)
        name = _chosen_sheet(workbook, source, options)
        names = [name]
        if name == "Opinions" and options.sheet is None:
            names = list(filter(_OUR_SHEET.fullmatch, workbook.sheet_names))
        sheets = list(map(workbook.get_sheet_by_name, names))
    except PasswordError as error:
        raise source.error("it has a password. Save it without one.") from error
    except (zipfile.BadZipFile, zlib.error, CalamineError) as error:
        if "Cell limit exceeded" in str(error):
            raise source.error(
                "a sheet spans over 100 million cells. Delete any stray cell far from the table, "
                "or save the sheet as CSV."
            ) from error
        raise source.error(
            f"it is cut off, damaged, locked with a password or no workbook ({error}). "
            "Save it as plain .xlsx."
        ) from error
    shown = [one for one in workbook.sheets_metadata if one.visible == SheetVisibleEnum.Visible]
    if len(shown) > len(names) and options.sheet is None:
        options.notify(f"Sheet: {name!r}, of {listed(workbook.sheet_names)}. See --sheet.")
    layouts = [_layout(sheet, source, options) for sheet in sheets]
    grid.describe(layouts[0], source, options)

    def rows() -> Iterator[Row]:
        return chain.from_iterable(
            grid.named_rows(_table_cells(sheet, layout, source), layout, source)
            for sheet, layout in zip(sheets, layouts, strict=True)
        )

    return rows


def _chosen_sheet(workbook: CalamineWorkbook, source: Source, options: ReadOptions) -> str:
    """The one asked for, or else the longest, among those that name a text column if any do."""
    names = workbook.sheet_names
    if options.sheet is not None:
        numbered = {str(number): [name] for number, name in enumerate(names, 1)}
        if found := matching(options.sheet, names) or numbered.get(options.sheet):
            return found[0]
        raise source.error(f"it has no sheet {options.sheet!r}. Choose from {listed(names)}.")
    shown = SheetVisibleEnum.Visible
    visible = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == shown] or names
    if len(visible) == 1:
        return visible[0]
    merits = {}
    for name in visible:
        sheet = workbook.get_sheet_by_name(name)
        named = _layout(sheet, source, options).names_the_text
        if named and _OUR_SHEET.fullmatch(name):
            return name
        merits[name] = (named, sheet.height)
    return max(merits, key=merits.__getitem__)


def _layout(sheet: CalamineSheet, source: Source, options: ReadOptions) -> Layout:
    return find_layout(head_of((cells for _, cells in _cells(sheet, source)), options), options)


def _table_cells(
    sheet: CalamineSheet, layout: Layout, source: Source
) -> Iterator[tuple[str, list[Any]]]:
    """Without the rows that only have a stray cell beside the table, or the blanks above them."""
    width = filled_width(layout.names) or None
    blanks: list[tuple[str, list[Any]]] = []
    for position, (place, cells) in enumerate(_cells(sheet, source)):
        if position < layout.start or any(map(is_filled, cells[:width])):
            yield from blanks
            blanks.clear()
            yield place, cells
        else:
            blanks.append((place, cells[:0]))


def _cells(sheet: CalamineSheet, source: Source) -> Iterator[tuple[str, list[Any]]]:
    gap = 0
    for number, cells in enumerate(_sheet_rows(sheet, source), 1):
        gap = gap + 1 if cells.count("") == len(cells) else 0
        if gap <= LONGEST_GAP:
            yield f"row {number}", list(map(_value, cells))


def _sheet_rows(sheet: CalamineSheet, source: Source) -> Iterator[list[Any]]:
    rows = sheet.iter_rows() if sheet.height else iter(())
    for first in count(1, _ROWS_PER_BATCH):
        batch: list[list[Any]] = []
        try:
            with panics_unprinted():
                batch.extend(islice(rows, _ROWS_PER_BATCH))
        except BaseException as error:
            # Below zero the library panics, with a type that cannot be imported.
            if not isinstance(error, OverflowError) and type(error).__name__ != "PanicException":
                raise
            raise source.error(
                "a cell is formatted as a duration, but its number is too large for one. "
                "Format it as a number.",
                f"row {first + len(batch)}",
            ) from error
        if not batch:
            return
        yield from batch


def _value(cell: Any) -> Any:
    """A sheet keeps every number as a float."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return None if cell == "" else plain(cell)
