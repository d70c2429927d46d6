"""From a grid of cells, as in a CSV file or a sheet, to rows under their column names."""

from collections.abc import Iterable, Iterator
from itertools import islice

from aspectlens.files.reading.layout import Cells, Layout, filled_width
from aspectlens.files.reading.rows import ReadOptions, Row
from aspectlens.files.reading.source import Source
from aspectlens.files.values import is_filled


def describe(layout: Layout, source: Source, options: ReadOptions) -> None:
    if options.header_row and not layout.has_header:
        raise source.error(f"row {options.header_row} is empty. Give another --header-row.")
    if layout.title_rows:
        rows = "1 row" if layout.title_rows == 1 else f"{layout.title_rows} rows"
        options.notify(f"Skipped a title of {rows} above the table.")
    if not layout.has_header and options.header_row is None:
        options.notify("Found no header, so the first row counts as a review.")


def named_rows(grid: Iterable[tuple[str, Cells]], layout: Layout, source: Source) -> Iterator[Row]:
    """`grid` gives each row with its place. Nameless columns count only where they are filled."""
    names = _unique(layout.names)
    single = len(names) == 1 or sum(map(bool, layout.names)) == 1 == filled_width(layout.names)
    kept = [bool(name) for name in layout.names]
    kept[0] |= single
    rows = iter(grid)
    heading = _Heading(
        cells for _, cells in islice(rows, 0 if layout.title_rows else layout.top, layout.start)
    )
    for place, cells in rows:
        if heading.has(cells):
            continue
        if heading.has_in_another_order(cells):
            raise source.error(
                "the header comes again here, with its columns in another order. "
                "Give the joined files one by one.",
                place,
            )
        if len(cells) > len(names) and filled_width(cells) > len(names):
            raise source.error(
                f"it has {filled_width(cells)} cells, but the table has {len(names)} columns. "
                "Put text that contains the separator in double quotes, or give --delimiter.",
                place,
            )
        if single or any(map(is_filled, cells)):
            padded = [*cells, *[""] * (len(names) - len(cells))]
            columns = zip(names, kept, padded, strict=False)
            yield Row(
                place, {name: cell for name, keep, cell in columns if keep or is_filled(cell)}
            )


class _Heading:
    """The rows above the data. They come again where files were joined end to end."""

    def __init__(self, rows: Iterable[Cells]) -> None:
        self._rows = set(filter(None, map(_plain_row, rows)))
        self._cells = {cell for row in self._rows for cell in row}

    def has(self, cells: Cells) -> bool:
        return self._may_have(cells) and _plain_row(cells) in self._rows

    def has_in_another_order(self, cells: Cells) -> bool:
        return self._may_have(cells) and sorted(_plain_row(cells)) in map(sorted, self._rows)

    def _may_have(self, cells: Cells) -> bool:
        return bool(cells) and _plain_cell(cells[0]) in self._cells


def _plain_row(cells: Cells) -> tuple[str, ...]:
    return tuple(map(_plain_cell, cells[: filled_width(cells)]))


def _plain_cell(cell: object) -> str:
    """A later file's byte-order mark keeps its first cell's quotes from being read."""
    return "" if cell is None else str(cell).strip('\ufeff" ')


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
