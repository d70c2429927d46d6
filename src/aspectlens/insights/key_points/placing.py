"""The topic or theme that each key point stands under."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from aspectlens.inference.topics.definitions import name_key
from aspectlens.insights.corpus import NONE, Corpus
from aspectlens.insights.key_points.assignment import Assignment

_LEAST_SHARE = 0.3  # of a point's opinions


def under_topics(assignment: Assignment, corpus: Corpus) -> Assignment:
    """Each point under the topic that it names, or else under the commonest of its opinions."""
    rows = np.flatnonzero(assignment.point_of >= 0)
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for point, topic in np.c_[assignment.point_of, corpus.opinions["topic"]][rows].tolist():
        votes[point][topic] += 1
    known = {name_key(name): name for name in corpus.topics}
    points = [
        replace(point, topic=known.get(name_key(point.topic)) or _usual(votes[number], corpus))
        for number, point in enumerate(assignment.points)
    ]
    return replace(assignment, points=points)


def _usual(votes: Counter[int], corpus: Corpus) -> str:
    topic = max(sorted(votes.keys() - {NONE}), key=votes.__getitem__, default=NONE)
    is_usual = topic != NONE and votes[topic] >= _LEAST_SHARE * votes.total()
    return corpus.topics[topic] if is_usual else ""
