"""Records as JSON. In one that we read, every field but `text` is optional."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, get_args

from aspectlens.files.fields import OPINION_FIELDS, Field
from aspectlens.files.values import as_text, is_filled
from aspectlens.records import RECORD_FORMAT, Kind, Opinion, Polarity, Review, Span, Status
from aspectlens.text.search import locate

# Left raw, these would steer a terminal, end a line for some readers, or not encode at all.
_ESCAPED = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_POLARITY_NAMES: dict[str, Polarity] = {
    spelling: name for name in get_args(Polarity) for spelling in (name, name[:3])
}
_KIND_NAMES: dict[str, Kind] = {name: name for name in get_args(Kind)}


def to_line(review: Review) -> bytes:
    line = json.dumps(review.to_dict(), ensure_ascii=False)
    return _ESCAPED.sub(lambda character: f"\\u{ord(character[0]):04x}", line).encode() + b"\n"


def parse_record(record: dict[str, Any]) -> Review:
    """The review that a JSON object holds. A fault in it is a ValueError."""
    version = _field(record, "format", int) or RECORD_FORMAT
    if version > RECORD_FORMAT:
        raise ValueError(f"the record has format {version}, which needs a newer aspectlens")
    if "text" not in record:
        raise ValueError("the record has no field 'text'")
    text = _field(record, "text", str) or ""
    return Review(
        text,
        [_parse_opinion(text, opinion) for opinion in _field(record, "opinions", list) or []],
        None if record.get("id") is None else as_text(record["id"]),
        parse_status(record.get("status")),
        _field(record, "meta", dict) or {},
        asked_topics=parse_names(record.get("asked_topics")),
        **{name: _field(record, name, str) for name in ("model", "source", "language", "id_scope")},
    )


def parse_polarity(label: object) -> Polarity | None:
    name = as_text(label).strip().lower()
    if name and name not in _POLARITY_NAMES:
        raise ValueError(f"{label!r} is not a polarity: use positive, neutral or negative")
    return _POLARITY_NAMES.get(name)


def parse_kind(label: object) -> Kind | None:
    name = as_text(label).strip().lower()
    if name and name.removesuffix("s") not in _KIND_NAMES:
        raise ValueError(f"{label!r} is not a kind: use one of {', '.join(_KIND_NAMES)}")
    return _KIND_NAMES.get(name.removesuffix("s"))


def parse_names(names: object) -> tuple[str, ...]:
    """The names in a list, or in a cell that holds one as JSON. Anything else holds none."""
    if isinstance(names, str) and names:
        with suppress(ValueError, RecursionError):
            names = json.loads(names)
    return tuple(n for n in names if n and isinstance(n, str)) if isinstance(names, list) else ()


def parse_status(label: object) -> Status:
    name = as_text(label).strip().lower() or "ok"
    statuses: tuple[Status, ...] = get_args(Status)
    if name not in statuses:
        raise ValueError(f"{label!r} is not a status: use one of {', '.join(statuses)}")
    return statuses[statuses.index(name)]


def parse_confidence(value: object) -> float | None:
    if not is_filled(value):
        return None
    # A spreadsheet in a language with decimal commas saves 0.93 as 0,93.
    number = as_text(value).strip().replace(",", ".")
    if not re.fullmatch(r"\d*\.?\d+(e-\d+)?", number, re.I) or float(number) > 1:
        raise ValueError(f"{value!r} is not a confidence from 0 to 1")
    return float(number)


# By a field's type, what reads its value as a person or another program may have spelt it.
PARSERS: dict[Any, Callable[[Any], Any]] = {
    str: lambda cell: as_text(cell) or None,
    float: parse_confidence,
    Polarity: parse_polarity,
    Kind: parse_kind,
}


def _parse_opinion(text: str, opinion: object) -> Opinion:
    if not isinstance(opinion, dict):
        raise ValueError('an opinion must be an object, such as {"target": {"text": "food"}}')
    return Opinion(**{field.name: _parse_value(text, opinion, field) for field in OPINION_FIELDS})


def _parse_value(text: str, opinion: dict[str, Any], field: Field) -> Any:
    if field.type is Span:
        return _parse_span(text, _field(opinion, field.name, dict, str))
    if field.type is str:
        return _field(opinion, field.name, str)
    return PARSERS[field.type](opinion.get(field.name))


def _parse_span(text: str, span: dict[str, Any] | str | None) -> Span | None:
    if not span:
        return None
    if isinstance(span, str):
        return locate(text, span)
    words = _field(span, "text", str)
    return locate(text, words, _field(span, "start", int), _field(span, "end", int))


def _field(item: dict[str, Any], name: str, *types: type) -> Any:
    value = item.get(name)
    if value is not None and type(value) not in types:
        kinds = {str: "text", int: "a whole number", list: "a list", dict: "an object"}
        raise ValueError(f"the field {name!r} must be {kinds[types[0]]}, not {repr(value)[:40]}")
    return value
