"""A report's figures as an XLSX workbook."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import chain, count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from aspectlens.files import table
from aspectlens.files.writing.workbook import ROWS_PER_SHEET, open_workbook, write_whole
from aspectlens.insights import notes, review_rows, rows
from aspectlens.insights.figures import Figures
from aspectlens.insights.key_points.rows import point_rows

_QUOTE_COLUMNS = ["quote_1", "quote_2", "quote_3"]
_WIDTHS = {"topic": 24, "group": 24, "note": 140, "text": 80, "target": 20, "kind": 10, "month": 10}
_WIDTHS |= dict.fromkeys(["key_point", "quote", *_QUOTE_COLUMNS], 50)
_WIDTHS |= dict.fromkeys(["problems", "requests", "praise", "left_out", "higher_in"], 30)


def to_workbook(figures: Figures) -> bytes:
    content = BytesIO()
    with (
        TemporaryDirectory(prefix="aspectlens-") as folder,
        open_workbook(content, Path(folder)) as workbook,
    ):
        for name, columns, lines in _sheets(figures):
            _add_sheets(workbook, name, columns, iter(lines))
        # People start at the key points. Programs that read the first sheet still get the topics.
        workbook.get_worksheet_by_name("Key points").activate()
    return content.getvalue()


def _sheets(figures: Figures) -> Iterator[tuple[str, list[str], Iterable[rows.Row]]]:
    flagged = [*rows.FIGURE_COLUMNS, *rows.FLAG_COLUMNS]
    rated = [*rows.FIGURE_COLUMNS, *(rows.RATING_COLUMNS if figures.ratings else [])]
    yield "Topics", ["topic", *rated], rows.topic_rows(figures)
    if figures.timeline and figures.timeline.months.names:
        yield "Months", ["topic", "month", *flagged], rows.month_rows(figures)
    if figures.groups:
        yield "Groups", ["topic", "group", *flagged], rows.group_rows(figures)
    yield "Notes", ["note"], ({"note": note} for note in _notes(figures))
    yield "Key points", _point_columns(figures), map(_point_line, point_rows(figures))
    yield "Reviews", review_rows.review_columns(figures), review_rows.review_rows(figures)
    yield "Opinions", review_rows.opinion_columns(figures), review_rows.opinion_rows(figures)


def _point_columns(figures: Figures) -> list[str]:
    return [
        *("key_point", "kind", "topic", "reviews", "share", "low", "high"),
        *(("trend", "trend_from", "trend_to") if figures.timeline else ()),
        *(("higher_in",) if figures.groups else ()),
        *(("rating_gap", "rating_low", "rating_high") if figures.ratings else ()),
        *(("unlisted",) if figures.key_points.points_file else ()),
        *_QUOTE_COLUMNS,
    ]


def _point_line(point: rows.Row) -> rows.Row:
    months = point["trend_months"] or [None]
    return {
        **point,
        "key_point": point["title"],
        "trend_from": months[0],
        "trend_to": months[-1],
        "higher_in": " | ".join(point["higher_in"]),
        **dict(zip(_QUOTE_COLUMNS, point["quotes"], strict=False)),
    }


def _notes(figures: Figures) -> Iterable[str]:
    yield from notes.about_input(figures)
    yield from notes.about_opinions(figures)
    yield from notes.about_confounders(figures)
    yield "Counts and shares are of reviews. Low and high are the ends of a 95% interval."
    yield "A flag marks a difference from the other months or groups that chance does not explain."
    yield "The rating gap is an association: it does not show that the complaint caused the rating."
    yield "In a pivot of Opinions, the sum of counts_for_point is a key point's number of reviews."


def _add_sheets(workbook: Any, name: str, columns: list[str], lines: Iterator[rows.Row]) -> None:
    """One sheet, or as many as the lines fill."""
    for number in count(1):
        first = list(islice(lines, 1))
        if number > 1 and not first:
            return
        sheet = workbook.add_worksheet(name if number == 1 else f"{name} {number}")
        _fill(workbook, sheet, columns, islice(chain(first, lines), ROWS_PER_SHEET))


def _fill(workbook: Any, sheet: Any, columns: list[str], lines: Iterable[rows.Row]) -> None:
    sheet.freeze_panes(1, 1)
    sheet.set_row(0, None, workbook.add_format({"bold": True}))
    for position, column in enumerate(columns):
        style = workbook.add_format({"num_format": _number_format(column)})
        sheet.set_column(position, position, _WIDTHS.get(column, len(column) + 5), style)
        sheet.write_string(0, position, column)
    number = 0
    for number, line in enumerate(lines, 1):
        for position, column in enumerate(columns):
            write_whole(sheet, number, position, table.as_cell(line.get(column)))
    sheet.autofilter(0, 0, number, len(columns) - 1)


def _number_format(column: str) -> str:
    if column in rows.RATING_COLUMNS:
        return "0.00"
    return "0.0%" if column.endswith(("share", "low", "high")) else "General"
