"""A report's figures as an XLSX workbook."""

from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from aspectlens.files import table
from aspectlens.files.writing.workbook import open_workbook, write_whole
from aspectlens.insights import notes, rows
from aspectlens.insights.figures import Figures

_WIDE_COLUMNS = {"topic": 30, "group": 30, "note": 140}


def to_workbook(figures: Figures) -> bytes:
    flagged = [*rows.FIGURE_COLUMNS, *rows.FLAG_COLUMNS]
    rated = [*rows.FIGURE_COLUMNS, *(rows.RATING_COLUMNS if figures.ratings else [])]
    content = BytesIO()
    with (
        TemporaryDirectory(prefix="aspectlens-") as folder,
        open_workbook(content, Path(folder)) as workbook,
    ):
        _add_sheet(workbook, "Topics", ["topic", *rated], rows.topic_rows(figures))
        if figures.timeline and figures.timeline.months.names:
            _add_sheet(workbook, "Months", ["topic", "month", *flagged], rows.month_rows(figures))
        if figures.groups:
            _add_sheet(workbook, "Groups", ["topic", "group", *flagged], rows.group_rows(figures))
        _add_sheet(workbook, "Notes", ["note"], ({"note": note} for note in _notes(figures)))
    return content.getvalue()


def _notes(figures: Figures) -> Iterable[str]:
    yield from notes.about_input(figures)
    yield from notes.about_opinions(figures)
    yield "Counts and shares are of reviews. Low and high are the ends of a 95% interval."
    yield "A flag marks a difference from the other months or groups that chance does not explain."
    yield "The rating gap is an association: it does not show that the complaint caused the rating."


def _add_sheet(workbook: Any, name: str, columns: list[str], lines: Iterable[rows.Row]) -> None:
    sheet = workbook.add_worksheet(name)
    sheet.freeze_panes(1, 1)
    sheet.set_row(0, None, workbook.add_format({"bold": True}))
    for position, column in enumerate(columns):
        style = workbook.add_format({"num_format": _number_format(column)})
        sheet.set_column(position, position, _WIDE_COLUMNS.get(column, len(column) + 5), style)
        sheet.write_string(0, position, column)
    number = 0
    for number, line in enumerate(lines, 1):
        for position, column in enumerate(columns):
            write_whole(sheet, number, position, table.as_cell(line[column]))
    sheet.autofilter(0, 0, number, len(columns) - 1)


def _number_format(column: str) -> str:
    if column in rows.RATING_COLUMNS:
        return "0.00"
    return "0.0%" if column.endswith(("_share", "_low", "_high")) else "General"
