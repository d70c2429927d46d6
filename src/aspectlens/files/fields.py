"""The fields of an opinion, read off its type, for every format that holds one."""

from dataclasses import fields
from types import NoneType
from typing import Any, NamedTuple, get_args

from aspectlens.records import Opinion, Span


class Field(NamedTuple):
    """A field of a record type. `type` is `Span`, `str`, `float` or a `Literal` of names."""

    name: str
    column: str
    type: Any

    @property
    def plain_type(self) -> type:
        """The type of the field's cell in a table: a span stands there by its words."""
        return float if self.type is float else str


def _without_none(annotation: Any) -> Any:
    return next(member for member in get_args(annotation) if member is not NoneType)


OPINION_FIELDS = tuple(
    Field(field.name, field.metadata.get("column", field.name), _without_none(field.type))
    for field in fields(Opinion)
)
SPAN_FIELDS = tuple(field for field in OPINION_FIELDS if field.type is Span)
