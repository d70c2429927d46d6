"""The table: a row for each opinion, and one row for a review with none."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from aspectlens.files.checked import mark_of
from aspectlens.files.record_json import parse_confidence, parse_polarity, parse_status
from aspectlens.files.values import as_offset, as_text, is_filled
from aspectlens.records import Opinion, Review, Span
from aspectlens.text.search import find_phrase, locate, nearest_pair

COLUMNS: dict[str, type] = {
    "review_id": str,
    "review_text": str,
    "status": str,
    "target": str,
    "evidence": str,
    "topic": str,
    "polarity": str,
    "detection_confidence": float,
    "polarity_confidence": float,
    "target_start": int,
    "target_end": int,
    "evidence_start": int,
    "evidence_end": int,
    "checked": str,
    "model": str,
}
OPINION_COLUMNS = ("target", "evidence", "topic", "polarity")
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
        spans = (opinion.target, opinion.evidence)
        yield [
            *about_review,
            *(span and as_cell(span.text) for span in spans),
            as_cell(opinion.topic),
            opinion.polarity,
            opinion.detection_confidence,
            opinion.polarity_confidence,
            *(edge for span in spans for edge in ((span.start, span.end) if span else (None,) * 2)),
            as_cell(mark_of(review)),
            review.model,
            *meta,
        ]


def as_cell(value: Any) -> Any:
    """No table can hold half a character. Its stand-in has the same length, so offsets hold."""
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
    opinion = Opinion(
        *nearest_pair(_places(text, cells, "target"), _places(text, cells, "evidence")),
        as_text(cells.get("topic")) or None,
        parse_polarity(cells.get("polarity")),
        parse_confidence(cells.get("detection_confidence")),
        parse_confidence(cells.get("polarity_confidence")),
    )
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
    """People correct a span's words and leave its offsets, so the words decide."""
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
