"""The reviews behind a report's numbers, whole, with the places of their quotes."""

import json
from collections.abc import Collection
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from aspectlens.insights.corpus import NONE, Integers
from aspectlens.insights.figures import Figures
from aspectlens.text.cleanup import FILLER, clean

_BUDGET_BYTES = 9_000_000
_SHORTEST_INFORMATIVE = 20
_LONGEST_ID = 80
_PER_FIGURE = 20  # reviews for a topic or key point as a whole, to each one for a month or group
_SPACES = regex.compile(r"\s{2,}")


class Mention(NamedTuple):
    """An opinion of a quoted review. Its places count UTF-16 units, as a browser does.

    `sureness` ranks it among a topic's opinions, highest first, and `rank` among a key point's.
    """

    topic: int
    point: int
    polarity: int
    kind: int
    sureness: int
    rank: int
    start: int
    end: int
    target_start: int
    target_end: int


class QuotedReview(NamedTuple):
    """A review's text without its markup, and what a list of quotes says beside it."""

    id: str
    month: int
    group: int
    rating: float | None
    text: str
    mentions: list[Mention]


def choose_reviews(
    figures: Figures, detailed_topics: Collection[int], detailed_points: Collection[int]
) -> list[QuotedReview]:
    """Every review, or a sample that fits a page and has each month and group of the detailed."""
    corpus = figures.corpus
    months, groups = (
        breakdown.part_of_review if breakdown else np.full(len(corpus.texts), NONE)
        for breakdown in (figures.timeline and figures.timeline.months, figures.groups)
    )
    ranks = np.full(len(corpus.opinions), len(corpus.texts))
    for point in figures.key_points.ranked:
        ranks[point.opinions] = range(len(point.opinions))
    firsts = np.searchsorted(corpus.opinions["review"], range(len(corpus.texts) + 1))
    kept, size = {}, 0
    for review in _drawing_order(figures, [months, groups], detailed_topics, detailed_points):
        rating = figures.ratings.values[review] if figures.ratings else np.nan
        quoted = QuotedReview(
            corpus.ids[review][:_LONGEST_ID],
            int(months[review]),
            int(groups[review]),
            None if np.isnan(rating) else round(float(rating), 2),
            *_shown(figures, review, slice(firsts[review], firsts[review + 1]), ranks),
        )
        if (size := size + _embedded_size(quoted)) > _BUDGET_BYTES:
            break
        kept[review] = quoted
    return [kept[review] for review in sorted(kept)]


def _drawing_order(
    figures: Figures, parts: list[Integers], topics: Collection[int], points: Collection[int]
) -> list[int]:
    """The reviews in a random order that has the first of each figure before the second of any."""
    random, count = np.random.default_rng(0), len(figures.corpus.texts)
    shuffled = random.permutation(len(figures.corpus.opinions))
    opinions, point = figures.corpus.opinions[shuffled], figures.key_points.point_of[shuffled]
    review, topic = opinions["review"], opinions["topic"].astype(np.int64)
    turns = random.permutation(count) / _PER_FIGURE  # so that a search finds all sorts
    for series, is_detailed in (
        (topic * 3 + opinions["polarity"], np.isin(topic, list(topics))),
        (np.where(point < 0, point * 5 + opinions["kind"], point), np.isin(point, list(points))),
    ):
        np.minimum.at(turns, review, _ranks(series) / np.where(is_detailed, _PER_FIGURE, 2) - 1)
        for part in parts:
            cells = series * (part.max(initial=0) + 2) + part[review] + 1
            np.minimum.at(turns, review[is_detailed], _ranks(cells[is_detailed]) - 0.9)
    order: list[int] = np.lexsort((random.permutation(count), turns)).tolist()
    return order


def _ranks(cells: Integers) -> Integers:
    """For each entry, the number of earlier ones in its cell."""
    order = np.argsort(cells, kind="stable")
    ranks = np.empty(len(cells), np.int64)
    ranks[order] = np.arange(len(cells)) - np.searchsorted(cells[order], cells[order])
    return ranks


def _shown(
    figures: Figures, review: int, rows: slice, ranks: Integers
) -> tuple[str, list[Mention]]:
    opinions, points = figures.corpus.opinions[rows], figures.key_points.point_of[rows]
    places = list(map(_places, opinions))
    text, moved = without_markup(figures.corpus.texts[review], {n for p in places for n in p})
    return text, [
        Mention(
            int(opinion["topic"]),
            int(point),
            int(opinion["polarity"]),
            int(opinion["kind"]),
            int(opinion["confidence_percent"]) // (1 + (end - start < _SHORTEST_INFORMATIVE)),
            int(rank),
            *(moved[place] for place in (start, end, *target)),
        )
        for opinion, point, rank, (start, end, *target) in zip(
            opinions, points, ranks[rows], places, strict=True
        )
    ]


def _places(opinion: NDArray[np.void]) -> list[int]:
    """Where the quote and the target start and end. With no quote, the words that there are."""
    quote, target, evidence = (opinion[key].tolist() for key in ("quote", "target", "evidence"))
    edges = [edge for span in (quote, target, evidence) if span[1] for edge in span]
    return [min(edges, default=0), max(edges, default=0), *target]


def without_markup(text: str, places: set[int]) -> tuple[str, dict[int, int]]:
    """The text as its writer meant it, and where each of the places has moved to."""
    cleaned = _SPACES.sub(_one_space, clean(text))
    edges = sorted({0, len(text), *places})
    pieces = [cleaned[start:end].replace(FILLER, "") for start, end in pairwise(edges)]
    lengths = (len(piece.encode("utf-16-le")) // 2 for piece in pieces)
    return "".join(pieces), dict(zip(edges, accumulate(lengths, initial=0), strict=True))


def _one_space(spaces: regex.Match[str]) -> str:
    return ("\n" if "\n" in spaces[0] else " ").ljust(len(spaces[0]), FILLER)


def _embedded_size(review: QuotedReview) -> int:
    text = json.dumps(review, separators=(",", ":"), ensure_ascii=False)
    return len(text.encode("utf-8", "replace")) + 5 * sum(map(text.count, "<>&'"))  # as escaped
