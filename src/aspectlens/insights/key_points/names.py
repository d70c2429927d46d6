"""The names of the product and of people. Quotes are compared without them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import regex

from aspectlens.inference.model import Model
from aspectlens.insights.corpus import KINDS, NONE, Corpus
from aspectlens.insights.key_points.clustering import unit

_WORD = regex.compile(r"(\p{L}[\p{L}\p{N}\p{M}]*)(?:['’]\p{L}+)?")
_IN_MID_SENTENCE = regex.compile(r"(?<=\b\p{Ll}+ (?:\p{Lu}\w* ){0,2})\p{L}[\p{L}\p{N}\p{M}]*")
_MOST_SAMPLED, _MOST_CHECKED, _MOST_PRODUCT_NAMES = 10_000, 3_000, 12
_CAPITALISED = 0.35
_LEAST_SHARE_OF_VERDICTS, _FEWEST_VERDICTS = 0.01, 2
# A feature's name is far rarer in verdicts than in other quotes. The product's is not.
_AS_COMMON_IN_VERDICTS = 0.35
_FIRST_NAMES = ("Maria", "John", "Ahmed", "Priya", "Chen", "Sarah", "Kwame", "Ivan", "Lucy", "Tom")
_LIKE_A_FIRST_NAME = 0.5


@dataclass(frozen=True)
class Names:
    """Names in lower case. `people` count only where they are written with a capital."""

    product: frozenset[str]
    people: frozenset[str]

    def wording(self, quote: str) -> str:
        """The quote as it is compared: without names, capitals or an end mark."""
        kept = _WORD.sub(lambda word: "" if self._is_name(word[1]) else word[0], quote)
        return " ".join(kept.split()).lower().strip(" .!,")

    def has_person(self, quote: str) -> bool:
        return any(map(self._is_person, _WORD.findall(quote)))

    def _is_name(self, word: str) -> bool:
        return word.lower() in self.product or self._is_person(word)

    def _is_person(self, word: str) -> bool:
        return word[0].isupper() and word.lower() in self.people


def find_names(corpus: Corpus, model: Model, product: Sequence[str] | None = None) -> Names:
    """Tells names by how the reviews write them. `product` gives the product's, if known."""
    proper = _proper_names(corpus.texts)
    words = _product_names(corpus, proper) if product is None else _WORD.findall(" ".join(product))
    own = frozenset(map(str.lower, words))
    return Names(own, _people([name for name in proper if name not in own], model))


def _proper_names(texts: list[str]) -> list[str]:
    """Words that often have a capital in mid-sentence, the commonest first."""
    sample = texts[:: len(texts) // _MOST_SAMPLED + 1]
    spellings = Counter(word for text in sample for word in _IN_MID_SENTENCE.findall(text))
    uses, capitalised = Counter[str](), Counter[str]()
    for word, count in sorted(spellings.items()):
        uses[word.lower()] += count
        capitalised[word.lower()] += count * word[0].isupper()
    return [
        word
        for word, count in capitalised.most_common()
        if len(word) > 1 and count > _CAPITALISED * uses[word]
    ][:_MOST_CHECKED]


def _product_names(corpus: Corpus, proper: list[str]) -> list[str]:
    kinds, verdict = corpus.opinions["kind"], KINDS.index("verdict")
    verdicts, _ = in_verdicts = _word_counts(corpus, kinds == verdict)
    others = _word_counts(corpus, (kinds != verdict) & (kinds != NONE))
    least = max(_FEWEST_VERDICTS, _LEAST_SHARE_OF_VERDICTS * in_verdicts[1])
    return [
        name
        for name in proper
        if verdicts[name] >= least
        and verdicts[name] * others[1] >= _AS_COMMON_IN_VERDICTS * others[0][name] * in_verdicts[1]
    ][:_MOST_PRODUCT_NAMES]


def _word_counts(corpus: Corpus, chosen: np.ndarray) -> tuple[Counter[str], int]:
    """In how many of the chosen opinions' quotes each word stands, and out of how many."""
    rows = np.flatnonzero(chosen)
    quotes = corpus.words("quote", rows[:: len(rows) // _MOST_SAMPLED + 1])
    return Counter(w for quote in quotes for w in set(_WORD.findall(quote.lower()))), len(quotes)


def _people(names: list[str], model: Model) -> frozenset[str]:
    first_name = unit(model.quote_vectors(_FIRST_NAMES).sum(0))
    likeness = model.quote_vectors(list(map(str.title, names))) @ first_name
    return frozenset(compress(names, likeness > _LIKE_A_FIRST_NAME))
