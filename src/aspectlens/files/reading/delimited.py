"""CSV, TSV and plain text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from aspectlens.files.reading import grid
from aspectlens.files.reading.layout import Layout, find_layout, head_of
from aspectlens.files.reading.rows import PLAIN_TEXT_COLUMN, ReadOptions, Row, Rows
from aspectlens.files.reading.source import Source
from aspectlens.files.values import is_filled

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\ud800"  # decoded text cannot contain it
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?\s*', re.I)
_SAMPLE_CHARACTERS = 1 << 20
_CELL_LIMIT = 50_000_000


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quoted: bool = True
    spaced: bool = False  # typed by hand, with a space after each separator

    def reader(self, lines: Iterable[str], strict: bool) -> Iterator[list[str]]:
        csv.field_size_limit(_CELL_LIMIT)
        return csv.reader(
            lines,
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.spaced,
            strict=strict,
        )


class _Lines:
    """A file's lines. It remembers the last one, to tell where a fault is."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = lines
        self.count = 0
        self.last = ""

    def __iter__(self) -> Iterator[str]:
        for count, line in enumerate(self._lines, 1):
            self.count, self.last = count, line
            if count > 1 or not _SEPARATOR_LINE.fullmatch(line):
                yield line


def read_delimited(source: Source, options: ReadOptions) -> Rows:
    with source.text() as file:
        sample = list(io.StringIO(file.read(_SAMPLE_CHARACTERS), newline=""))
    if not any(map(is_filled, sample)):
        raise source.error("it is blank, and holds no reviews. Give a file with at least one.")
    declared = _SEPARATOR_LINE.fullmatch(sample[0])
    named_as_table = source.suffix in _TABLE_SUFFIXES or bool(options.header_row)
    trials = [
        _Trial(separator, list(_Lines(sample)), options)
        for separator in options.delimiter or (declared[1] if declared else _SEPARATORS)
    ]
    best = max(trials, key=_Trial.merit)
    if not (options.delimiter or best.is_certain() or (named_as_table and best.is_likely())):
        best = _Trial(_NO_SEPARATOR, list(_Lines(sample)), options)
        if not (named_as_table or (best.layout.names_the_text and source.suffix != ".txt")):
            return lambda: _plain_rows(source)
    dialect, layout = best.dialect, best.layout
    if _has_bare_quotes(source, dialect, layout):
        dialect = replace(dialect, quoted=False)
        layout = find_layout(head_of(dialect.reader(_Lines(sample), False), options), options)
    grid.describe(layout, source, options)
    return lambda: grid.named_rows(_cells(source, dialect, layout), layout, source)


class _Trial:
    """The start of a file, read with one separator."""

    def __init__(self, separator: str, sample: list[str], options: ReadOptions) -> None:
        self.dialect = _Dialect(separator)
        head = head_of(self.dialect.reader(sample, strict=False), options)
        self.layout = find_layout(head, options)
        later_cells = head.get(self.layout.top, [])[1:]
        if later_cells and all(cell.startswith(" ") for cell in later_cells):
            self.dialect = _Dialect(separator, spaced=True)
            head = head_of(self.dialect.reader(sample, strict=False), options)
            self.layout = find_layout(head, options)
        self.width = len(self.layout.names)
        self.rows = [cells for position, cells in head.items() if position >= self.layout.start]
        fitting = sum(len(cells) == self.width for cells in self.rows)
        self.regularity = fitting / len(self.rows) if self.rows else 1

    def is_certain(self) -> bool:
        """Even in a file whose name does not say that it is a table."""
        if self.width < 2 or not self.layout.has_header or not self.rows:
            return False
        regular = self.regularity == 1 and len(self.rows) > 1 and not self.dialect.spaced
        return regular or (self.layout.names_the_text and not self._is_prose())

    def is_likely(self) -> bool:
        """A comma with a space after it is more often punctuation."""
        if self.width < 2:
            return False
        if self.dialect.spaced:
            numbers = any(cell.isdigit() for cells in self.rows for cell in cells)
            regular = self.regularity == 1 and len(self.rows) > 1 and self.layout.has_header
            return regular and (numbers or self.width > 2)
        return self.regularity > 0.5 or (self.layout.has_header and not self.layout.title_rows)

    def merit(self) -> tuple[bool, bool, bool, float, int]:
        named = self.layout.names_the_text and self.width > 1
        return named, self.is_certain(), self.is_likely(), self.regularity, self.width

    def _is_prose(self) -> bool:
        return self.dialect.spaced and self.regularity <= 0.5


def _has_bare_quotes(source: Source, dialect: _Dialect, layout: Layout) -> bool:
    """TSV files and lists are often written with no quoting, so that a quote is only a quote."""
    if dialect.separator not in ("\t", _NO_SEPARATOR):
        return False
    with source.text() as file:
        try:
            for _ in dialect.reader(_Lines(file), strict=True):
                pass
        except csv.Error as error:
            if dialect.separator == _NO_SEPARATOR:
                return "expected after" in str(error)
        else:
            return False
    with source.text() as file:
        lines = filter(is_filled, islice(_Lines(file), layout.start, None))
        return all(line.count("\t") == len(layout.names) - 1 for line in lines)


def _cells(source: Source, dialect: _Dialect, layout: Layout) -> Iterator[tuple[str, list[str]]]:
    with source.text() as file:
        lines, place = _Lines(file), "line 1"
        try:
            for cells in dialect.reader(lines, strict=True):
                unfinished = not lines.last.endswith(("\n", "\r")) and any(map(is_filled, cells))
                if unfinished and any(layout.names[len(cells) :]):
                    raise source.error(
                        "the file ends in the middle of this row, so it seems cut off. "
                        "Export it again, or complete or delete the row.",
                        place,
                    )
                yield place, cells
                place = f"line {lines.count + 1}"
        except csv.Error as error:
            raise source.error(_explained(error), place) from error


def _explained(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"a cell has over {_CELL_LIMIT:,} characters. Look for a quote that is not closed."
    if "end of data" in str(error):
        return (
            "a quote opens here and never closes, so the file seems cut off. "
            "Export it again, or close the quote."
        )
    return 'a quoted cell goes on after its closing quote. Inside quotes, write a quote as "".'


def _plain_rows(source: Source) -> Iterator[Row]:
    with source.text(newline=None) as file:
        for number, line in enumerate(file, 1):
            yield Row(f"line {number}", {PLAIN_TEXT_COLUMN: line.removesuffix("\n")})
