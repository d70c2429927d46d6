"""The figures of key points whose reviews are known, with no model."""

from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectlens import Opinion, Review
from aspectlens.insights.columns import Columns
from aspectlens.insights.corpus import gather
from aspectlens.insights.figures import figures_of
from aspectlens.insights.key_points.assignment import DROPPED, GENERAL, OTHER, Assignment, Point

PROBLEM = Opinion(polarity="negative", kind="problem")
POINTS = [Point(title, "problem") for title in ("Late", "Broken", "Dear")]


def tracked(made, metas=None, by=None):
    """`made` has the points of each review's opinions."""
    reviews = [
        Review(f"Order {n}", [PROBLEM] * len(points), meta=metas[n] if metas else {})
        for n, points in enumerate(made)
    ]
    point_of = np.array([point for points in made for point in points], np.int64)
    assignment = Assignment(POINTS, point_of, np.ones(len(point_of)), np.full(len(point_of), -1))
    return figures_of(gather(reviews, Columns(group=by)), assignment).key_points


def year(rate, seed=0):
    random = Random(seed)
    months = [1 + n % 12 for n in range(1800)]
    made = [[p for p in range(3) if random.random() < (0.1 if p else rate(m))] for m in months]
    return tracked(made, [{"date": f"2025-{month:02}-15"} for month in months])


@given(st.lists(st.lists(st.sampled_from([0, 1, 2, OTHER, GENERAL, DROPPED]), max_size=4)))
def test_a_review_counts_once_and_nothing_vanishes(made):
    found = tracked(made)
    wanted = {
        point.title: reviews
        for number, point in enumerate(POINTS)
        if len(reviews := [n for n, points in enumerate(made) if number in points]) >= 2
    }
    assert {point.title: point.reviews.tolist() for point in found.ranked} == wanted
    sizes = [point.share.reviews for point in found.ranked]
    assert sizes == sorted(map(len, wanted.values()), reverse=True)
    coverage = found.coverage["problem"]
    assert coverage.covered == len(set().union(*wanted.values()))
    specific = sum(point >= OTHER for points in made for point in points)
    assert len(coverage.other) + (found.point_of >= 0).sum() == specific


@pytest.mark.parametrize(
    ("rate", "label", "months"),
    [
        (lambda month: 0.2 * (month == 12), "new", range(11, 12)),
        (lambda month: 0.3 if month >= 9 else 0.08, "rising", range(8, 12)),
        (lambda month: 0.3 if month == 5 else 0.02, "spike", range(4, 5)),
        (lambda month: 0.2 * (month > 2), "new", range(2, 12)),
    ],
)
def test_a_rise_is_told_by_its_shape(rate, label, months):
    [point] = year(rate).moving
    assert (point.title, point.rise.label, point.rise.contrast.parts) == ("Late", label, months)


def test_years_of_history_do_not_hide_a_few_reviews_in_the_newest_month():
    metas = [{"date": f"{2015 + n % 10}-{1 + n // 10 % 12:02}-15"} for n in range(840)]
    metas += [{"date": "2025-01-15"}] * 160
    [point] = tracked([[]] * 996 + [[0]] * 4, metas).moving
    assert (point.rise.label, point.rise.contrast.parts) == ("new", range(120, 121))


def test_a_fall_is_no_rise():
    found = year(lambda month: 0.3 if month < 9 else 0.02)
    assert found.ranked[0].changes and not found.moving


def test_steady_points_are_seldom_flagged():
    flagged = (any(p.changes for p in year(lambda _: 0.03, seed).ranked) for seed in range(20))
    assert sum(flagged) <= 1


def test_a_point_has_its_groups_and_its_rating_gap():
    made = [[0]] * 30 + [[1]] * 10 + [[]] * 60
    metas = [{"shop": "AB"[n >= 35], "stars": 1 + n % 2 + 3 * (n >= 30)} for n in range(100)]
    late, broken = tracked(made, metas, "shop").ranked
    assert late.by_group.tolist() == [0, 30] and late.differences and not broken.differences
    assert late.rating_gap.value == pytest.approx(-3)
