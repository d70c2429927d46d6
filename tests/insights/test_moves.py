"""Quotes that a points file moves one by one."""

import numpy as np
import pytest

from aspectlens import Opinion, Review, Span
from aspectlens.errors import AspectlensError
from aspectlens.insights.columns import Columns
from aspectlens.insights.corpus import gather
from aspectlens.insights.key_points.assignment import OTHER, Assignment, Point
from aspectlens.insights.key_points.moves import with_moves
from aspectlens.insights.key_points.points_file import Entry, Move, read_points, to_yaml


def test_only_the_named_wordings_move_and_never_to_the_other_side():
    quotes = ["It is slow", "IT  is slow!", "It is so slow", "Too loud", "It crashes"]
    opinions = (
        Opinion(polarity="negative", kind="problem", quote=Span(q, 0, len(q))) for q in quotes
    )
    corpus = gather((Review(o.quote.text, [o]) for o in opinions), Columns())
    points = [Point("Crashes", "problem"), Point("Be faster", "request"), Point("Loud", "praise")]
    before = Assignment(points, np.zeros(5, np.int64), np.ones(5, np.float32), np.full(5, -1))
    moves = [Move("it is slow", "be faster"), Move("Too loud", "Loud"), Move("It crashes")]
    assert with_moves(before, corpus, moves).point_of.tolist() == [1, 1, 0, OTHER, OTHER]


def test_moves_are_read_back_and_a_bad_one_is_named(tmp_path):
    path, moves = tmp_path / "points.yaml", (Move("no: never", "Slow"), Move("null"))
    path.write_text(to_yaml([Entry("Slow", "problem", ("slow",))], [], moves))
    assert read_points(path).moves == moves
    path.write_text("points: []\nmoved:\n- just words\n")
    with pytest.raises(AspectlensError, match="line 3: a moved quote"):
        read_points(path)
