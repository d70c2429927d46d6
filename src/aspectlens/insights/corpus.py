"""Results in a compact form, gathered in one pass: what a report needs of each review."""

from array import array
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aspectlens.errors import AspectlensError
from aspectlens.inference.topics.definitions import MAX_TOPICS, name_key
from aspectlens.insights.columns import Columns
from aspectlens.insights.copies import LONG_REVIEW_CHARACTERS, identities, plain_text
from aspectlens.insights.facets import Facet, FacetCollector
from aspectlens.insights.input_files import File, Files, dates_in_one_order, ratings_on_one_scale
from aspectlens.records import POLARITIES, Kind, Opinion, Review

Integers = NDArray[np.int64]
POSITIVE, NEUTRAL, NEGATIVE = range(3)
KINDS: tuple[Kind, ...] = ("problem", "request", "praise", "verdict")
NONE = -1
_OPENING_CHARACTERS = 120
_SHARED_CELLS = 10_000

_OPINION = np.dtype(
    [
        ("review", np.int32),
        ("topic", np.int32),
        ("polarity", np.int32),
        ("confidence_percent", np.int32),
        ("target", np.int32, 2),
        ("evidence", np.int32, 2),
        ("quote", np.int32, 2),
        ("kind", np.int32),
    ]
)
_POLARITY_NUMBERS: dict[str | None, int] = {name: n for n, name in enumerate(POLARITIES)}


class LeftOut(NamedTuple):
    """A review that does not count. `copy_of` is the id of the one that counts for a copy."""

    id: str
    reason: str
    opening: str
    copy_of: str | None
    row: int  # among all the reviews that were gathered, from 0


@dataclass
class Corpus:
    """The reviews that count. The others are left out for their status, or as a `copy`.

    `opinions` has a row for each opinion, in the order of the reviews. A missing span is empty.
    `files` has each input's own columns, and `columns` the first that was found of each sort.
    """

    columns: Columns
    texts: list[str] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    dates: list[str] = field(default_factory=list)
    ratings: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    files: dict[str | None, Columns] = field(default_factory=dict)
    rating_notes: list[str] = field(default_factory=list)
    facets: list[Facet] = field(default_factory=list)
    topics: list[str] = field(default_factory=list)
    opinions: NDArray[np.void] = field(default_factory=lambda: np.zeros(0, _OPINION))
    left_out_reviews: list[LeftOut] = field(default_factory=list)
    models: list[str] = field(default_factory=list)
    languages: Counter[str | None] = field(default_factory=Counter)
    unread_languages: Counter[str | None] = field(default_factory=Counter)
    copies_in_other_groups: int = 0
    without_polarity: int = 0

    @property
    def left_out(self) -> Counter[str]:
        return Counter(review.reason for review in self.left_out_reviews)

    def words(self, span: str, rows: Integers | slice = slice(None)) -> list[str]:
        """The `target`, `evidence` or `quote` of each opinion, or of some."""
        return list(self.words_one_by_one(span, rows))

    def words_one_by_one(self, span: str, rows: Integers | slice) -> Iterator[str]:
        edges = self.opinions[span][rows]
        places = zip(self.opinions["review"][rows], edges[:, 0], edges[:, 1], strict=True)
        return (self.texts[review][start:end] for review, start, end in places)


