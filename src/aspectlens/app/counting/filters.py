"""Which reviews a view is about, as its address says."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from aspectlens.app.counting.findings import Findings
from aspectlens.errors import AspectlensError
from aspectlens.insights.confounders import Mask
from aspectlens.insights.statistics import Reals

COLUMN_PREFIX = "is."

_NAMES = ("words", "from", "to", "rating", "by")
_MONTH = re.compile(r"(\d{4})-(0[1-9]|1[0-2])")
_NUMBER = r"(-?\d{1,6}(?:\.\d{1,6})?)"
_RATINGS = re.compile(rf"{_NUMBER}?\.\.{_NUMBER}?")


@dataclass(frozen=True)
class Filters:
    """The pairs of an address that hold for every view.

    `from` and `to` are months, `rating` is a range such as `..2`, and `is.COLUMN` a value, of
    which a column may have several. `by` narrows nothing: it names the column to compare.
    """

    pairs: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> "Filters":
        own = (p for p in pairs if p[0].startswith(COLUMN_PREFIX) or (p[0] in _NAMES and p[1]))
        return cls(tuple(dict.fromkeys(own)))

    def get(self, name: str) -> str:
        return dict(self.pairs).get(name, "")

    def without(self, *names: str) -> "Filters":
        return Filters(tuple(pair for pair in self.pairs if pair[0] not in names))

    @property
    def narrows(self) -> bool:
        return bool(self.without("by").pairs)

    def columns(self) -> dict[str, list[str]]:
        wanted: dict[str, list[str]] = {}
        for name, value in self.pairs:
            if name.startswith(COLUMN_PREFIX):
                wanted.setdefault(name.removeprefix(COLUMN_PREFIX), []).append(value)
        return wanted

    def mask(self, findings: Findings) -> Mask:
        """For each review of the index, whether it passes."""
        index, measures = findings.index, findings.measures
        passes = np.ones(len(index), bool)
        if self.get("from") or self.get("to"):
            months = measures.months if measures.order else [None] * len(measures.months)
            passes &= _within(findings, months, _month(self.get("from")), _month(self.get("to")))
        if self.get("rating"):
            passes &= _within(findings, measures.ratings, *rating_range(self.get("rating")))
        for name, values in self.columns().items():
            passes &= index.column(name).holds(values)
        return index.matching(self.get("words"), passes) if self.get("words") else passes


def rating_range(written: str) -> tuple[float | None, float | None]:
    if not (ends := _RATINGS.fullmatch(written)):
        raise AspectlensError(
            f"The address has the rating {written[:40]!r}. Give one such as 1..2."
        )
    return float(ends[1]) if ends[1] else None, float(ends[2]) if ends[2] else None


def _month(written: str) -> int | None:
    if not written:
        return None
    if not (parts := _MONTH.fullmatch(written)):
        raise AspectlensError(f"The address has the month {written[:40]!r}. Give one like 2026-03.")
    return int(parts[1]) * 12 + int(parts[2]) - 1


def _within(
    findings: Findings, of_counted: object, least: float | None, most: float | None
) -> Mask:
    """A review with no value, or one that is left out, is in no range."""
    values: Reals = np.full(len(findings.index), np.nan)
    values[findings.index.counted] = np.array(of_counted, np.float64)
    return (values >= (-np.inf if least is None else least)) & (
        values <= (np.inf if most is None else most)
    )
