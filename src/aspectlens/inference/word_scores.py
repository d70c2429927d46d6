"""Polarity scores for spans that someone else drew."""

from bisect import bisect_left, bisect_right

import numpy as np

from aspectlens.inference import heads
from aspectlens.inference.decoding import Reading
from aspectlens.inference.graph import Floats
from aspectlens.records import Opinion, Span


class WordScores:
    """A review's scores by word."""

    def __init__(self, readings: list[Reading]) -> None:
        own = [(reading, i) for reading in readings for i in reading.window.own]
        self._words = [reading.window.words[i] for reading, i in own]
        self._scores = np.array(
            [r.outputs.scores[r.window.encoded.first_pieces[i]] for r, i in own]
        )
        self._sentence_scores = np.array([r.outputs.scores[heads.WHOLE_SENTENCE] for r, _ in own])

    def of(self, opinion: Opinion) -> Floats:
        """Polarity scores of the target, or else of the evidence, or else of the whole text."""
        if opinion.target:
            return _mean(self._scores[self._touched(opinion.target), heads.TARGET_POLARITY])
        if opinion.evidence:
            words = self._touched(opinion.evidence)
            of_sentence = _mean(self._sentence_scores[words, heads.TARGET_POLARITY])
            return of_sentence + _mean(self._scores[words, heads.EVIDENCE_POLARITY])
        return _mean(self._sentence_scores[:, heads.TARGET_POLARITY])

    def _touched(self, span: Span) -> slice:
        """Every word that shares a character with the span, or else the one next to it."""
        first = bisect_right(self._words, span.start, key=lambda word: word.end)
        first = min(first, len(self._words) - 1)
        stop = bisect_left(self._words, span.end, key=lambda word: word.start)
        return slice(first, max(stop, first + 1))


def _mean(rows: Floats) -> Floats:
    mean: Floats = rows.mean(0)
    return mean
