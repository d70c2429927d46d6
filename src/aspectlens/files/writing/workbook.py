"""The table as an XLSX workbook."""

from collections.abc import Iterable
from datetime import date
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from aspectlens.errors import AspectlensError, Notify
from aspectlens.files import table
from aspectlens.records import Review

ROWS_PER_SHEET = 1_048_575  # below the header
_MOST_COLUMNS = 16_384
_EXACT_DIGITS = 15
# In place of the time of writing, so that the same results give the same bytes.
_PROPERTIES = {"created": date(2000, 1, 1)}
_WIDTHS = {"review_text": 60, "target": 22, "evidence": 26}


def write_workbook(
    reviews: Iterable[Review], meta_names: list[str], path: Path, notify: Notify
) -> None:
    header = table.header(meta_names)
    if len(header) > _MOST_COLUMNS:
        raise AspectlensError(f"A sheet cannot hold {len(header):,} columns. Write .csv instead.")
    options = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
    workbook = Workbook(str(path), options)
    workbook.set_properties(_PROPERTIES)
    rows = (row for review in reviews for row in table.rows(review, meta_names))
    cut_reviews = set()
    for number in count(1):
        first = list(islice(rows, 1))
        if number > 1 and not first:
            break
        sheet = _new_sheet(workbook, "Opinions" if number == 1 else f"Opinions {number}", header)
        position = 0
        for position, row in enumerate(islice(chain(first, rows), ROWS_PER_SHEET), 1):
            for column, cell in enumerate(row):
                if not write_whole(sheet, position, column, cell):
                    cut_reviews.add(row[0])
        sheet.autofilter(0, 0, position, len(header) - 1)
    try:
        workbook.close()
    except FileCreateError as error:
        raise error.args[0] from error
    if len(workbook.worksheets()) > 1:
        notify(f"The rows fill more than a sheet, so they run over {len(workbook.worksheets())}.")
    if cut_reviews:
        notify(
            f"An XLSX cell holds {table.XLSX_CELL_LIMIT:,} characters, so text was cut in "
            f"{len(cut_reviews):,} of the reviews. The other formats keep it whole."
        )


def _new_sheet(workbook: Any, name: str, header: list[str]) -> Any:
    sheet = workbook.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, workbook.add_format({"bold": True}))
    for column, title in enumerate(header):
        sheet.set_column(column, column, _WIDTHS.get(title, min(max(len(title) + 4, 14), 40)))
        write_whole(sheet, 0, column, title)
    return sheet


def write_whole(sheet: Any, row: int, column: int, cell: Any) -> bool:
    """Writes a cell, with text typed as text so that it never runs. False if it had to be cut."""
    if cell is None or cell == "":
        return True
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
        return True
    if isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < 10**_EXACT_DIGITS):
        sheet.write_number(row, column, cell)
        return True
    text = str(cell)
    kept = text.encode("utf-16-le")[: 2 * table.XLSX_CELL_LIMIT].decode("utf-16-le", "ignore")
    if kept.startswith("<r>") and kept.endswith("</r>"):
        # XlsxWriter would take this for its own rich-text markup, and write it unescaped.
        sheet.write_rich_string(row, column, kept[:1], kept[1:2], kept[2:])
    else:
        sheet.write_string(row, column, kept)
    return kept == text
