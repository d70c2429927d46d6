"""From a window's scores to its quotes and headings."""

import math
from typing import NamedTuple

import numpy as np

from aspectlens.inference import heads
from aspectlens.inference.graph import Floats
from aspectlens.inference.scored import ScoredWindow
from aspectlens.inference.tagging import Tagged, softmax, without_loose_ends
from aspectlens.text.clauses import with_its_negation

_POINT_KINDS = len(heads.POINT_KINDS)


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


def find_stretches(scored: ScoredWindow, threshold: float) -> list[Stretch]:
    shares, words = softmax(scored.by_word(heads.QUOTE)), scored.window.words
    outside = shares[:, heads.OUTSIDE].tolist()
    stretches = []
    for run in _likeliest_runs(shares, threshold):
        if span := without_loose_ends(words, run):
            probability = 1 - sum(outside[span.start : span.stop]) / len(span)
            tagged = Tagged(with_its_negation(words, span.start), span.stop, probability)
            stretches.append(Stretch(tagged, votes_of(scored, span)))
    return stretches


def holding(points: list[Stretch], words: range) -> Stretch | None:
    """The point that has the most of these words."""

    def shared(point: Stretch) -> int:
        return min(point.span.stop, words.stop) - max(point.span.start, words.start)

    return max((point for point in points if shared(point) > 0), key=shared, default=None)


def _likeliest_runs(shares: Floats, threshold: float) -> list[range]:
    """Viterbi's best path on which every span has a beginning: one unsure word breaks no quote."""
    threshold = min(max(threshold, 1e-6), 1 - 1e-6)
    lean = math.log(threshold / (1 - threshold))
    # The best paths that end outside and within a span, each as its score and its spans.
    out: tuple[float, tuple[range, ...]] = (0.0, ())
    within: tuple[float, tuple[range, ...]] = (0.0, (range(0),))
    for position, (outside, begin, inside) in enumerate(np.log(shares + 1e-9).tolist()):
        score, spans = out if out[0] >= within[0] else within
        out = (score + outside + lean, spans)
        if score + begin > within[0] + inside:
            within = (score + begin, (*spans, range(position, position + 1)))
        else:
            *earlier, last = within[1]
            within = (within[0] + inside, (*earlier, range(last.start, position + 1)))
    return list((out if out[0] >= within[0] else within)[1])
