"""Where a table's header is, in a grid of cells as in a CSV file or a sheet."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

from aspectlens.files.reading.names import is_prompt, matching, names_text
from aspectlens.files.reading.rows import ReadOptions
from aspectlens.files.reading.survey_headers import is_import_row, names_from_two_rows
from aspectlens.files.values import as_text, is_filled, is_given

Cells = Sequence[Any]

_HEAD_ROWS = 40
_MOST_TITLE_ROWS = 12
_NUMBER_OR_DATE = re.compile(r"-?\d[\d.,/: T-]*")
_LONE_HEADER = re.compile(r"\w+[_\d]\w*|[a-z]+|.*\?|(Please )?([Tt]ell us|[Dd]escribe) .*", re.S)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


@dataclass(frozen=True)
class Layout:
    """The table's first row is at the position `top`, and its data start at `start`.

    A column without a name has the name "".
    """

    top: int
    start: int
    names: list[str]
    title_rows: int = 0
    names_the_text: bool = False

    @property
    def has_header(self) -> bool:
        return any(self.names)


def head_of(grid: Iterable[Cells], options: ReadOptions) -> dict[int, Cells]:
    """The first rows that hold anything, by position."""
    rows = islice(enumerate(grid), max(0, (options.header_row or 0) - 1), None)
    return dict(islice((row for row in rows if _filled_count(row[1])), _HEAD_ROWS))


def find_layout(head: dict[int, Cells], options: ReadOptions) -> Layout:
    """The header is the first row that spans the table; what stands above it is a title."""
    if not head:
        return Layout(0, 0, [""])
    if options.header_row is not None:
        return _given_layout(head, options.header_row, options)
    positions = list(head)
    if layout := _survey_layout(head):
        return layout
    widths = sorted(map(filled_width, head.values()))
    usual_width = widths[len(widths) * 3 // 4]
    spanning = [p for p in positions if filled_width(head[p]) > usual_width / 2]
    named = [p for p in positions[:_MOST_TITLE_ROWS] if _names_the_text(head[p], options)]
    outranking = (p for p in reversed(named) if _outranks_rows_above(p, head, options))
    first = next(outranking, _first_of_the_table(spanning, head))
    if first not in named and _only_groups_columns(first, head):
        first += 1
    title_rows = positions.index(first)
    below = [head[position] for position in positions[title_rows + 1 :]]
    if first in named or _is_header(head[first], below):
        names = _texts(head[first])
        return Layout(first, _after(first, head), names, title_rows, first in named)
    return Layout(first, first, [""] * len(head[first]), title_rows)


def _first_of_the_table(spanning: list[int], head: dict[int, Cells]) -> int:
    """A title of several cells is still narrower than the header that follows it."""
    top = max(spanning[:_MOST_TITLE_ROWS], key=lambda position: filled_width(head[position]))
    below = [cells for position, cells in head.items() if position > top]
    is_header = _is_header(head[top], below) and _names_a_column_of_numbers(head[top], below)
    return top if is_header and not _only_groups_columns(spanning[0], head) else spanning[0]


def _given_layout(head: dict[int, Cells], header_row: int, options: ReadOptions) -> Layout:
    top = header_row - 1
    if top not in head:
        return Layout(min(head), min(head), [""] * len(head[min(head)]))
    names = _texts(head[top])
    return Layout(top, _after(top, head), names, 0, _names_the_text(names, options))


def _survey_layout(head: dict[int, Cells]) -> Layout | None:
    rows = [(position, _texts(cells)) for position, cells in head.items()]
    for number, ((top, upper), (position, lower)) in enumerate(pairwise(rows)):
        below = [cells for _, cells in rows[number + 2 :]]
        if names := names_from_two_rows(upper, lower, below):
            return Layout(top, _after(position, head), names, number, names_the_text=True)
        if sum(map(bool, upper)) > 2 or number == _MOST_TITLE_ROWS:
            break
    return None


def _after(header: int, head: dict[int, Cells]) -> int:
    later = next((position for position in head if position > header), header)
    return 1 + (later if is_import_row(_texts(head[later])) else header)


def _texts(cells: Cells) -> list[str]:
    return [as_text(cell).strip() for cell in cells]


def _filled_count(cells: Cells) -> int:
    return sum(map(is_filled, cells))


def filled_width(cells: Cells) -> int:
    return max((number for number, cell in enumerate(cells, 1) if is_filled(cell)), default=0)


def _strings(cells: Cells) -> list[str]:
    return [cell.strip() for cell in cells if isinstance(cell, str)]


def _names_a_wanted_column(cells: Cells, options: ReadOptions) -> bool:
    return any(matching(name, _strings(cells)) for name in options.wanted_columns)


def _names_the_text(cells: Cells, options: ReadOptions) -> bool:
    return _names_a_wanted_column(cells, options) or any(map(names_text, _strings(cells)))


def _outranks_rows_above(position: int, head: dict[int, Cells], options: ReadOptions) -> bool:
    """A cell of data can read "comment" too, so a header must stand out from its title."""
    rows_above = [cells for earlier, cells in head.items() if earlier < position]
    above = list(map(_filled_count, rows_above))
    filled = _filled_count(head[position])
    if not above:
        return filled > 1 or all(_filled_count(cells) == 1 for cells in head.values())
    cells = [as_text(cell) for cell in head[position]]
    sentences = (cell for cell in cells if _is_sentence(cell) and not is_prompt(cell))
    if any(map(_NUMBER_OR_DATE.fullmatch, cells)) or any(sentences):
        return False
    if filled > max(above) or position - 1 not in head:
        return True
    wanted_above = any(_names_a_wanted_column(row, options) for row in rows_above)
    if _names_a_wanted_column(cells, options) and not wanted_above:
        return True
    if filled > 1:
        return all(map(_reads_like_title, rows_above)) and not _reads_like_title(cells)
    titles = [as_text(row[0]) for row in rows_above]
    return len(titles) == 1 or not any(map(_is_sentence_or_name, titles))


def _reads_like_title(cells: Cells) -> bool:
    """A lone cell, a line with a date, or a phrase that was split at its comma."""
    texts = [as_text(cell) for cell in cells if is_filled(cell)]
    return len(texts) == 1 or any(text.startswith(" ") or _YEAR.search(text) for text in texts)


def _is_sentence_or_name(text: str) -> bool:
    return _is_sentence(text) or names_text(text)


def _only_groups_columns(position: int, head: dict[int, Cells]) -> bool:
    """A row of merged cells over the real header leaves gaps that the header fills."""
    cells, next_cells = head[position], head.get(position + 1, [])
    gaps = _filled_count(cells[1:]) < _filled_count(next_cells[1:]) == len(next_cells) - 1
    below = [row for later, row in head.items() if later > position + 1]
    return gaps and bool(below) and _is_header(next_cells, below)


def _is_header(cells: Cells, below: list[Cells]) -> bool:
    texts = [as_text(cell).strip() for cell in cells if is_filled(cell)]
    if texts == [str(number) for number in range(len(texts))] and below:
        return True  # pandas numbers the columns that it has no names for
    if len(texts) == 1 == max(map(filled_width, [cells, *below])):
        return bool(_LONE_HEADER.fullmatch(texts[0]))
    numbers = sum(bool(_NUMBER_OR_DATE.fullmatch(text)) for text in texts)
    if numbers >= max(1, len(texts) / 5):
        return False
    return _names_a_column_of_numbers(cells, below) or not _reads_like_data(texts, below)


def _names_a_column_of_numbers(cells: Cells, below: list[Cells]) -> bool:
    """Words above nothing but numbers or dates, however long a question stands beside them."""
    for number, name in enumerate(_texts(cells)):
        column = [
            as_text(row[number])
            for row in below
            if number < len(row) and row[number] != cells[number]
        ]
        values = list(filter(is_given, column))
        is_worded = is_given(name) and not _NUMBER_OR_DATE.match(name)
        if is_worded and len(values) > 1 and all(map(_NUMBER_OR_DATE.fullmatch, values)):
            return True
    return False


def _reads_like_data(texts: list[str], below: list[Cells]) -> bool:
    repeated = {as_text(cell).strip() for cells in below for cell in cells}.intersection(texts)
    return 0 < len(repeated) < len(texts) or (
        any(map(_is_sentence, texts)) and not any(map(is_prompt, texts))
    )


def _is_sentence(text: str) -> bool:
    words = len(text.split())
    return (words >= 3 and text.rstrip().endswith((".", "!"))) or (words > 12 and "?" not in text)
