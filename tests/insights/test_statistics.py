from dataclasses import replace
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import aspectlens
from aspectlens import Opinion, Review
from aspectlens.insights.statistics import ExactTest, Share, mean_gap

summarize = aspectlens.report.summarize


def flags(rows):
    return {
        (row["topic"], row["month"] or row["group"], side, row[f"{side}_flag"])
        for row in rows
        for side in ("positive", "negative")
        if row[f"{side}_flag"]
    }


@pytest.mark.parametrize(
    ("is_raised", "wanted"),
    [
        (lambda month, shop: month == 3, {("2025-03", "higher")}),
        (lambda month, shop: month < 10, {(f"2025-{month}", "lower") for month in (10, 11, 12)}),
        (lambda month, shop: shop == "East", {("East", "higher")}),
    ],
    ids=["a spike", "a lasting fall", "one group"],
)
def test_a_planted_change_is_found_and_seldom_anything_else(simulate, is_raised, wanted):
    def rate(topic, month, shop):
        return 0.3 if topic == "delivery" and is_raised(month, shop) else 0.1

    planted = {("delivery", part, "negative", direction) for part, direction in wanted}
    found = [flags(summarize(simulate(3000, rate, seed), by="Shop")) for seed in range(8)]
    assert all(flagged >= planted for flagged in found)
    assert sum(flagged != planted for flagged in found) <= 2


def test_with_no_change_few_reports_flag_anything(simulate):
    assert sum(bool(flags(summarize(simulate(600, seed=seed)))) for seed in range(100)) <= 5


def test_the_rating_gap_finds_the_planted_one(simulate):
    rows = {row["topic"]: row for row in summarize(simulate(3000)) if not row["month"]}
    assert rows["support"]["rating_low"] < -2 < rows["support"]["rating_high"] < -1.8
    assert abs(rows["price"]["rating_gap"]) < 0.2


def test_shares_count_reviews_and_a_long_one_once():
    complaint, praise = (Opinion(topic="price", polarity=p) for p in ("negative", "positive"))
    long = Review(
        "Far too dear for what it is, and I would not buy it at this price again.", [complaint] * 3
    )
    short = Review("Cheap!", [praise])
    reviews = [long, replace(long, text=long.text.upper()), short, short, Review("Hm.")]
    [row] = summarize(
        [*reviews, Review("", status="empty"), Review("Muy", status="other_language")]
    )
    assert (row["reviews"], row["mentioned"], row["negative"], row["positive"]) == (4, 3, 1, 2)


def test_dates_that_cannot_be_used_are_counted_and_the_reviews_kept(simulate):
    def dated(*cells):
        return [replace(r, meta={"date": c}) for r, c in zip(simulate(9), cells * 3, strict=True)]

    with pytest.warns(UserWarning, match="date could not be read: 3, such as 'soon'"):
        rows = summarize(dated("13/04/2025", "03/04/2025", "soon"))
    assert {(row["month"], row["reviews"]) for row in rows} == {(None, 9), ("2025-04", 6)}
    unclear = dated("01/04/2025", "02/04/2025", "03/04/2025")
    with pytest.warns(UserWarning, match="--date-order"):
        assert {row["month"] for row in summarize(unclear)} == {None}
    assert len({row["month"] for row in summarize(unclear, date_order="mdy")}) == 4


def test_intervals_match_scipy():
    # From scipy.stats: binomtest with Wilson's method, and ttest_ind with unequal variances.
    assert (Share(81, 263).low, Share(81, 263).high) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert (Share(0, 20).low, Share(0, 20).high) == pytest.approx((0, 0.1611), abs=1e-4)
    gap = mean_gap(np.array([1.0, 2] * 5), np.array([1.0, 3, 5, 5] * 3))
    assert (gap.low, gap.high) == pytest.approx((-3.135, -0.865), abs=0.005)


@given(*[st.integers(1, 30)] * 4)
def test_the_exact_test_agrees_with_counting(hits, misses, other_hits, other_misses):
    part, whole = (
        Share(hits, hits + misses),
        Share(hits + other_hits, hits + misses + other_hits + other_misses),
    )
    ways = [
        comb(whole.reviews, k) * comb(whole.total - whole.reviews, part.total - k)
        for k in range(part.total + 1)
    ]
    tail = sum(ways[hits:] if part.value > whole.value else ways[: hits + 1]) / sum(ways)
    assert ExactTest(whole.total).p_value(part, whole) == pytest.approx(min(1, 2 * tail))
