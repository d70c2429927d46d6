"""A key point's title: the quote of its own that says it most plainly."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import regex

from aspectlens.inference.graph import Floats

_WORD = regex.compile(r"[\p{L}\p{N}']+")
_UNCLOSED_MARK = regex.compile(r"¡(?!.*!)|¿(?!.*\?)")
_SHORT_ENOUGH, _PER_CHARACTER = 32, 0.005
_SELDOM_LAST = 0.07
_PER_RARE_WORD, _FOR_ONE_WORD, _FOR_SHOUTING = 0.03, 0.1, 0.1


def best_title(quotes: Sequence[str], typicality: Floats) -> int:
    """The quote that is typical, short, and in words that the others use too, so with no typo."""
    words = [_WORD.findall(quote.lower()) for quote in quotes]
    uses = Counter(word for some in words for word in set(some))
    flaws = [
        _PER_CHARACTER * max(len(quote) - _SHORT_ENOUGH, 0)
        + _PER_RARE_WORD * sum(uses[word] == 1 for word in own)
        + _FOR_ONE_WORD * (len(own) == 1)
        + _FOR_SHOUTING * quote.isupper()
        for quote, own in zip(quotes, words, strict=True)
    ]
    return int((typicality - np.array(flaws)).argmax())


def break_off(quotes: Sequence[str]) -> np.ndarray:
    """Which quotes end on a word that hardly ever ends one, such as "and" or "was"."""
    lasts = [quote.lower().rpartition(" ")[2] for quote in quotes]
    ends, uses = Counter(lasts), Counter(word for q in quotes for word in q.lower().split())
    return np.array([ends[word] < _SELDOM_LAST * uses[word] for word in lasts], bool)


def as_title(quote: str) -> str:
    """The quote with a capital and no end mark. A word such as "iPhone" stays as it is."""
    quote = _UNCLOSED_MARK.sub("", quote.strip(" .,;:!-，。！、"))
    return quote[:1].upper() + quote[1:] if quote.partition(" ")[0].islower() else quote
