"""One row of the table, as we wrote it or as a person corrected it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from aspectlens.files.fields import OPINION_FIELDS, SPAN_FIELDS
from aspectlens.files.record_json import PARSERS, parse_names, parse_status
from aspectlens.files.table import ORIGIN_COLUMNS, XLSX_CELL_LIMIT, utf16_length
from aspectlens.files.values import as_offset, as_text, is_filled
from aspectlens.records import KIND_POLARITIES, Opinion, Review, Span
from aspectlens.text.search import find_phrase, locate, nearest_pair

_LABEL_FIELDS = [field for field in OPINION_FIELDS if field.type is not Span]
_SPAN_COLUMNS = {field.name: field.column for field in SPAN_FIELDS}


def parse_row(cells: dict[str, Any], meta: dict[str, Any]) -> Review:
    """A review with one opinion or none, from the cells of our columns. A fault is a ValueError."""
    text = as_text(cells.get("review_text"))
    labels = {field.name: PARSERS[field.type](cells.get(field.column)) for field in _LABEL_FIELDS}
    opinion = Opinion(**_spans(text, cells), **labels)
    return parse_review(
        cells, meta, [] if _is_cleared(opinion) else [_with_implied_polarity(opinion)]
    )


def parse_review(
    cells: dict[str, Any], meta: dict[str, Any], opinions: Sequence[Opinion] = ()
) -> Review:
    """The review that a row is about."""
    origin = {name: PARSERS[str](cells.get(column)) for column, name in ORIGIN_COLUMNS.items()}
    origin["asked_topics"] = parse_names(cells.get("asked_topics"))
    return Review(
        as_text(cells.get("review_text")),
        list(opinions),
        as_text(cells["review_id"]) if "review_id" in cells else None,
        parse_status(cells.get("status")),
        meta,
        **origin,
    )


def _is_cleared(opinion: Opinion) -> bool:
    """Whether the row has no opinion. Clearing four cells deletes one that the model found."""
    if opinion.target or opinion.evidence or opinion.topic or opinion.polarity:
        return False
    was_found = (opinion.detection_confidence, opinion.polarity_confidence) != (None, None)
    return was_found or not (opinion.kind or opinion.quote)


def _with_implied_polarity(opinion: Opinion) -> Opinion:
    if opinion.kind and not opinion.polarity and len(KIND_POLARITIES[opinion.kind]) == 1:
        return replace(opinion, polarity=KIND_POLARITIES[opinion.kind][0])
    return opinion


def _spans(text: str, cells: dict[str, Any]) -> dict[str, Any]:
    """The opinion's spans. Of words that stand twice, those that go with the others are taken."""
    places = {name: _places(text, cells, column) for name, column in _SPAN_COLUMNS.items()}
    quotes = places["quote"]
    target, evidence = nearest_pair(
        *(_quoted(places[name], quotes) for name in ("target", "evidence"))
    )
    quote = next((one for one in quotes if _holds(one, target) and _holds(one, evidence)), None)
    spans = {"target": target, "evidence": evidence, "quote": quote or quotes[0]}
    retyped = {
        name
        for name, span in spans.items()
        if span and span.start != _offset(cells, _SPAN_COLUMNS[name])
    }
    if not quote and retyped and "quote" not in retyped:
        spans["quote"] = None  # it belongs to the words that were there before
    return spans


def _quoted(places: Sequence[Span | None], quotes: Sequence[Span | None]) -> Sequence[Span | None]:
    return [place for place in places if _holds(quotes[0], place)] or places


def _holds(quote: Span | None, span: Span | None) -> bool:
    return bool(quote and (not span or quote.start <= span.start <= span.end <= quote.end))


def _offset(cells: dict[str, Any], column: str) -> int | None:
    return as_offset(as_text(cells.get(f"{column}_start")).strip())


def _places(text: str, cells: dict[str, Any], column: str) -> Sequence[Span | None]:
    """Where a span may stand. People correct its words and leave its offsets: the words decide."""
    if not is_filled(cells.get(column)):
        return [None]
    words, offset = as_text(cells[column]), _offset(cells, column)
    if offset is None:
        return find_phrase(text, words) or [locate(text, words)]
    end = offset + len(words)
    cut_in_xlsx = end > len(text) and 0 <= XLSX_CELL_LIMIT - utf16_length(text) <= 1
    if text[offset:end] == words or cut_in_xlsx:
        return [Span(words, offset, end)]
    places = find_phrase(text, words) or [locate(text, words)]
    return [min(places, key=lambda span: abs(span.start - offset))]
