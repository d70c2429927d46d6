"""The figures of the reviews that pass some filters. Points and themes stay the whole study's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from aspectlens.app.counting.filters import Filters
from aspectlens.app.counting.findings import Findings
from aspectlens.app.counting.index import Column
from aspectlens.insights.corpus import Corpus, Integers
from aspectlens.insights.figures import Figures, figures_of
from aspectlens.insights.key_points.assignment import Assignment

T = TypeVar("T")


class View:
    """`passes` is a mask of the index. `places` has the index's place of each review that counts.

    `groups` stands in for the column that the filters name in `by`.
    """

    def __init__(self, findings: Findings, filters: Filters, groups: Column | None = None) -> None:
        self.findings, self.filters, self._groups = findings, filters, groups
        self.passes = filters.mask(findings)
        self._rows = np.flatnonzero(self.passes[findings.index.counted])
        self.places = findings.index.counted[self._rows]

    @cached_property
    def opinion_rows(self) -> Integers:
        """The rows of the whole study's opinions that this view has, in its own order."""
        counted = self.passes[self.findings.index.counted]
        return np.flatnonzero(counted[self.findings.corpus.opinions["review"]])

    @cached_property
    def figures(self) -> Figures:
        findings, whole = self.findings, self.findings.measures
        measures = replace(whole, months=self._own(whole.months), ratings=self._own(whole.ratings))
        figures = figures_of(self._corpus(), self._assignment(), measures)
        return replace(figures, themes=findings.themes, theme_model=findings.theme_model)

    def _own(self, values: Sequence[T]) -> list[T]:
        return list(map(values.__getitem__, self._rows.tolist()))

    def _corpus(self) -> Corpus:
        whole, by = self.findings.corpus, self.filters.get("by") or None
        opinions = whole.opinions[self.opinion_rows]
        opinions["review"] = np.searchsorted(self._rows, opinions["review"])
        groups = self._groups or (self.findings.index.column(by) if by else None)
        codes = groups.codes[self.places].tolist() if groups else []
        return replace(
            whole,
            columns=replace(whole.columns, group=by),
            texts=self._own(whole.texts),
            ids=self._own(whole.ids),
            dates=self._own(whole.dates),
            ratings=self._own(whole.ratings),
            groups=[groups.values[code] for code in codes] if groups else self._own(whole.groups),
            facets=[facet._replace(codes=facet.codes[self._rows]) for facet in whole.facets],
            opinions=opinions,
            left_out_reviews=[one for one in whole.left_out_reviews if self.passes[one.row]],
        )

    def _assignment(self) -> Assignment:
        whole, rows = self.findings.assignment, self.opinion_rows
        # A filter would otherwise list every kept point, though no review here may make it.
        points = [replace(p, is_kept=False) if self.filters.narrows else p for p in whole.points]
        return replace(
            whole,
            points=points,
            point_of=whole.point_of[rows],
            typicality=whole.typicality[rows],
            nearest=whole.nearest[rows],
        )
