"""The table as an XLSX workbook that a person can read and correct."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from itertools import chain, count, islice
from pathlib import Path
from traceback import clear_frames
from typing import IO, Any, get_args

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_range_abs

from aspectlens.errors import AspectlensError, Notify
from aspectlens.files import table
from aspectlens.files.record_json import parse_names
from aspectlens.files.values import as_text
from aspectlens.files.writing import WORKBOOK_DATE, TableContent
from aspectlens.files.writing.sheet_types import ColumnType
from aspectlens.records import POLARITIES, Kind

ROWS_PER_SHEET = 1_048_575  # below the header
_MOST_COLUMNS = 16_384
_EXACT_DIGITS = 15
_LONGEST_LIST = 255  # characters, where the list stands in its rule and not in cells
_WRAPPED = {
    "review_text": 70,
    "target": 20,
    "evidence": 24,
    "topic": 20,
    "opinion_quote": 40,
    "opinion_question": 24,
}
_POSITIONS = {name: position for position, name in enumerate(table.COLUMNS)}
_TOPIC_SHEET = "Topic list"


def write_workbook(content: TableContent, path: Path, notify: Notify) -> None:
    header = content.header
    if len(header) > _MOST_COLUMNS:
        raise AspectlensError(f"A sheet cannot hold {len(header):,} columns. Write .csv instead.")
    survey = _Survey(content)
    rows = map(survey.typed, content.rows())
    cut_reviews, sheets = set(), []
    with open_workbook(str(path), path.parent) as workbook:
        day, moment = (
            workbook.add_format({"num_format": pattern, "valign": "top"})
            for pattern in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss")
        )
        for number in count(1):
            first = list(islice(rows, 1))
            if number > 1 and not first:
                break
            sheet = _new_sheet(workbook, "Opinions" + f" {number}" * (number > 1), header)
            sheets.append(sheet)
            position = 0
            for position, row in enumerate(islice(chain(first, rows), ROWS_PER_SHEET), 1):
                for column, cell in enumerate(row):
                    if isinstance(cell, datetime):
                        style = day if cell.time() == time() else moment
                        sheet.write_datetime(position, column, cell, style)
                    elif not write_whole(sheet, position, column, cell):
                        cut_reviews.add(row[0])
            sheet.autofilter(0, 0, position, len(header) - 1)
        _add_lists(workbook, sheets, list(survey.topics))
    if len(sheets) > 1:
        notify(f"The rows fill more than a sheet, so they run over {len(sheets)}.")
    if cut_reviews:
        notify(
            f"An XLSX cell holds {table.XLSX_CELL_LIMIT:,} characters, so text was cut in "
            f"{len(cut_reviews):,} of the reviews. The other formats keep it whole."
        )


@contextmanager
def open_workbook(file: str | IO[bytes], scratch: Path) -> Iterator[Any]:
    """A workbook that keeps its rows in `scratch` until it is closed. A full disk is an OSError."""
    workbook = Workbook(file, {"constant_memory": True, "tmpdir": str(scratch), "use_zip64": True})
    workbook.set_properties({"created": WORKBOOK_DATE})
    yield workbook
    try:
        workbook.close()
    except FileCreateError as error:
        # Its frames hold an open archive, which complains if it outlives the file.
        clear_frames(error.args[0].__traceback__)
        raise error.args[0] from error


class _Survey:
    """What a first pass learns: the topics to offer, and each file's numbers and dates."""

    def __init__(self, content: TableContent) -> None:
        self._types: defaultdict[object, list[ColumnType]] = defaultdict(
            lambda: list(map(ColumnType, content.meta_names))
        )
        self.topics: dict[str, None] = {}
        for row in content.rows():
            asked = parse_names(row[_POSITIONS["asked_topics"]])
            self.topics |= dict.fromkeys(filter(None, [*asked, as_text(row[_POSITIONS["topic"]])]))
            for column, cell in self._input_cells(row):
                column.see(cell)

    def typed(self, row: list[Any]) -> list[Any]:
        return [*row[: len(_POSITIONS)], *(c.typed(cell) for c, cell in self._input_cells(row))]

    def _input_cells(self, row: list[Any]) -> Iterable[tuple[ColumnType, Any]]:
        return zip(self._types[row[_POSITIONS["source_file"]]], row[len(_POSITIONS) :], strict=True)


def _new_sheet(workbook: Any, name: str, header: list[str]) -> Any:
    sheet = workbook.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, workbook.add_format({"bold": True}))
    plain = workbook.add_format({"valign": "top"})
    wrapped = workbook.add_format({"valign": "top", "text_wrap": True})
    for column, title in enumerate(header):
        width = _WRAPPED.get(title, min(max(len(title) + 4, 12), 40))
        folding = {
            "level": int(title in table.OFFSET_COLUMNS),
            "hidden": title in (*table.OFFSET_COLUMNS, *table.RUN_COLUMNS),
            "collapsed": header[column - 1] == table.OFFSET_COLUMNS[-1],
        }
        if column >= len(_POSITIONS):
            width = max(width, 19)  # a date and its time, which would else show as ####
        sheet.set_column(column, column, width, wrapped if title in _WRAPPED else plain, folding)
        write_whole(sheet, 0, column, title)
    return sheet


def _add_lists(workbook: Any, sheets: list[Any], topics: list[str]) -> None:
    """Lists to pick from. Another value gets a warning, and may be kept: it may be a new topic."""
    lists: dict[str, Any] = {"polarity": list(POLARITIES), "opinion_kind": list(get_args(Kind))}
    if topics:
        lists["topic"] = _topic_list(workbook, topics[:ROWS_PER_SHEET])
    for sheet in sheets:
        for name, choices in lists.items():
            rule = {"validate": "list", "source": choices, "error_type": "warning"}
            sheet.data_validation(1, _POSITIONS[name], ROWS_PER_SHEET, _POSITIONS[name], rule)


def _topic_list(workbook: Any, topics: list[str]) -> list[str] | str:
    together = "".join(topics)
    is_plain = together.isprintable() and not any(mark in together for mark in ',"=+@-')
    if is_plain and table.utf16_length(together) + len(topics) <= _LONGEST_LIST:
        return topics
    sheet = workbook.add_worksheet(_TOPIC_SHEET)
    sheet.hide()
    for row, topic in enumerate(topics):
        write_whole(sheet, row, 0, table.guard_formula(table.as_cell(topic)))
    return f"='{_TOPIC_SHEET}'!{xl_range_abs(0, 0, len(topics) - 1, 0)}"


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
