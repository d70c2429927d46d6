"""The topic or theme that each key point stands under."""

from dataclasses import replace

import numpy as np

from aspectlens.inference.topics.definitions import name_key
from aspectlens.insights.corpus import NONE, Corpus, Integers
from aspectlens.insights.key_points.assignment import Assignment

_LEAST_SHARE = 0.3  # of a point's opinions


def under_topics(assignment: Assignment, corpus: Corpus) -> Assignment:
    """Each point under the topic that it names, or else under the commonest of its opinions."""
    shape = (len(assignment.points), 1 + len(corpus.topics))  # the first column is for no topic
    cells = assignment.point_of * shape[1] + corpus.opinions["topic"] - NONE
    votes = np.bincount(cells[assignment.point_of >= 0], minlength=np.prod(shape)).reshape(shape)
    known = {name_key(name): name for name in corpus.topics}
    points = [
        replace(point, topic=known.get(name_key(point.topic)) or _usual(votes[number], corpus))
        for number, point in enumerate(assignment.points)
    ]
    return replace(assignment, points=points)


def _usual(votes: Integers, corpus: Corpus) -> str:
    most = votes[1:].max(initial=0)
    return corpus.topics[votes[1:].argmax()] if most and most >= _LEAST_SHARE * votes.sum() else ""
