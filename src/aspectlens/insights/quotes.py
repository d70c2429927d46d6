"""The quotes behind a report's numbers: one for each review, topic and polarity."""

import json
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from aspectlens.insights.corpus import NONE, Integers
from aspectlens.insights.figures import Figures

_BUDGET_BYTES = 6_000_000
_CONTEXT = 110  # characters to each side of the words that count
_LONGEST_MARKED = 260
_SHORTEST_INFORMATIVE = 25
_PER_TOPIC = 20  # quotes for a topic as a whole, to each one for a month or group of it
_SENTENCE_END = regex.compile(r"[.!?]+(?=\s|\p{Lu})|\n")
_TARGET, _EVIDENCE = 1, 2


class Quote(NamedTuple):
    """An excerpt of a review, in `pieces` marked 0 for none, 1 for a target or 2 for evidence."""

    topic: int
    polarity: int
    month: int
    group: int
    rating: float | None
    review_id: str
    pieces: list[tuple[str, int]]


class Quotes(NamedTuple):
    """A report's quotes: the surest first, and the very short or repeated last.

    `kept` is a random sample where `total` is larger.
    """

    kept: list[Quote]
    total: int


def choose_quotes(figures: Figures, detailed_topics: Collection[int]) -> Quotes:
    """The quotes that fit a page. A sample has every month and group of the `detailed_topics`."""
    corpus = figures.corpus
    opinions = corpus.opinions[corpus.opinions["topic"] != NONE]
    opinions = opinions[np.lexsort([opinions[key] for key in ("polarity", "topic", "review")])]
    keys = np.stack([opinions[key] for key in ("review", "topic", "polarity")]).astype(np.int64)
    starts = np.flatnonzero(np.diff(keys, prepend=-1).any(0))
    stops = np.r_[starts[1:], len(opinions)]
    review, topic, polarity = keys[:, starts]
    month, group = (
        breakdown.part_of_review[review] if breakdown else np.full(len(review), NONE)
        for breakdown in (figures.timeline and figures.timeline.months, figures.groups)
    )
    kept, size, seen = [], 0, set[str]()
    is_detailed = np.isin(topic, list(detailed_topics))
    for n in _drawing_order(topic * 3 + polarity, [month, group], is_detailed).tolist():
        said = opinions[starts[n] : stops[n]]
        rating = figures.ratings.values[review[n]] if figures.ratings else np.nan
        quote = Quote(
            int(topic[n]),
            int(polarity[n]),
            int(month[n]),
            int(group[n]),
            None if np.isnan(rating) else round(float(rating), 2),
            corpus.ids[review[n]][:40],
            _excerpt(corpus.texts[review[n]], said),
        )
        if (size := size + _embedded_size(quote)) > _BUDGET_BYTES:
            break
        words = "".join(text for text, _ in quote.pieces)
        says_little = len(words) < _SHORTEST_INFORMATIVE or words in seen
        seen.add(words)
        kept.append(((says_little, -int(said["confidence_percent"].max())), quote))
    return Quotes([quote for _, quote in sorted(kept, key=lambda pair: pair[0])], len(starts))


def _drawing_order(series: Integers, parts: list[Integers], is_detailed: NDArray[Any]) -> Integers:
    """A random order that has the first of each cell before the second of any."""
    order = np.random.default_rng(0).permutation(len(series))
    turn = _ranks(series[order]) / _PER_TOPIC
    for part in parts:
        cells = series * (part.max(initial=0) + 2) + part + 1
        turn = np.where(is_detailed[order], np.minimum(turn, _ranks(cells[order])), turn)
    return order[np.argsort(turn, kind="stable")]


def _ranks(cells: Integers) -> Integers:
    """For each entry, the number of earlier ones in its cell."""
    order = np.argsort(cells, kind="stable")
    ranks = np.empty(len(cells), np.int64)
    ranks[order] = np.arange(len(cells)) - np.searchsorted(cells[order], cells[order])
    return ranks


def _embedded_size(quote: Quote) -> int:
    text = json.dumps(quote, separators=(",", ":"))
    return len(text) + 5 * sum(map(text.count, "<>&'"))  # the page escapes these


def _excerpt(text: str, opinions: NDArray[np.void]) -> list[tuple[str, int]]:
    """The sentence of the surest opinion, with the spans of all of them marked."""
    surest = opinions[opinions["confidence_percent"].argmax()]
    edges = [int(edge) for key in ("target", "evidence") if surest[key][1] for edge in surest[key]]
    first = min(edges, default=0)
    last = min(max(edges, default=_LONGEST_MARKED), first + _LONGEST_MARKED, len(text))
    start, stop = max(first - _CONTEXT, 0), min(last + _CONTEXT, len(text))
    opening = closing = ""
    if ends := list(_SENTENCE_END.finditer(text, start, first + 1)):
        start = min(ends[-1].end(), first)
    elif start:
        start, opening = max(text.find(" ", start, first), start), "…"
    if end := _SENTENCE_END.search(text, last, stop):
        stop = end.end()
    elif stop < len(text):
        stop, closing = max(text.rfind(" ", last, stop), last), " …"
    marks = np.zeros(stop - start, np.int8)
    for mark, key in ((_EVIDENCE, "evidence"), (_TARGET, "target")):
        for begin, finish in opinions[key].tolist():
            marks[max(begin - start, 0) : max(finish - start, 0)] = mark
    pieces = [(opening, 0), *_runs(text[start:stop], marks), (closing, 0)]
    return [piece for piece in pieces if piece[0]]


def _runs(text: str, marks: NDArray[np.int8]) -> Iterator[tuple[str, int]]:
    start = 0
    for stop in [*(np.flatnonzero(marks[1:] != marks[:-1]) + 1).tolist(), len(text)]:
        if stop > start:
            yield text[start:stop], int(marks[start])
        start = stop
