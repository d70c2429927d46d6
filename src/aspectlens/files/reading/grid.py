"""From a grid of cells, as in a CSV file or a sheet, to rows under their column names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from aspectlens.files.reading.names import matching, names_text
from aspectlens.files.reading.rows import ReadOptions, Row
from aspectlens.files.reading.source import Source
from aspectlens.files.values import as_text, is_filled

Cells = Sequence[Any]

_HEAD_ROWS = 40
_MOST_TITLE_ROWS = 12
_NUMBER_OR_DATE = re.compile(r"-?\d[\d.,/: T-]*")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


@dataclass(frozen=True)
class Layout:
    """Data starts at the position `start`. A column without a name has the name ""."""

    start: int
    names: list[str]
    title_rows: int = 0
    names_the_text: bool = False

    @property
    def has_header(self) -> bool:
        return any(self.names)


def head_of(grid: Iterable[Cells]) -> dict[int, Cells]:
    """The first rows that hold anything, by position."""
    filled = ((position, cells) for position, cells in enumerate(grid) if _filled_count(cells))
    return dict(islice(filled, _HEAD_ROWS))


def find_layout(head: dict[int, Cells], options: ReadOptions) -> Layout:
    """The header is the first row that spans the table; what stands above it is a title."""
    if not head:
        return Layout(0, [""])
    positions = list(head)
    widths = sorted(map(_width, head.values()))
    usual_width = widths[len(widths) * 3 // 4]
    spanning = [position for position in positions if _width(head[position]) > usual_width / 2]
    named = [p for p in positions[:_MOST_TITLE_ROWS] if _names_the_text(head[p], options)]
    outranking = (p for p in reversed(named) if _outranks_rows_above(p, head, options))
    first = next(outranking, spanning[0])
    if first not in named and _only_groups_columns(first, head):
        first += 1
    title_rows = positions.index(first)
    below = [head[position] for position in positions[title_rows + 1 :]]
    if first in named or _is_header(head[first], below):
        names = [as_text(cell).strip() for cell in head[first]]
        return Layout(first + 1, names, title_rows, first in named)
    return Layout(first, [""] * len(head[first]), title_rows)


def describe(layout: Layout, options: ReadOptions) -> None:
    if layout.title_rows:
        rows = "1 row" if layout.title_rows == 1 else f"{layout.title_rows} rows"
        options.notify(f"Skipped a title of {rows} above the table.")
    if not layout.has_header:
        options.notify("Found no header, so the first row counts as a review.")


def named_rows(grid: Iterable[tuple[str, Cells]], layout: Layout, source: Source) -> Iterator[Row]:
    """`grid` gives each row with its place. Nameless columns count only where they are filled."""
    names = _unique(layout.names)
    single = len(names) == 1 or sum(map(bool, layout.names)) == 1 == _width(layout.names)
    kept = [bool(name) for name in layout.names]
    kept[0] |= single
    for place, cells in islice(grid, layout.start, None):
        if len(cells) > len(names) and _width(cells) > len(names):
            raise source.error(
                f"it has {_width(cells)} cells, but the table has {len(names)} columns. "
                "Put text that contains the separator in double quotes.",
                place,
            )
        if single or any(map(is_filled, cells)):
            padded = [*cells, *[""] * (len(names) - len(cells))]
            columns = zip(names, kept, padded, strict=False)
            yield Row(
                place, {name: cell for name, keep, cell in columns if keep or is_filled(cell)}
            )


def _unique(names: list[str]) -> list[str]:
    taken = set(names)
    unique: dict[str, None] = {}
    for number, given in enumerate(names, 1):
        name = given
        if not given or given in unique:
            name = f"{given or 'column'}_{number}"
            while name in taken or name in unique:
                name += "_"
        unique[name] = None
    return list(unique)


def _filled_count(cells: Cells) -> int:
    return sum(map(is_filled, cells))


def _width(cells: Cells) -> int:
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
    if any(map(_NUMBER_OR_DATE.fullmatch, cells)) or any(map(_is_sentence, cells)):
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
    if len(texts) == 1 == max(map(_width, [cells, *below])):
        return texts[0].endswith("?") or bool(re.fullmatch(r"\w+[_\d]\w*|[a-z]+", texts[0]))
    numbers = sum(bool(_NUMBER_OR_DATE.fullmatch(text)) for text in texts)
    return numbers < max(1, len(texts) / 5) and not _reads_like_data(texts, below)


def _reads_like_data(texts: list[str], below: list[Cells]) -> bool:
    repeated = {as_text(cell).strip() for cells in below for cell in cells}.intersection(texts)
    mostly_questions = sum("?" in text for text in texts) > 0
    return 0 < len(repeated) < len(texts) or (
        any(map(_is_sentence, texts)) and not mostly_questions
    )


def _is_sentence(text: str) -> bool:
    words = len(text.split())
    return (words >= 3 and text.rstrip().endswith((".", "!"))) or (words > 12 and "?" not in text)
