"""What filters, the search and the queue of checks need of every review, counted or not."""

import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from aspectlens.app.store.reviews import Stored
from aspectlens.app.store.study import Study
from aspectlens.insights.breakdown import group_key
from aspectlens.insights.columns import cell_text
from aspectlens.insights.confounders import Mask
from aspectlens.insights.corpus import NONE, Integers
from aspectlens.records import Review
from aspectlens.text.cleanup import readable

SOURCE, LANGUAGE = "source_file", "detected_language"

_TERM = re.compile(r'["“”„]([^"“”„]*)["“”]?|([^\s"“”„]+)')
_ACCENT = re.compile("[\u0300-\u036f]")
_MOST_COLUMNS = 200


class Column(NamedTuple):
    """`codes` has each review's place in `values`."""

    values: list[str]
    codes: Integers

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Column":
        numbers: dict[str, int] = {}
        codes = np.fromiter((numbers.setdefault(cell, len(numbers)) for cell in cells), np.int64)
        return cls(list(numbers), codes)

    def holds(self, wanted: Iterable[str]) -> Mask:
        keys = set(map(group_key, wanted))
        fits: Mask = np.array([group_key(value) in keys for value in self.values])[self.codes]
        return fits

    def commonest(self) -> list[tuple[str, int]]:
        spellings, counts = dict[str, str](), Counter[str]()
        for value, count in zip(self.values, np.bincount(self.codes).tolist(), strict=True):
            counts[spellings.setdefault(group_key(value), value)] += count
        return counts.most_common()


class IndexBuilder:
    def __init__(self, earlier: "Index | None") -> None:
        self._held = {text: text for text in earlier.searched} if earlier else {}
        self.numbers, self.files, self.certainty = array("q"), array("q"), array("d")
        self.searched: list[bytes] = []
        self.sources: list[str] = []
        self.languages: list[str] = []
        self.column_names: dict[str, None] = {}
        self._shared: dict[str | None, str] = {None: ""}

    def add(self, stored: Stored) -> None:
        review, shared = stored.review, self._shared
        self.numbers.append(stored.number)
        self.files.append(stored.file)
        self.certainty.append(_certainty(review))
        searched = _searched(review.text)
        self.searched.append(self._held.get(searched, searched))
        self.sources.append(shared.setdefault(review.source, review.source or ""))
        self.languages.append(shared.setdefault(review.language, review.language or ""))
        if len(self.column_names) < _MOST_COLUMNS:
            self.column_names |= dict.fromkeys(review.meta)


class Index:
    """Each array has a place for each analysed review.

    `numbers` has its number in the study, and `rows` its row in the corpus, or NONE if it is left
    out. `counted` goes the other way, from the corpus's rows to places here.
    """

    def __init__(self, study: Study, built: IndexBuilder, left_out: Sequence[int]) -> None:
        self.searched = built.searched
        self.numbers, self.files = np.array(built.numbers), np.array(built.files)
        self.certainty = np.array(built.certainty)
        self.counted = np.delete(np.arange(len(self)), list(left_out))
        self.rows = np.full(len(self), NONE)
        self.rows[self.counted] = np.arange(len(self.counted))
        self._own = {SOURCE: Column.of(built.sources), LANGUAGE: Column.of(built.languages)}
        self.column_names = [name for name in built.column_names if name not in self._own]
        # A cached method would keep a large index alive after its last use.
        self._read = lru_cache(6)(partial(_read_column, study, self.numbers))

    def __len__(self) -> int:
        return len(self.numbers)

    def place_of(self, number: int) -> int | None:
        place = int(np.searchsorted(self.numbers, number))
        return place if place < len(self) and self.numbers[place] == number else None

    def column(self, name: str) -> Column:
        """An input's column is read on first use: an export may have dozens, and long ones."""
        return self._own.get(name) or self._read(name)

    def matching(self, words: str, among: Mask) -> Mask:
        """The reviews that hold each word and each "quoted phrase", as in the report's search."""
        places = np.flatnonzero(among).tolist()
        for phrase, word in _TERM.findall(words):
            term = _searched(phrase or word)
            places = [place for place in places if term in self.searched[place]]
        found = np.zeros(len(self), bool)
        found[places] = True
        return found

    def first_of_each_text(self, places: Iterable[int]) -> Iterable[int]:
        seen: set[bytes] = set()
        for place in places:
            if (text := self.searched[place]) not in seen:
                seen.add(text)
                yield place


def _read_column(study: Study, numbers: Integers, name: str) -> Column:
    cells = {number: meta.get(name) for number, meta in study.reviews.metas()}
    return Column.of(cell_text(cells.get(number)) for number in numbers.tolist())


def _searched(text: str) -> bytes:
    """Without case or accents. In UTF-8 one emoji does not make a text four times as large."""
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", readable(text).casefold()))
    return unicodedata.normalize("NFC", bare).encode()


def _certainty(review: Review) -> float:
    """That of the least certain opinion. A review with none comes last."""
    return min(
        ((o.detection_confidence or 1) * (o.polarity_confidence or 1) for o in review.opinions),
        default=2,
    )
