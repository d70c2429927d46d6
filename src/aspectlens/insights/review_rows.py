"""A row for each review, and one for each opinion, with the theme and the key point."""

from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from aspectlens.insights.corpus import KINDS, NONE
from aspectlens.insights.facets import Facet
from aspectlens.insights.figures import Figures
from aspectlens.insights.key_points.assignment import DROPPED, GENERAL, OTHER, POINT_KINDS
from aspectlens.insights.notes import LEFT_OUT_AS
from aspectlens.insights.rows import Row
from aspectlens.records import POLARITIES
from aspectlens.text.cleanup import readable

_NO_POINT = {OTHER: "(other)", GENERAL: "(general)", DROPPED: "(dropped)"}
_OF_KIND = dict(zip(POINT_KINDS, ("problems", "requests", "praise"), strict=True))
_REVIEW_COLUMNS = ["text", *_OF_KIND.values(), "left_out", "copy_of"]
_OPINION_COLUMNS = ["kind", "polarity", "topic", "key_point", "quote", "target", "counts_for_point"]
_TAKEN = {"review_id", "month", "group", "rating", *_REVIEW_COLUMNS, *_OPINION_COLUMNS}
_MOST_FACETS = 8


def review_columns(figures: Figures) -> list[str]:
    return [*_fact_columns(figures), *_REVIEW_COLUMNS, *_pivot_facets(figures)]


def opinion_columns(figures: Figures) -> list[str]:
    return [*_fact_columns(figures), *_OPINION_COLUMNS, *_pivot_facets(figures)]


def review_rows(figures: Figures) -> Iterator[Row]:
    """The reviews that count, each with its key points, and then those that were left out."""
    points = figures.key_points
    for review, facts, rows in _reviews(figures):
        made = [points.ranked[n] for n in sorted(set(points.point_of[rows].tolist())) if n >= 0]
        titles = {
            column: " | ".join(point.title for point in made if point.kind == kind)
            for kind, column in _OF_KIND.items()
        }
        yield facts | {"text": figures.corpus.texts[review]} | titles
    for one in figures.corpus.left_out_reviews:
        why = LEFT_OUT_AS[one.reason]
        yield {"review_id": one.id, "text": one.opening, "left_out": why, "copy_of": one.copy_of}


def opinion_rows(figures: Figures) -> Iterator[Row]:
    """`counts_for_point` is 1 once for each review of a key point, so that its sum is the count."""
    corpus, points = figures.corpus, figures.key_points
    counts = np.zeros(len(corpus.opinions), bool)
    for point in points.ranked:
        counts[point.opinions] = True
    for review, facts, rows in _reviews(figures):
        text = corpus.texts[review]
        for row in range(rows.start, rows.stop):
            opinion, number = corpus.opinions[row], int(points.point_of[row])
            values = (
                None if opinion["kind"] == NONE else KINDS[opinion["kind"]],
                POLARITIES[opinion["polarity"]],
                None if opinion["topic"] == NONE else corpus.topics[opinion["topic"]],
                _NO_POINT.get(number) or points.ranked[number].title,
                *(readable(text[slice(*opinion[span])]) for span in ("quote", "target")),
                int(counts[row]),
            )
            yield facts | dict(zip(_OPINION_COLUMNS, values, strict=True))


def _reviews(figures: Figures) -> Iterator[tuple[int, Row, slice]]:
    """Each review's number, its facts, and the rows of its opinions."""
    corpus, facets = figures.corpus, _pivot_facets(figures)
    firsts = np.searchsorted(corpus.opinions["review"], range(len(corpus.texts) + 1)).tolist()
    for review, edges in enumerate(pairwise(firsts)):
        cells = {name: facet.values[facet.codes[review]] for name, facet in facets.items()}
        yield review, _facts(figures, review) | cells, slice(*edges)


def _pivot_facets(figures: Figures) -> dict[str, Facet]:
    """The input's columns that sort the reviews into groups, under names that ours leave free."""
    corpus = figures.corpus
    sorting = (
        facet
        for facet in corpus.facets
        if facet.name != corpus.columns.group
        and 1 < len(np.unique(facet.codes)) <= len(corpus.texts) / 2
    )
    return {
        f"input_{facet.name}" if facet.name.casefold() in _TAKEN else facet.name: facet
        for facet in islice(sorting, _MOST_FACETS)
    }


def _fact_columns(figures: Figures) -> list[str]:
    known = {"month": figures.timeline, "group": figures.groups, "rating": figures.ratings}
    return ["review_id", *(column for column, figure in known.items() if figure)]


def _facts(figures: Figures, review: int) -> Row:
    facts: Row = {"review_id": figures.corpus.ids[review]}
    months = figures.timeline.months if figures.timeline else None
    for column, parts in (("month", months), ("group", figures.groups)):
        if parts and (part := parts.part_of_review[review]) != NONE:
            facts[column] = parts.names[part]
    if figures.ratings and not np.isnan(rating := figures.ratings.values[review]):
        facts["rating"] = float(rating)
    return facts
