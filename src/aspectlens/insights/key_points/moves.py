"""Single quotes that a person put in another key point, or in none. No other quote follows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aspectlens.inference.topics.definitions import name_key
from aspectlens.insights.corpus import KINDS, Corpus
from aspectlens.insights.key_points.assignment import OTHER, POINT_KINDS, Assignment
from aspectlens.insights.key_points.points_file import Move

_COMPARED_CHARACTERS = 300


def wording_key(quote: str) -> str:
    """Quotes with the same key move together."""
    return name_key(quote)[:_COMPARED_CHARACTERS].strip(" .!,")


def with_moves(assignment: Assignment, corpus: Corpus, moves: Sequence[Move]) -> Assignment:
    """A complaint can move only to a problem or a request, and praise only to praise."""
    if not moves:
        return assignment
    titles = {wording_key(move.quote): name_key(move.to) for move in moves}
    points = reversed(list(enumerate(assignment.points)))
    numbers = {(name_key(point.title), point.kind == "praise"): n for n, point in points}
    point_of, typicality = assignment.point_of.copy(), assignment.typicality.copy()
    for kind in POINT_KINDS:
        rows = np.flatnonzero(corpus.opinions["kind"] == KINDS.index(kind))
        for row, quote in zip(rows.tolist(), corpus.words("quote", rows), strict=True):
            if (title := titles.get(wording_key(quote))) is not None:
                point_of[row], typicality[row] = numbers.get((title, kind == "praise"), OTHER), 0
    return replace(assignment, point_of=point_of, typicality=typicality)
