"""Reviews split into parts, such as months or groups, and counted by topic in each."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from aspectlens.insights.corpus import NONE, Corpus, Integers, distinct
from aspectlens.insights.statistics import Share

MOST_GROUPS = 200
# Beside the three polarities: the reviews that speak of a topic in any way.
MENTIONED = 3
_KINDS = 4


class Tally:
    """An index of reviews by topic and polarity, in which each also stands as `MENTIONED`."""

    def __init__(self, corpus: Corpus) -> None:
        self.topics = len(corpus.topics)
        opinions, placed = corpus.opinions, corpus.opinions["topic"] != NONE
        pairs = (opinions["review"].astype(np.int64) * self.topics + opinions["topic"])[placed]
        kinds = (opinions["polarity"][placed], MENTIONED)
        keys = distinct(np.concatenate([pairs * _KINDS + kind for kind in kinds]))
        self.review, self._cell = np.divmod(keys, max(self.topics, 1) * _KINDS)

    def reviews_with(self, topic: int, kind: int) -> Integers:
        reviews: Integers = self.review[self._cell == topic * _KINDS + kind]
        return reviews

    def counts(self, part_of_review: Integers, parts: int) -> Integers:
        """The number of reviews by topic, kind and part."""
        part = part_of_review[self.review]
        cells = (self._cell * parts + part)[part != NONE]
        shape = (self.topics, _KINDS, parts)
        return np.bincount(cells, minlength=np.prod(shape)).reshape(shape)


class Breakdown:
    """Counts of reviews by topic in each part. A review whose part is `NONE` is in none."""

    def __init__(self, names: Sequence[str], part_of_review: Integers, tally: Tally) -> None:
        self.names = list(names)
        self.part_of_review = part_of_review
        self.totals = np.bincount(part_of_review[part_of_review != NONE], minlength=len(names))
        self.counts = tally.counts(part_of_review, len(names))

    def share(self, topic: int, kind: int, parts: range = range(1)) -> Share:
        cut = slice(parts.start, parts.stop)
        return Share(int(self.counts[topic, kind, cut].sum()), int(self.totals[cut].sum()))


def group_key(cell: str) -> str:
    """Cells with the same key are one group: case and spacing do not count."""
    return " ".join(cell.casefold().split())


def by_group(cells: Sequence[str], tally: Tally) -> Breakdown:
    """The breakdown by a column's values, largest first."""
    spellings = Counter(cells)
    keys = {cell: group_key(cell) for cell in spellings}
    usual = {keys[cell]: cell for cell, _ in reversed(spellings.most_common())}
    largest = Counter(map(keys.__getitem__, cells)).most_common(MOST_GROUPS)
    numbers = {key: number for number, (key, _) in enumerate(largest)}
    names = [usual[key] or "(blank)" for key in numbers]
    if len(usual) > len(numbers):
        names.append(f"({len(usual) - len(numbers):,} smaller groups)")
    parts = [numbers.get(keys[cell], len(numbers)) for cell in cells]
    return Breakdown(names, np.array(parts, np.int64), tally)
