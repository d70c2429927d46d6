from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from aspectlens.insights.key_points.clustering import average_link, representatives, unit


def drawn(seed, count):
    return unit(np.random.default_rng(seed).normal(size=(count, 4)).astype(np.float32))


def by_definition(vectors, least):
    groups = [[row] for row in range(len(vectors))]
    while len(groups) > 1:
        likeness, first, second = max(
            ((vectors[a] @ vectors[b].T).mean(), a, b) for a, b in combinations(groups, 2)
        )
        if likeness < least:
            break
        groups = [group for group in groups if group not in (first, second)] + [first + second]
    return sorted(map(sorted, groups))


@given(st.integers(0, 1000), st.integers(0, 16), st.sampled_from([-1.1, 0.1, 0.5, 0.9]))
def test_the_chains_give_what_joining_the_nearest_pair_gives(seed, count, least):
    vectors = drawn(seed, count)
    assert [g.tolist() for g in average_link(vectors, least)] == by_definition(vectors, least)


@given(st.lists(st.integers(0, 3), max_size=20))
def test_equal_vectors_are_one_group(axes):
    groups = average_link(np.eye(4, dtype=np.float32)[axes], 0.5)
    assert [[axes[row] for row in group] for group in groups] == [
        [axis] * axes.count(axis) for axis in dict.fromkeys(axes)
    ]


def test_representatives_start_with_the_commonest_and_span_the_group():
    vectors = unit(np.array([[1, 0.1, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], np.float32))
    assert representatives(vectors, np.array([2, 2, 3, 0], np.float32), 2) == [0, 2]
