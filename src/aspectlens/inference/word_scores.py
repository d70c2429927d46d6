"""Polarity scores for spans that someone else drew."""

from bisect import bisect_left, bisect_right

import numpy as np

from aspectlens.inference import heads
from aspectlens.inference.graph import Floats
from aspectlens.inference.scored import ScoredWindow
from aspectlens.records import Opinion, Span


class WordScores:
    """A review's scores by word."""

    def __init__(self, parts: list[ScoredWindow]) -> None:
        own = [(scored, i) for scored in parts for i in scored.window.own]
        self._words = [scored.window.words[i] for scored, i in own]
        self._target, self._evidence = (
            np.array([r.outputs.scores[head][r.window.encoded.first_pieces[i]] for r, i in own])
            for head in (heads.TARGET_POLARITY, heads.EVIDENCE_POLARITY)
        )
        self._sentence = np.array(
            [r.outputs.scores[heads.TARGET_POLARITY][heads.WHOLE_SENTENCE] for r, _ in own]
        )

    def of(self, opinion: Opinion) -> Floats:
        """Polarity scores of the target, or else the evidence, the quote, or the whole text."""
        if opinion.target:
            return _mean(self._target[self._touched(opinion.target)])
        if opinion.evidence:
            words = self._touched(opinion.evidence)
            return _mean(self._sentence[words]) + _mean(self._evidence[words])
        if opinion.quote:
            words = self._touched(opinion.quote)
            return _mean(self._sentence[words]) + _mean(self._target[words])
        return _mean(self._sentence)

    def _touched(self, span: Span) -> slice:
        """Every word that shares a character with the span, or else the one next to it."""
        first = bisect_right(self._words, span.start, key=lambda word: word.end)
        first = min(first, len(self._words) - 1)
        stop = bisect_left(self._words, span.end, key=lambda word: word.start)
        return slice(first, max(stop, first + 1))


def _mean(rows: Floats) -> Floats:
    mean: Floats = rows.mean(0)
    return mean
