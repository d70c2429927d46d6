"""The distinct wordings of one kind of quote, as vectors that can be compared."""

import os
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from aspectlens.inference.graph import Floats
from aspectlens.inference.model import Model
from aspectlens.insights.corpus import KINDS, Corpus, Integers, distinct
from aspectlens.insights.key_points.clustering import unit
from aspectlens.insights.key_points.filler import Filler
from aspectlens.insights.key_points.names import Names
from aspectlens.records import Kind
from aspectlens.text.clauses import negates
from aspectlens.text.cleanup import readable

LONGEST_QUOTE = 300  # characters; the rest is not read
_AT_ONCE = 2_048
_MOST_THREADS = 8
_ARTICLE, _BODY = 4, 100  # characters
_NEARLY_ALWAYS, _FEWEST_LABELS = 0.9, 15
_STEPS_PER_UNIT = 300  # of a stored vector, whose numbers are bytes
# The mean is partly what all quotes of a kind share, and partly what most of them say: the more
# so, the fewer they are.
_SHARE_OF_THE_MEAN, _QUOTES_FOR_HALF_OF_THAT = 0.5, 30


class Wordings:
    """The quotes of one kind, without names, each wording once and in an order of its own.

    `opinions` are their rows in the corpus, and `of_opinion` has each one's wording. `quotes` has
    each wording as someone wrote it, and `counts` the number of reviews that have it. A label, such
    as "Not verified", is a site's own: it heads long reviews, and stands nowhere else.
    """

    def __init__(
        self, corpus: Corpus, kind: Kind, model: Model, names: Names, filler: Filler
    ) -> None:
        self._model, self._names, self._filler = model, names, filler
        self.opinions = np.flatnonzero(corpus.opinions["kind"] == KINDS.index(kind))
        keys, spellings = self._read(corpus)
        # Any first part of this order is a fair sample, however the reviews were sorted.
        self._keys = sorted(spellings, key=lambda k: (zlib.crc32(k.encode(errors="replace")), k))
        self._numbers = {key: number for number, key in enumerate(self._keys)}
        self.quotes = [spellings[key] for key in self._keys]
        self.of_opinion = np.array([self._numbers[key] for key in keys], np.int64)
        self._reviews = reviews = corpus.opinions["review"][self.opinions]
        pairs = distinct(self.of_opinion * len(corpus.texts) + reviews)
        self.counts = np.bincount(pairs // len(corpus.texts), minlength=len(self))
        self.has_words = np.array([any(map(str.isalpha, key)) for key in self._keys], bool)
        spans = ("quote", "target", "evidence")
        quote, target, evidence = (corpus.opinions[span][self.opinions] for span in spans)
        denies = np.array([any(map(negates, key.lower().split())) for key in self._keys], bool)
        self.lacks_judgement = (self._share(evidence[:, 1] == 0) > 0.5) & ~denies
        beyond_target = np.diff(quote)[:, 0] - np.diff(target)[:, 0]
        self.is_bare_target = self._share(beyond_target <= _ARTICLE) > 0.5
        after = np.array(list(map(len, corpus.texts)), np.int64)[reviews] - quote[:, 1]
        heads = self._share((quote[:, 0] <= _ARTICLE) & (after >= _BODY))
        self.is_label = (heads >= _NEARLY_ALWAYS) & (self.counts >= _FEWEST_LABELS)
        self._stored = self._encoded(self._keys)
        total = _SHARE_OF_THE_MEAN * self._stored.sum(0, np.int64)
        self._mean = (total / (len(self) + _QUOTES_FOR_HALF_OF_THAT)).astype(np.float32)

    def __len__(self) -> int:
        return len(self._keys)

    def vectors(self, wordings: Integers) -> Floats:
        """Unit vectors, less filler and what the file's quotes of this kind have in common."""
        return unit(self._filler.muted(self._stored[wordings] - self._mean))

    def plain_vectors(self, wordings: Integers) -> Floats:
        """Unit vectors as the model gives them, to compare with those of another kind."""
        return unit(self._stored[wordings].astype(np.float32))

    def vectors_of(self, quotes: Sequence[str]) -> Floats:
        """As `vectors`, for quotes that need not be in the corpus."""
        keys = list(map(self._key, quotes))
        unknown = [key for key in dict.fromkeys(keys) if key not in self._numbers]
        new = dict(zip(unknown, self._encoded(unknown), strict=True))
        encoded = np.array([new[k] if k in new else self._stored[self._numbers[k]] for k in keys])
        return unit(self._filler.muted(encoded - self._mean))

    def reviews_in(self, group_of: Integers, groups: int) -> Integers:
        """The number of reviews in each group, given each wording's group or a negative number."""
        of_opinions = group_of[self.of_opinion]
        pairs = distinct((self._reviews * np.int64(groups) + of_opinions)[of_opinions >= 0])
        return np.bincount(pairs % max(groups, 1), minlength=groups)

    def number_of(self, quote: str) -> int | None:
        return self._numbers.get(self._key(quote))

    def _share(self, of_opinions: np.ndarray) -> np.ndarray:
        """For each wording, the share of its opinions that something is true of."""
        shares: np.ndarray = np.bincount(self.of_opinion, of_opinions) / np.bincount(
            self.of_opinion
        )
        return shares

    def _read(self, corpus: Corpus) -> tuple[list[str], dict[str, str]]:
        """Each opinion's wording, and the plainest spelling of each wording."""
        spellings: dict[str, str] = {}

        @cache
        def key_of(written: str) -> str:
            quote = readable(written[:LONGEST_QUOTE])
            key = self._key(quote)
            spellings[key] = min(spellings.get(key, quote), quote, key=self._plainness)
            return key

        return list(map(key_of, corpus.words_one_by_one("quote", self.opinions))), spellings

    def _key(self, quote: str) -> str:
        return self._names.wording(quote)

    @staticmethod
    def _plainness(quote: str) -> tuple[int, bool, str]:
        return len(quote), quote.isupper(), quote.swapcase()

    def _encoded(self, keys: list[str]) -> np.ndarray:
        stored = np.empty((len(keys), self._model.quote_vectors([]).shape[1]), np.int8)

        def encode(start: int) -> None:
            vectors = self._model.quote_vectors(keys[start : start + _AT_ONCE])
            stored[start : start + _AT_ONCE] = (vectors * _STEPS_PER_UNIT).round().clip(-127, 127)

        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            list(pool.map(encode, range(0, len(keys), _AT_ONCE)))
        return stored


def in_parts(wordings: Integers) -> Iterator[Integers]:
    """Few enough at a time to have their vectors in memory."""
    return (wordings[start : start + _AT_ONCE] for start in range(0, len(wordings), _AT_ONCE))
