"""Opinions as a network's inputs. Training and inference share this, so they cannot drift."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from aspectlens.papers.runtime.passages import split_passages
from aspectlens.papers.runtime.topic_words import TopicWords, topic_words
from aspectlens.papers.runtime.vocabulary import PADDING, Vocabulary
from aspectlens.records import Opinion
from aspectlens.text.sentences import words_touching

# What a model gives the polarity of.
Subject = Literal["target", "topic"]
Integers = NDArray[np.int64]

MAX_CLAUSES = 8
_CLAUSE_ENDS = tuple(",;:.!?，；：。！？")


class Query(NamedTuple):
    """A passage, the positions of the target in it, and the words that are asked about."""

    words: tuple[str, ...]
    target: range
    aspect: TopicWords


class Passages:
    """The passages of one review."""

    def __init__(self, text: str) -> None:
        self.placed = split_passages(text)
        self.forms = [tuple(word.form for word in passage) for passage in self.placed]
        self._ends = [passage[-1].end for passage in self.placed]

    def queries(self, opinion: Opinion, subject: Subject, language: str) -> list[Query]:
        """A query for the passage with the opinion's words, or for each if it has none."""
        span = opinion.target or opinion.evidence
        places = [(words, range(0)) for words in self.forms]
        if span and (index := bisect_right(self._ends, span.start)) < len(places):
            places = [(self.forms[index], words_touching(self.placed[index], span.start, span.end))]
        queries = []
        for words, target in places:
            if subject == "target":
                target = target or range(len(words))
            if subject == "topic" and opinion.topic:
                # Gold evidence may choose the passage, but would give the answer away as a target.
                target = target if opinion.target else range(0)
                aspect = topic_words(opinion.topic, language)
            else:
                named = words[target.start : target.stop] or words
                aspect = TopicWords(named, named)
            queries.append(Query(words, target, aspect))
        return queries


def to_arrays(
    queries: Sequence[Query], topics: Sequence[TopicWords], vocabulary: Vocabulary
) -> dict[str, Integers]:
    """A network's inputs: a row per query in each but the last two, which have one per topic."""
    return {
        "words": _padded([vocabulary.rows(query.words) for query in queries]),
        "target": _padded([[i in q.target for i in range(len(q.words))] for q in queries]),
        "clause": _padded([_clause_numbers(query.words) for query in queries]),
        "aspect": _padded([vocabulary.rows(query.aspect.together()) for query in queries]),
        "entities": _padded([vocabulary.rows(topic.entity) for topic in topics]),
        "attributes": _padded([vocabulary.rows(topic.attribute) for topic in topics]),
    }


def _clause_numbers(words: Sequence[str]) -> list[int]:
    ends_before = accumulate((word.startswith(_CLAUSE_ENDS) for word in words[:-1]), initial=0)
    return [min(number, MAX_CLAUSES - 1) for number in ends_before]


def _padded(rows: Sequence[Sequence[int]]) -> Integers:
    table = np.full((len(rows), max(map(len, rows), default=1)), PADDING, np.int64)
    for padded, row in zip(table, rows, strict=True):
        padded[: len(row)] = row
    return table
