"""Every figure of a report, as plain data. The page, the workbook and the rows all show these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from aspectlens.files import dates
from aspectlens.files.ratings import read_ratings
from aspectlens.inference.model import Model
from aspectlens.insights import contrasts
from aspectlens.insights.breakdown import MENTIONED, Breakdown, Tally, by_group
from aspectlens.insights.corpus import NEGATIVE, NONE, Corpus
from aspectlens.insights.key_points.assignment import Assignment
from aspectlens.insights.key_points.completion import with_quotes_and_kinds
from aspectlens.insights.key_points.discovery import find_points
from aspectlens.insights.key_points.moves import with_moves
from aspectlens.insights.key_points.placing import under_topics
from aspectlens.insights.key_points.points_file import PointsFile
from aspectlens.insights.key_points.tracking import KeyPoints, track
from aspectlens.insights.statistics import Gap, RatingGaps, Reals
from aspectlens.insights.themes import Theme, with_themes

# Up to this share of reviews in other languages, the English ones keep their own key points.
_FEW_FOREIGN = 0.02


@dataclass(frozen=True)
class Missing:
    """The cells of a column that gave no value."""

    blank: int = 0
    unreadable: int = 0
    example: str = ""

    @classmethod
    def of(cls, cells: Sequence[str], values: Sequence[object]) -> "Missing":
        missed = [cell for cell, value in zip(cells, values, strict=True) if value is None]
        unreadable = list(filter(None, missed))
        return cls(len(missed) - len(unreadable), len(unreadable), next(iter(unreadable), "")[:40])


@dataclass(frozen=True)
class Measures:
    """Each review's month and rating. A part of the reviews keeps the whole's order and scale."""

    order: str | None
    ambiguous_cell: str | None
    months: list[int | None]
    ratings: list[float | None]

    @classmethod
    def of(cls, corpus: Corpus) -> "Measures":
        readings = list(map(dates.readings, corpus.dates))
        order = corpus.columns.date_order or dates.order_of(readings)
        if not order and (settled := dates.without_strays(readings)):
            order, readings = "dmy", settled
        pairs = zip(corpus.dates, readings, strict=True)
        ambiguous_cell = next((cell[:40] for cell, r in pairs if r.dmy != r.mdy), None)
        months = [getattr(r, order) if order else r.dmy or r.mdy for r in readings]
        return cls(order, ambiguous_cell, months, read_ratings(corpus.ratings))


@dataclass(frozen=True)
class Timeline:
    """The reviews by calendar month. With no `order` of day and month, none has a month."""

    order: str | None
    ambiguous_cell: str | None
    missing: Missing
    first: int
    months: Breakdown
    changes: contrasts.Search


@dataclass(frozen=True)
class Ratings:
    """The ratings, NaN for none. `by_complaint` sets each topic's critics against the rest."""

    values: Reals
    missing: Missing
    mean: float | None
    by_complaint: dict[int, Gap]


@dataclass(frozen=True)
class Figures:
    """What a report shows. `ranked` has the topics' numbers, the most mentioned first.

    Results that name no topics get `themes`, which then stand as the corpus's topics.
    `theme_model` is the name of the model that found them.
    """

    corpus: Corpus
    assignment: Assignment
    key_points: KeyPoints
    overall: Breakdown
    ranked: list[int]
    timeline: Timeline | None
    ratings: Ratings | None
    groups: Breakdown | None
    differences: contrasts.Search | None
    themes: list[Theme] | None = None
    theme_model: str | None = None


class Sorted(NamedTuple):
    """Opinions under their key points and themes, as `Figures` has them, but not yet counted."""

    corpus: Corpus
    assignment: Assignment
    themes: list[Theme] | None
    theme_model: str | None


def compute_figures(
    corpus: Corpus,
    get_model: Callable[[], Model],
    points: PointsFile | None = None,
    find_themes: bool = True,
) -> Figures:
    """The figures of some results, with their key points, and with themes if they lack topics."""
    found = sort_out(corpus, get_model(), points, find_themes)
    figures = figures_of(found.corpus, found.assignment)
    return replace(figures, themes=found.themes, theme_model=found.theme_model)


def sort_out(corpus: Corpus, model: Model, points: PointsFile | None, find_themes: bool) -> Sorted:
    """All the work that needs a model."""
    corpus = with_quotes_and_kinds(corpus, model)
    model = model_for_quotes(corpus, model)
    assignment = Assignment.of_nothing(len(corpus.opinions))
    if model.has_quote_vectors:
        assignment = find_points(corpus, model, points)
        assignment = with_moves(assignment, corpus, points.moves if points else ())
    themes = None
    if find_themes and not corpus.topics:
        corpus, themes = with_themes(corpus, assignment, model)
    return Sorted(corpus, under_topics(assignment, corpus), themes, model.name if themes else None)


def model_for_quotes(corpus: Corpus, model: Model) -> Model:
    """One model must read all the quotes, or they could not be compared."""
    foreign = sum(count for code, count in corpus.languages.items() if code not in ("en", None))
    return model.for_other_languages() if foreign > _FEW_FOREIGN * len(corpus.texts) else model


def figures_of(corpus: Corpus, assignment: Assignment, measures: Measures | None = None) -> Figures:
    """The statistics alone, on topics and key points as they are given. It needs no model."""
    tally, columns, measures = Tally(corpus), corpus.columns, measures or Measures.of(corpus)
    overall = Breakdown([""], np.zeros(len(corpus.texts), np.int64), tally)
    timeline = ratings = groups = None
    if columns.date is not None:
        timeline = _timeline(corpus.dates, measures, tally)
    if columns.rating is not None:
        ratings = _ratings(corpus.ratings, measures.ratings, tally)
    if columns.group is not None:
        groups = by_group(corpus.groups, tally)
    months, stars = timeline.months if timeline else None, ratings.values if ratings else None
    return Figures(
        corpus=corpus,
        assignment=assignment,
        key_points=track(corpus, assignment, months, groups, stars),
        overall=overall,
        ranked=np.argsort(-overall.counts[:, MENTIONED, 0], kind="stable").tolist(),
        timeline=timeline,
        ratings=ratings,
        groups=groups,
        differences=contrasts.differences(groups) if groups else None,
    )


def _timeline(cells: Sequence[str], measures: Measures, tally: Tally) -> Timeline:
    order, ambiguous_cell, months = measures.order, measures.ambiguous_cell, measures.months
    known = set(filter(None, months)) if order else set()
    first = min(known, default=0)
    span = range(first, max(known, default=-1) + 1)
    names = [f"{dates.first_day(month):%Y-%m}" for month in span]
    parts = [month - first if month and month in known else NONE for month in months]
    by_month = Breakdown(names, np.array(parts, np.int64), tally)
    missing = Missing.of(cells, months)
    return Timeline(order, ambiguous_cell, missing, first, by_month, contrasts.changes(by_month))


def _ratings(cells: Sequence[str], read: list[float | None], tally: Tally) -> Ratings:
    values: Reals = np.array(read, np.float64)
    rated = ~np.isnan(values)
    gap_of = RatingGaps(values).of
    gaps = (gap_of(tally.reviews_with(topic, NEGATIVE)) for topic in range(tally.topics))
    by_complaint = {topic: gap for topic, gap in enumerate(gaps) if gap}
    mean = float(values[rated].mean()) if rated.any() else None
    return Ratings(values, Missing.of(cells, read), mean, by_complaint)