class Collector:
    """Gathers reviews into a corpus, one at a time. `chosen` has the columns that were named."""

    def __init__(
        self, chosen: Columns, settled: Mapping[str | None, Columns] | None = None
    ) -> None:
        self._corpus, self._files = Corpus(chosen), Files(chosen, settled)
        self._topics: dict[str, int] = {}
        self._numbers = array("i")
        self._file_of_review: list[File] = []
        self._firsts: dict[Hashable, int] = {}
        self._models: dict[str | None, None] = {}
        self._facets = FacetCollector()
        self._rows = 0
        self._shared = lru_cache(_SHARED_CELLS)(str)  # equal cells are kept once

    def add(self, review: Review) -> None:
        for ready in self._files.add(review):
            self._take(*ready)

    def finish(self) -> Corpus:
        for ready in self._files.rest():
            self._take(*ready)
        self._files.require_named_columns()
        corpus, files = self._corpus, self._file_of_review
        corpus.opinions = np.frombuffer(self._numbers, _OPINION)
        corpus.models = list(filter(None, self._models))
        corpus.facets = list(self._facets.finish())
        corpus.files = {f.name: f.columns for f in self._files.by_label.values() if f.columns}
        corpus.columns = _first_found(list(corpus.files.values()))
        if len(corpus.files) > 1:
            corpus.dates = dates_in_one_order(corpus.dates, files, corpus.columns.date_order)
            corpus.ratings, corpus.rating_notes = ratings_on_one_scale(corpus.ratings, files)
        return corpus

    def _take(self, review: Review, file: File, columns: Columns) -> None:
        corpus = self._corpus
        self._models[review.model] = None
        self._rows += 1
        for asked in review.asked_topics:  # so that those never found are known too
            self._number_of(asked)
        name, date = review.id or str(self._rows), columns.date_of(review)
        group = file.group_of(review, columns)
        if left_out := self._reason_to_leave_out(review, date, group):
            reason, copy_of = left_out
            opening = review.text[:_OPENING_CHARACTERS] + "…" * bool(
                review.text[_OPENING_CHARACTERS:]
            )
            corpus.left_out_reviews.append(LeftOut(name, reason, opening, copy_of, self._rows - 1))
            if reason == "other_language":
                corpus.unread_languages[review.language] += 1
            return
        for opinion in review.opinions:
            topic = self._number_of(opinion.topic) if opinion.topic else NONE
            self._numbers.extend((len(corpus.texts), topic, *_as_numbers(opinion, review.text)))
            corpus.without_polarity += opinion.polarity not in POLARITIES
        if len(corpus.topics) > MAX_TOPICS:
            raise AspectlensError(f"The results have over {MAX_TOPICS} topics. Merge or drop some.")
        corpus.texts.append(review.text)
        corpus.ids.append(name)
        corpus.languages[review.language] += 1
        corpus.dates.append(self._shared(date))
        corpus.ratings.append(self._shared(columns.rating_of(review)))
        corpus.groups.append(self._shared(group))
        self._file_of_review.append(file)
        self._facets.add(review, but=(columns.date, columns.rating))

    def _number_of(self, topic: str) -> int:
        """The topic's number, which a name retyped in another case or spacing shares."""
        number = self._topics.setdefault(name_key(topic), len(self._topics))
        if number == len(self._corpus.topics):
            self._corpus.topics.append(topic)
        return number

    def _reason_to_leave_out(
        self, review: Review, date: str, group: str
    ) -> tuple[str, str | None] | None:
        """The reason, and for a copy the id of the review that counts."""
        if review.status != "ok":
            return review.status, None
        if not (text := plain_text(review)):
            return "empty", None
        corpus, keys = self._corpus, identities(review, text, date)
        keys += [hash(text)] * (len(text) >= LONG_REVIEW_CHARACTERS)
        first = next((self._firsts[key] for key in keys if key in self._firsts), None)
        for key in keys:
            self._firsts.setdefault(key, len(corpus.texts) if first is None else first)
        if first is None:
            return None
        corpus.copies_in_other_groups += group.casefold() != corpus.groups[first].casefold()
        return "copy", corpus.ids[first]


def gather(reviews: Iterable[Review], chosen: Columns) -> Corpus:
    collector = Collector(chosen)
    for review in reviews:
        collector.add(review)
    return collector.finish()


def distinct(numbers: NDArray[np.integer]) -> Integers:
    """In rising order. `np.unique` hashes, which takes many times as long as this sort."""
    rising = np.sort(numbers).astype(np.int64, copy=False)
    return rising[np.diff(rising, prepend=rising[:1] - 1) > 0]


def _first_found(of_files: list[Columns]) -> Columns:
    named = (pair for columns in reversed(of_files) for pair in vars(columns).items())
    return Columns(**{role: name for role, name in named if name is not None})


def _as_numbers(opinion: Opinion, text: str) -> tuple[int, ...]:
    # A text from an XLSX file may have been cut before the opinion's words.
    target, evidence, quote = (
        span if span and span.end <= len(text) else None
        for span in (opinion.target, opinion.evidence, opinion.quote)
    )
    sure = (opinion.detection_confidence or 1) * (opinion.polarity_confidence or 1)
    return (
        _POLARITY_NUMBERS.get(opinion.polarity, NEUTRAL),
        round(100 * sure),
        *((target.start, target.end) if target else (0, 0)),
        *((evidence.start, evidence.end) if evidence else (0, 0)),
        *((quote.start, quote.end) if quote else (0, 0)),
        KINDS.index(opinion.kind) if opinion.kind else NONE,
    )
