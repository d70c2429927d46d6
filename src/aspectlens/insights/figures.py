"""Every figure of a report. The page, the workbook and the rows all show these."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aspectlens.files import dates
from aspectlens.files.ratings import read_ratings
from aspectlens.insights import contrasts
from aspectlens.insights.breakdown import MENTIONED, Breakdown, Tally, by_group
from aspectlens.insights.corpus import NEGATIVE, NONE, Corpus
from aspectlens.insights.statistics import Gap, Reals, mean_gap
from aspectlens.insights.themes import Theme, with_themes

FEWEST_RATINGS = 10


@dataclass(frozen=True)
class Gaps:
    """The cells of a column that gave no value."""

    blank: int = 0
    unreadable: int = 0
    example: str = ""

    @classmethod
    def of(cls, cells: Sequence[str], values: Sequence[object]) -> "Gaps":
        missed = [cell for cell, value in zip(cells, values, strict=True) if value is None]
        unreadable = list(filter(None, missed))
        return cls(len(missed) - len(unreadable), len(unreadable), next(iter(unreadable), "")[:40])


class Timeline:
    """The reviews by calendar month. With no `order` of day and month, none has a month."""

    def __init__(self, cells: Sequence[str], order: dates.DateOrder | None, tally: Tally) -> None:
        readings = list(map(dates.readings, cells))
        self.order = order or dates.order_of(readings)
        if not self.order and (settled := dates.without_strays(readings)):
            self.order, readings = "dmy", settled
        pairs = zip(cells, readings, strict=True)
        self.ambiguous_cell = next((cell[:40] for cell, r in pairs if r.dmy != r.mdy), None)
        months = [getattr(r, self.order) if self.order else r.dmy or r.mdy for r in readings]
        self.gaps = Gaps.of(cells, months)
        known = set(filter(None, months)) if self.order else set()
        self.first = min(known, default=0)
        span = range(self.first, max(known, default=-1) + 1)
        names = [f"{dates.first_day(month):%Y-%m}" for month in span]
        parts = [month - self.first if month in known else NONE for month in months]
        self.months = Breakdown(names, np.array(parts, np.int64), tally)
        self.changes = contrasts.changes(self.months)


class Ratings:
    """`values` has NaN for no rating. `by_complaint` sets each topic's critics against the rest."""

    def __init__(self, cells: Sequence[str], tally: Tally) -> None:
        read = read_ratings(cells)
        self.gaps = Gaps.of(cells, read)
        self.values: Reals = np.array(read, np.float64)
        rated = ~np.isnan(self.values)
        self.mean = float(self.values[rated].mean()) if rated.any() else None
        self.by_complaint: dict[int, Gap] = {}
        for topic in range(tally.topics):
            complains = np.zeros(len(cells), bool)
            complains[tally.reviews_with(topic, NEGATIVE)] = True
            some, others = self.values[rated & complains], self.values[rated & ~complains]
            if min(len(some), len(others)) >= FEWEST_RATINGS:
                self.by_complaint[topic] = mean_gap(some, others)


class Figures:
    """Results that name no topics get `themes`, which then stand as the corpus's topics."""

    def __init__(self, corpus: Corpus) -> None:
        self.themes: list[Theme] | None = None
        if not corpus.topics:
            corpus, self.themes = with_themes(corpus)
        self.corpus = corpus
        tally, columns, cells = Tally(corpus), corpus.columns, corpus.cells
        self.overall = Breakdown([""], np.zeros(len(corpus.texts), np.int64), tally)
        mentions = self.overall.counts[:, MENTIONED, 0]
        self.ranked: list[int] = np.argsort(-mentions, kind="stable").tolist()
        self.timeline = self.ratings = self.groups = self.differences = None
        if columns.date is not None:
            self.timeline = Timeline(cells[columns.date], columns.date_order, tally)
        if columns.rating is not None:
            self.ratings = Ratings(cells[columns.rating], tally)
        if columns.group is not None:
            self.groups = by_group(cells[columns.group], tally)
            self.differences = contrasts.differences(self.groups)
