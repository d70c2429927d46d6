"""The one-pass model at work on a list of reviews."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from aspectlens.inference import heads
from aspectlens.inference.decoding import Decoder, Reading
from aspectlens.inference.folder import BUNDLED, ModelFolder, damaged, read_folder
from aspectlens.inference.graph import Floats, Graph
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.inference.windows import windows
from aspectlens.records import MAX_REVIEW_CHARACTERS, Opinion, Review, Span, Status
from aspectlens.text.cleanup import is_blank
from aspectlens.text.language import is_other_language
from aspectlens.text.sentences import split_sentences


class Model:
    """Safe to share between threads."""

    def __init__(self, folder: ModelFolder) -> None:
        self.name = folder.name
        self.digest = folder.digest()
        self._graph = Graph(folder.graph)
        self._encoder = PieceEncoder(folder.tokenizer.decode())
        self._decoder = Decoder(folder.thresholds, folder.temperature)

    def analyze(self, reviews: Sequence[Review], mentions: bool = False) -> list[Review]:
        decode = self._decoder.mentions if mentions else self._decoder.judged
        statuses = [_status(review.text, check_language=True) for review in reviews]
        results = []
        for review, status, readings in self._read(reviews, statuses):
            opinions = [opinion for reading in readings for opinion in decode(reading)]
            results.append(replace(review, opinions=opinions, status=status, model=self.name))
        return results

    def classify(self, reviews: Sequence[Review]) -> list[Review]:
        """The same opinions with our polarities, or with none where the text cannot be read."""
        statuses = [_status(review.text, check_language=False) for review in reviews]
        results = []
        for review, status, readings in self._read(reviews, statuses):
            scores = _WordScores(readings)
            opinions = [
                self._decoder.with_polarity(opinion, scores.of(opinion))
                if readings and _within(review.text, opinion)
                else replace(opinion, polarity=None, polarity_confidence=None)
                for opinion in review.opinions
            ]
            results.append(replace(review, opinions=opinions, status=status, model=self.name))
        return results

    def _read(
        self, reviews: Sequence[Review], statuses: list[Status]
    ) -> Iterator[tuple[Review, Status, list[Reading]]]:
        review_windows = [
            [
                window
                for sentence in (split_sentences(review.text) if status == "ok" else ())
                for window in windows(sentence, self._encoder)
            ]
            for review, status in zip(reviews, statuses, strict=True)
        ]
        outputs = self._graph.run(window.encoded.ids for part in review_windows for window in part)
        for review, status, part in zip(reviews, statuses, review_windows, strict=True):
            readings = [
                Reading(review.text, window, *outputs[window.encoded.ids]) for window in part
            ]
            yield review, status, readings


class _WordScores:
    """A review's scores by word, for spans that someone else drew."""

    def __init__(self, readings: list[Reading]) -> None:
        own = [(reading, i) for reading in readings for i in reading.window.own]
        self._words = [reading.window.words[i] for reading, i in own]
        self._scores = np.array([r.scores[r.window.encoded.first_pieces[i]] for r, i in own])
        self._sentence_scores = np.array([r.scores[heads.WHOLE_SENTENCE] for r, _ in own])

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


def _within(text: str, opinion: Opinion) -> bool:
    """A text from an XLSX file may have been cut before the opinion's words."""
    span = opinion.target or opinion.evidence
    return span is None or span.start < len(text)


def _mean(rows: Floats) -> Floats:
    mean: Floats = rows.mean(0)
    return mean


def _status(text: str, check_language: bool) -> Status:
    if len(text) > MAX_REVIEW_CHARACTERS:
        return "too_long"
    if is_blank(text):
        return "empty"
    return "other_language" if check_language and is_other_language(text) else "ok"


def load_model(path: Path | None = None) -> Model:
    path = path or BUNDLED
    folder = read_folder(path)
    try:
        return Model(folder)
    except Exception as error:  # the runtime and the tokenizer share no narrower type
        raise damaged(path, f"its files cannot be loaded ({error})") from error
