"""XLSX workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import chain
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from aspectlens.errors import listed
from aspectlens.files.reading import grid
from aspectlens.files.reading.names import matching
from aspectlens.files.reading.rows import ReadOptions, Row, Rows
from aspectlens.files.reading.source import Source
from aspectlens.files.values import plain

# The sheets over which our own table runs on, once one is full.
_OUR_SHEET = re.compile(r"Opinions( \d+)?")


def read_workbook(source: Source, options: ReadOptions) -> Rows:
    content = io.BytesIO(source.whole())
    try:
        with zipfile.ZipFile(content) as archive:
            source.require_within_limit(sum(member.file_size for member in archive.infolist()))
        content.seek(0)
        workbook = CalamineWorkbook.from_filelike(content)
        name = _chosen_sheet(workbook, source, options)
        names = [name]
        if name == "Opinions" and options.sheet is None:
            names = list(filter(_OUR_SHEET.fullmatch, workbook.sheet_names))
        sheets = list(map(workbook.get_sheet_by_name, names))
    except (zipfile.BadZipFile, CalamineError) as error:
        if "Cell limit exceeded" in str(error):
            raise source.error(
                "a sheet spans over 100 million cells. Delete any stray cell far from the table, "
                "or save the sheet as CSV."
            ) from error
        raise source.error(
            f"it is cut off, damaged or not an XLSX workbook ({error}). "
            "Save it again as .xlsx; if it is a ZIP archive, unpack it first."
        ) from error
    if len(workbook.sheet_names) > len(names) and options.sheet is None:
        options.notify(f"Sheet: {name!r}, of {listed(workbook.sheet_names)}. See --sheet.")
    layouts = [_layout(sheet, options) for sheet in sheets]
    grid.describe(layouts[0], options)

    def rows() -> Iterator[Row]:
        return chain.from_iterable(
            grid.named_rows(_cells(sheet), layout, source)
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
        named = _layout(sheet, options).names_the_text
        if named and _OUR_SHEET.fullmatch(name):
            return name
        merits[name] = (named, sheet.height)
    return max(merits, key=merits.__getitem__)


def _layout(sheet: CalamineSheet, options: ReadOptions) -> grid.Layout:
    return grid.find_layout(grid.head_of(cells for _, cells in _cells(sheet)), options)


def _cells(sheet: CalamineSheet) -> Iterator[tuple[str, list[Any]]]:
    if sheet.height:
        for number, cells in enumerate(sheet.iter_rows(), 1):
            yield f"row {number}", list(map(_value, cells))


def _value(cell: Any) -> Any:
    """A sheet keeps every number as a float."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return None if cell == "" else plain(cell)
