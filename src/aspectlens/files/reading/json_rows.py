"""JSON and JSON Lines."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from aspectlens.files.reading.names import names_text
from aspectlens.files.reading.rows import PLAIN_TEXT_COLUMN, Row, Rows
from aspectlens.files.reading.source import Source
from aspectlens.files.values import is_filled, plain

_LINES_SUFFIXES = (".jsonl", ".ndjson")
_LONGEST_FIRST_LINE = 20_000_000


def is_json(source: Source) -> bool:
    if source.suffix in (".json", *_LINES_SUFFIXES):
        return True
    with source.text() as file:
        opening = "".join(file.read(4096).split())
    return opening.startswith(('{"', '[{"', '["')) and source.suffix not in (".csv", ".tsv")


def read_json(source: Source) -> Rows:
    if _is_json_lines(source):
        return lambda: _rows(source, _lines(source))
    document = load_document(source)
    items = _items(document)
    return lambda: _rows(source, ((f"item {n}", item) for n, item in enumerate(items, 1)))


def load_document(source: Source) -> Any:
    source.whole()  # refuses a file past the limit
    with source.text() as file:
        return _parsed(file.read(), source, first_line=1)


def _is_json_lines(source: Source) -> bool:
    """By content, as both kinds are saved under both names."""
    with source.text() as file:
        lines = iter(lambda: file.readline(_LONGEST_FIRST_LINE), "")
        first_two = list(islice(filter(str.strip, lines), 2))
    if len(first_two) == 2:
        with suppress(ValueError, RecursionError):
            json.loads(first_two[0], strict=False)
            return True
    whole = bool(first_two) and (first_two[0].lstrip()[0] == "[" or first_two[0].strip() == "{")
    return not first_two or (source.suffix in _LINES_SUFFIXES and not whole)


def _lines(source: Source) -> Iterator[tuple[str, Any]]:
    with source.text(newline=None) as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                yield f"line {number}", _parsed(line.rstrip(), source, number)


def _parsed(text: str, source: Source, first_line: int) -> Any:
    try:
        return plain(json.loads(text, strict=False))
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        cause = getattr(error, "msg", "it is nested too deeply, or a number is too long")
        raise source.error(
            f"the JSON is cut off or malformed ({cause.removesuffix(' at')}). "
            "Repair it, or export it again.",
            f"line {line}",
        ) from error


def _items(document: Any) -> list[Any]:
    """The rows of a list, or of a table as pandas saves it. Any other document is one row."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    match document:
        case {"columns": [*names], "data": [*rows]} if all(isinstance(row, list) for row in rows):
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    columns = [value for value in values if isinstance(value, list) and not _holds_objects(value)]
    if len(columns) == len(values) > 1 and len(set(map(len, columns))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]
    if values and all(isinstance(v, dict) and v.keys() == values[0].keys() for v in values):
        is_flat = any(not isinstance(next(iter(v.values()), {}), dict) for v in values)
        if is_flat and (any(map(names_text, document)) or all(map(str.isdigit, values[0]))):
            return [{name: document[name][key] for name in document} for key in values[0]]
    return [document]


def _holds_objects(items: list[Any]) -> bool:
    return bool(items) and isinstance(items[0], dict)


def _rows(source: Source, items: Iterator[tuple[str, Any]]) -> Iterator[Row]:
    for place, item in items:
        if not isinstance(item, list):
            cells = item if isinstance(item, dict) else {PLAIN_TEXT_COLUMN: item}
            if len(cells) <= 1 or any(map(is_filled, cells.values())):
                yield Row(place, cells)
        elif all(isinstance(part, dict) for part in item):  # a page of reviews
            yield from _rows(source, ((f"{place}.{n}", part) for n, part in enumerate(item, 1)))
        else:
            raise source.error('a review must be a string or an object like {"text": ...}.', place)
