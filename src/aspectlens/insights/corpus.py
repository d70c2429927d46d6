"""Results in a compact form, gathered in one pass: what a report needs of each review."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from aspectlens.errors import AspectlensError
from aspectlens.inference.topics.definitions import MAX_TOPICS, name_key
from aspectlens.insights.columns import SAMPLE_REVIEWS, Columns, cell_text, find_columns
from aspectlens.records import POLARITIES, Opinion, Review

Integers = NDArray[np.int64]
POSITIVE, NEUTRAL, NEGATIVE = range(3)
NONE = -1
# Two people may well write the same short review, but not the same long one.
LONG_REVIEW_CHARACTERS = 60

_OPINION = np.dtype(
    [
        ("review", np.int32),
        ("topic", np.int32),
        ("polarity", np.int32),
        ("confidence_percent", np.int32),
        ("target", np.int32, 2),
        ("evidence", np.int32, 2),
    ]
)
_POLARITY_NUMBERS: dict[str | None, int] = {name: n for n, name in enumerate(POLARITIES)}


@dataclass
class Corpus:
    """The reviews that count. `left_out` counts the others by their status, or as `copy`.

    `opinions` has a row for each opinion, in the order of the reviews. A missing span is empty.
    """

    columns: Columns
    texts: list[str] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    cells: dict[str, list[str]] = field(default_factory=dict)
    topics: list[str] = field(default_factory=list)
    opinions: NDArray[np.void] = field(default_factory=lambda: np.zeros(0, _OPINION))
    left_out: Counter[str] = field(default_factory=Counter)
    models: list[str] = field(default_factory=list)
    copies_in_other_groups: int = 0
    without_polarity: int = 0

    def words(self, span: str) -> list[str]:
        """Each opinion's `target` or `evidence`."""
        edges = self.opinions[span]
        places = zip(self.opinions["review"], edges[:, 0], edges[:, 1], strict=True)
        return [self.texts[review][start:end] for review, start, end in places]


class Collector:
    """Builds a corpus review by review. `asked` names the topics looked for, found or not."""

    def __init__(self, columns: Columns, asked: Sequence[str] = ()) -> None:
        used = (columns.date, columns.rating, columns.group)
        self._corpus = Corpus(columns, cells={name: [] for name in used if name is not None})
        self._corpus.topics += asked
        self._topics = {name_key(name): number for number, name in enumerate(asked)}
        self._numbers = array("i")
        self._groups_of_long_reviews: dict[int, int] = {}
        self._models: dict[str | None, None] = {}
        self._rows = 0

    def add(self, review: Review) -> None:
        corpus = self._corpus
        self._models[review.model] = None
        self._rows += 1
        if reason := self._reason_to_leave_out(review):
            corpus.left_out[reason] += 1
            return
        for opinion in review.opinions:
            topic = self._number_of(opinion.topic) if opinion.topic else NONE
            self._numbers.extend((len(corpus.texts), topic, *_as_numbers(opinion, review.text)))
            corpus.without_polarity += opinion.polarity not in POLARITIES
        if len(corpus.topics) > MAX_TOPICS:
            raise AspectlensError(f"The results have over {MAX_TOPICS} topics. Merge or drop some.")
        corpus.texts.append(review.text)
        corpus.ids.append(review.id or str(self._rows))
        columns = corpus.columns
        read = {columns.date: columns.date_of(review), columns.rating: columns.rating_of(review)}
        for name, cells in corpus.cells.items():
            cells.append(read[name] if name in read else cell_text(review.meta.get(name)))

    def finish(self) -> Corpus:
        return replace(
            self._corpus,
            opinions=np.frombuffer(self._numbers, _OPINION),
            models=list(filter(None, self._models)),
        )

    def _number_of(self, topic: str) -> int:
        """The topic's number, which a name retyped in another case or spacing shares."""
        number = self._topics.setdefault(name_key(topic), len(self._topics))
        if number == len(self._corpus.topics):
            self._corpus.topics.append(topic)
        return number

    def _reason_to_leave_out(self, review: Review) -> str | None:
        if review.status != "ok":
            return review.status
        plain = " ".join(review.text.casefold().split())
        column = self._corpus.columns.group
        group = hash(column and cell_text(review.meta.get(column)).casefold())
        if (first_group := self._groups_of_long_reviews.get(hash(plain))) is not None:
            self._corpus.copies_in_other_groups += group != first_group
            return "copy"
        if len(plain) >= LONG_REVIEW_CHARACTERS:
            self._groups_of_long_reviews[hash(plain)] = group
        return None if plain else "empty"


def gather(reviews: Iterable[Review], chosen: Columns) -> Corpus:
    stream = iter(reviews)
    sample = list(islice(stream, SAMPLE_REVIEWS))
    collector = Collector(find_columns(sample, chosen))
    for review in chain(sample, stream):
        collector.add(review)
    return collector.finish()


def _as_numbers(opinion: Opinion, text: str) -> tuple[int, ...]:
    # A text from an XLSX file may have been cut before the opinion's words.
    target, evidence = (
        span if span and span.end <= len(text) else None
        for span in (opinion.target, opinion.evidence)
    )
    sure = (opinion.detection_confidence or 1) * (opinion.polarity_confidence or 1)
    return (
        _POLARITY_NUMBERS.get(opinion.polarity, NEUTRAL),
        round(100 * sure),
        *((target.start, target.end) if target else (0, 0)),
        *((evidence.start, evidence.end) if evidence else (0, 0)),
    )
