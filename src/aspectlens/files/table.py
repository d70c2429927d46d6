"""The table: a row for each opinion, and one row for a review with none."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from aspectlens.files.checked import mark_of
from aspectlens.files.fields import OPINION_FIELDS, SPAN_FIELDS
from aspectlens.files.record_json import PARSERS, parse_status
from aspectlens.files.values import as_offset, as_text, is_filled
from aspectlens.records import Opinion, Review, Span
from aspectlens.text.search import find_phrase, locate, nearest_pair

COLUMNS: dict[str, type] = {
    "review_id": str,
    "review_text": str,
    "status": str,
    **{field.column: field.plain_type for field in OPINION_FIELDS},
    **{f"{field.column}_{edge}": int for field in SPAN_FIELDS for edge in ("start", "end")},
    "checked": str,
    "model": str,
}
# What a person may type of an opinion.
OPINION_COLUMNS = tuple(field.column for field in OPINION_FIELDS if field.type is not float)
XLSX_CELL_LIMIT = 32_767  # in UTF-16 units, as Excel counts

_PREFIX = "input_"
# A name that has the prefix already gets another, so that taking one off is always right.
_CLASHING = re.compile(f"({_PREFIX})*({'|'.join(COLUMNS)})")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_FORMULA = re.compile(r"['\s]*[=+@-]|'*[\t\r]")
_NUMBER = re.compile(r"-[0-9]+([.,][0-9]+)?")


def header(meta_names: Iterable[str]) -> list[str]:
    names = (_PREFIX + name if _CLASHING.fullmatch(name) else name for name in meta_names)
    return [*COLUMNS, *map(as_cell, names)]


def rows(review: Review, meta_names: Iterable[str] = ()) -> Iterator[list[Any]]:
    about_review = [as_cell(review.id), as_cell(review.text), review.status]
    meta = [as_cell(review.meta.get(name)) for name in meta_names]
    for opinion in review.opinions or [Opinion()]:
        values = (getattr(opinion, field.name) for field in OPINION_FIELDS)
        spans = (getattr(opinion, field.name) for field in SPAN_FIELDS)
        yield [
            *about_review,
            *(as_cell(value.text if isinstance(value, Span) else value) for value in values),
            *(edge for span in spans for edge in ((span.start, span.end) if span else (None,) * 2)),
            as_cell(mark_of(review)),
            review.model,
            *meta,
        ]


def as_cell(value: Any) -> Any:
    """A value that any table can hold. Half a character gets a stand-in, so offsets hold."""
    if isinstance(value, str | list | dict):
        return _LONE_SURROGATE.sub("\ufffd", as_text(value))
    return value


def guard_formula(cell: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run on opening a CSV file."""
    dangerous = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return "'" + cell if dangerous else cell


def unguard_formula(cell: Any) -> Any:
    guarded = isinstance(cell, str) and cell.startswith("'") and guard_formula(cell[1:]) == cell
    return cell[1:] if guarded else cell


def parse_row(cells: dict[str, Any]) -> Review:
    """A row as a review with one opinion or none. A fault in it is a ValueError."""
    text = as_text(cells["review_text"])
    spans = nearest_pair(_places(text, cells, "target"), _places(text, cells, "evidence"))
    labels = (field for field in OPINION_FIELDS if field.type is not Span)
    opinion = Opinion(*spans, **{f.name: PARSERS[f.type](cells.get(f.column)) for f in labels})
    meta = {
        name.removeprefix(_PREFIX) if _CLASHING.fullmatch(name) else name: value
        for name, value in cells.items()
        if name not in COLUMNS
    }
    return Review(
        text,
        [] if opinion == Opinion() else [opinion],
        as_text(cells["review_id"]) if "review_id" in cells else None,
        parse_status(cells.get("status")),
        meta,
        as_text(cells.get("model")) or None,
    )


def _places(text: str, cells: dict[str, Any], name: str) -> Sequence[Span | None]:
    """Where a span may stand. People correct its words and leave its offsets: the words decide."""
    if not is_filled(cells.get(name)):
        return [None]
    words = as_text(cells[name])
    offset = as_offset(as_text(cells.get(f"{name}_start")).strip())
    if offset is None:
        return find_phrase(text, words) or [locate(text, words)]
    end = offset + len(words)
    cut_in_xlsx = end > len(text) and 0 <= XLSX_CELL_LIMIT - utf16_length(text) <= 1
    if text[offset:end] == words or cut_in_xlsx:
        return [Span(words, offset, end)]
    places = find_phrase(text, words) or [locate(text, words)]
    return [min(places, key=lambda span: abs(span.start - offset))]


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
