"""The table: a row for each opinion, and one row for a review with none."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from aspectlens.files.checked import mark_of
from aspectlens.files.fields import OPINION_FIELDS, SPAN_FIELDS
from aspectlens.files.values import as_text
from aspectlens.records import Opinion, Review, Span

# The columns that say where a review came from, and the field that each one holds.
ORIGIN_COLUMNS = {
    "source_file": "source",
    "detected_language": "language",
    "asked_topics": "asked_topics",
    "id_scope": "id_scope",
    "model": "model",
}
# What only a later update or report needs. A sheet hides these, and a frame has none.
RUN_COLUMNS = ("asked_topics", "id_scope")
OFFSET_COLUMNS = tuple(f"{f.column}_{edge}" for f in SPAN_FIELDS for edge in ("start", "end"))
COLUMNS: dict[str, type] = {
    **dict.fromkeys(["review_id", "review_text", "status"], str),
    **{field.column: field.plain_type for field in OPINION_FIELDS},
    **dict.fromkeys(OFFSET_COLUMNS, int),
    **dict.fromkeys(["checked", *ORIGIN_COLUMNS], str),
}
# What a person may type of an opinion.
OPINION_COLUMNS = tuple(field.column for field in OPINION_FIELDS if field.type is not float)
# The first release's columns. Any other is ours only where it stands before `model`, since an
# older table may have an input column of the same name.
FIRST_COLUMNS = frozenset(
    [
        "review_id",
        "review_text",
        "status",
        "target",
        "evidence",
        "topic",
        "polarity",
        "detection_confidence",
        "polarity_confidence",
        "target_start",
        "target_end",
        "evidence_start",
        "evidence_end",
        "checked",
        "model",
    ]
)
XLSX_CELL_LIMIT = 32_767  # in UTF-16 units, as Excel counts

_PREFIX = "input_"
_PREFIXES = re.compile(f"^({_PREFIX})*")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_FORMULA = re.compile(r"['\s]*[=+@-]|'*[\t\r]")
_NUMBER = re.compile(r"-[0-9]+([.,][0-9]+)?")


def header(meta_names: Iterable[str]) -> list[str]:
    # A name that has the prefix already gets another, so that taking one off is always right.
    names = (_PREFIX * (_PREFIXES.sub("", name) in COLUMNS) + name for name in meta_names)
    return [*COLUMNS, *map(as_cell, names)]


def meta_name(title: str, our_columns: Collection[str]) -> str:
    """An input column's own name, from its title in a table that has `our_columns`."""
    bare = _PREFIXES.sub("", title)
    return title.removeprefix(_PREFIX) if bare in FIRST_COLUMNS or bare in our_columns else title


def rows(review: Review, meta_names: Iterable[str] = ()) -> Iterator[list[Any]]:
    before = [as_cell(review.id), as_cell(review.text), review.status]
    origin = [getattr(review, name) or None for name in ORIGIN_COLUMNS.values()]
    after = list(map(as_cell, (mark_of(review), *origin, *map(review.meta.get, meta_names))))
    for opinion in review.opinions or [Opinion()]:
        values = (getattr(opinion, field.name) for field in OPINION_FIELDS)
        spans = (getattr(opinion, field.name) for field in SPAN_FIELDS)
        yield [
            *before,
            *(as_cell(value.text if isinstance(value, Span) else value) for value in values),
            *(edge for span in spans for edge in ((span.start, span.end) if span else (None,) * 2)),
            *after,
        ]


def as_cell(value: Any) -> Any:
    """A value that any table can hold. Half a character gets a stand-in, so offsets hold."""
    if isinstance(value, str | list | tuple | dict):
        return _LONE_SURROGATE.sub("\ufffd", as_text(value))
    return value


def guard_formula(cell: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run on opening a CSV file."""
    dangerous = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return "'" + cell if dangerous else cell


def unguard_formula(cell: Any) -> Any:
    guarded = isinstance(cell, str) and cell.startswith("'") and guard_formula(cell[1:]) == cell
    return cell[1:] if guarded else cell


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
