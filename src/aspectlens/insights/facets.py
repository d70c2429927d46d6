"""The reviews' columns with few values, such as the product, the site or the version."""

from array import array
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aspectlens.files.dates import readings
from aspectlens.files.ratings import parse_rating, parse_verdict
from aspectlens.files.reading.names import words_in
from aspectlens.files.values import is_given
from aspectlens.insights.columns import cell_text
from aspectlens.records import Review

_MOST_COLUMNS, _MOST_VALUES, _LONGEST_VALUE = 50, 2_000, 200
_SAMPLED_VALUES = 20
# Under these names a number or a date stands for a thing. Elsewhere it measures one.
_IDENTIFYING = {"version", "build", "release", "firmware", "id", "sku", "model", "product", "store"}
# These follow from what the writer thinks, and so explain nothing.
_JUDGING = {"sentiment", "polarity", "label", "rating", "score", "recommend", "recommended", "nps"}


class Facet(NamedTuple):
    """A column. `codes` has each review's place in `values`, of which the first is blank."""

    name: str
    values: list[str]
    codes: NDArray[np.int16]


class FacetCollector:
    """Keeps each review's cells as small numbers, until a column shows too many values."""

    def __init__(self) -> None:
        self._columns: dict[str, tuple[dict[str, int], array[int]] | None] = {}
        self._reviews = 0

    def add(self, review: Review, but: Collection[str | None]) -> None:
        for name, cell in (*review.meta.items(), ("source_file", review.source)):
            if name not in self._columns and len(self._columns) < _MOST_COLUMNS:
                self._columns[name] = ({"": 0}, array("h"))
            if name not in but and (column := self._columns.get(name)):
                values, codes = column
                code = values.setdefault(cell_text(cell)[:_LONGEST_VALUE], len(values))
                codes.extend([0] * (self._reviews - len(codes)) + [code])
                if len(values) > _MOST_VALUES:
                    self._columns[name] = None
        self._reviews += 1

    def finish(self) -> Iterator[Facet]:
        for name, column in self._columns.items():
            if column and _names_things(name, values := list(column[0])):
                codes = np.zeros(self._reviews, np.int16)
                codes[: len(column[1])] = column[1][: self._reviews]
                yield Facet(name, values, codes)


def _names_things(name: str, values: list[str]) -> bool:
    words, given = set(words_in(name)), list(filter(is_given, values))[:_SAMPLED_VALUES]
    if not given or words & _JUDGING:
        return False
    return bool(words & _IDENTIFYING) or 2 * sum(map(_measures, given)) < len(given)


def _measures(value: str) -> bool:
    return bool(parse_rating(value)) or parse_verdict(value) is not None or any(readings(value))
