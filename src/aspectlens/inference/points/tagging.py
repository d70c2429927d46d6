"""From a window's scores to its quotes and headings."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aspectlens.inference import heads
from aspectlens.inference.folder import Thresholds
from aspectlens.inference.graph import Floats
from aspectlens.inference.scored import ScoredWindow
from aspectlens.inference.tagging import Tagged, softmax, without_loose_ends
from aspectlens.text.clauses import separates, with_its_negation, without_conjunctions

_POINT_KINDS = len(heads.POINT_KINDS)
_TINY = 1e-6


class Stretch(NamedTuple):
    """A quote or a heading, with the share of its words' votes that each of `heads.KINDS` has."""

    span: Tagged
    votes: Floats

    @property
    def asks(self) -> str | None:
        """What a heading asks for. None for a quote."""
        return asks_of(self.votes) if self.votes[_POINT_KINDS:].sum() > 0.5 else None


def asks_of(votes: Floats) -> str:
    return heads.ASKS[int(votes[_POINT_KINDS:].argmax())]


def votes_of(scored: ScoredWindow, words: range) -> Floats:
    votes: Floats = softmax(scored.by_word(heads.KIND)[words.start : words.stop]).mean(0)
    return votes


def may_have_heading(scored: ScoredWindow) -> bool:
    """A quick look, which spares most sentences a second decoding."""
    return bool(scored.by_word(heads.KIND).argmax(-1).max() >= _POINT_KINDS)


def find_stretches(
    scored: ScoredWindow, thresholds: Thresholds, faint: bool = False
) -> list[Stretch]:
    """With `faint`, also those that are too unsure to stand by themselves."""
    shares, words = softmax(scored.by_word(heads.QUOTE)), scored.window.words
    outside = shares[:, heads.OUTSIDE].tolist()
    stretches = []
    cost = math.log(max(thresholds.cut, _TINY))
    edges = [0.0, *(0 if any(map(separates, pair)) else cost for pair in pairwise(words))]
    runs = _likeliest_runs(shares, thresholds.support if faint else thresholds.quote, edges)
    goes_on = (shares[:, heads.INSIDE] > thresholds.tail) & (np.array(edges) < 0)
    for run in _with_tails(runs, goes_on.tolist()):
        if span := without_loose_ends(words, without_conjunctions(words, run)):
            probability = 1 - sum(outside[span.start : span.stop]) / len(span)
            tagged = Tagged(with_its_negation(words, span.start), span.stop, probability)
            stretches.append(Stretch(tagged, votes_of(scored, span)))
    return stretches


def holding(points: list[Stretch], words: range) -> Stretch | None:
    """The point that has the most of these words."""

    def shared(point: Stretch) -> int:
        return min(point.span.stop, words.stop) - max(point.span.start, words.start)

    return max((point for point in points if shared(point) > 0), key=shared, default=None)


def _with_tails(runs: list[range], goes_on: list[bool]) -> Iterator[range]:
    """Each run, with the unsure words after it that its clause goes on with."""
    for run, limit in zip(runs, [*(run.start for run in runs[1:]), len(goes_on)], strict=False):
        yield range(run.start, next((i for i in range(run.stop, limit) if not goes_on[i]), limit))


def _likeliest_runs(shares: Floats, threshold: float, edges: list[float]) -> list[range]:
    """Viterbi's best path on which every span has a beginning: one unsure word breaks no quote.

    `edges` has what it adds to a path's score that a span begins or ends before each word.
    """
    threshold = min(max(threshold, _TINY), 1 - _TINY)
    lean = math.log(threshold / (1 - threshold))
    # The best paths that end outside and within a span, each as its score and its spans.
    out: tuple[float, tuple[range, ...]] = (0.0, ())
    within: tuple[float, tuple[range, ...]] = (0.0, (range(0),))
    for position, (outside, begin, inside) in enumerate(np.log(shares + 1e-9).tolist()):
        ended = (within[0] + edges[position], within[1])
        score, spans = out if out[0] >= ended[0] else ended
        begin += edges[position]
        out = (score + outside + lean, spans)
        if score + begin > within[0] + inside:
            within = (score + begin, (*spans, range(position, position + 1)))
        else:
            *earlier, last = within[1]
            within = (within[0] + inside, (*earlier, range(last.start, position + 1)))
    return list((out if out[0] >= within[0] else within)[1])
