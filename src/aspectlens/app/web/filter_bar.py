"""What the bar of filters offers, and the filters of a page in words."""

import math
from typing import NamedTuple

from aspectlens.app.counting.filters import COLUMN_PREFIX, Filters, rating_range
from aspectlens.app.counting.findings import Findings
from aspectlens.app.counting.index import LANGUAGE, SOURCE
from aspectlens.files.dates import first_day

COLUMN_LABELS = {SOURCE: "File", LANGUAGE: "Language"}

_MOST_RATINGS = 11

Options = list[tuple[str, str]]  # values and their labels


class FilterBar(NamedTuple):
    """A list is empty where the study has nothing to choose from."""

    months: Options
    ratings: Options
    own_columns: dict[str, Options]
    columns: Options

    @classmethod
    def of(cls, findings: Findings) -> "FilterBar":
        measures, index = findings.measures, findings.index
        days = map(first_day, sorted(filter(None, set(measures.months)))) if measures.order else ()
        own = {name: index.column(name).commonest() for name in COLUMN_LABELS}
        return cls(
            [(f"{day:%Y-%m}", f"{day:%b %Y}") for day in days],
            [(one, _rating_in_words(one)) for one in _rating_ranges(set(measures.ratings))],
            {
                name: [(value, value) for value, _ in values if value]
                for name, values in own.items()
                if sum(bool(value) for value, _ in values) > 1
            },
            [*((name, name) for name in index.column_names), *COLUMN_LABELS.items()],
        )


def _rating_ranges(ratings: set[float | None]) -> list[str]:
    values = sorted(rating for rating in ratings if rating is not None)
    if is_many := len(values) > _MOST_RATINGS:
        low, high = math.floor(values[0]), math.ceil(values[-1])
        values = list(range(low, high + 1, math.ceil((high - low) / (_MOST_RATINGS - 1))))
    steps = [f"{value:g}" for value in values]
    exact = [] if is_many else [f"{step}..{step}" for step in steps]
    return [*exact, *(f"..{s}" for s in steps[1:-1]), *(f"{s}.." for s in steps[1:-1])]


def _rating_in_words(written: str) -> str:
    least, most = rating_range(written)
    if least is None:
        return "any" if most is None else f"{most:g} or less"
    if most is None:
        return f"{least:g} or more"
    return f"{least:g}" if least == most else f"{least:g} to {most:g}"


def in_words(filters: Filters) -> dict[tuple[str, str], str]:
    """Each pair of the address that narrows the view, with its wording."""
    return {pair: _wording(*pair) for pair in filters.without("by").pairs}


def _wording(name: str, value: str) -> str:
    if name.startswith(COLUMN_PREFIX):
        column = name.removeprefix(COLUMN_PREFIX)
        return f"{COLUMN_LABELS.get(column, column)}: {value or '(blank)'}"
    if name == "rating":
        return f"Rating: {_rating_in_words(value)}"
    return f"Search: {value}" if name == "words" else f"{name.capitalize()} {value}"
