"""The one-pass model at work on a list of reviews."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from aspectlens.inference.decoding import Decoder, Reading
from aspectlens.inference.folder import ModelFolder
from aspectlens.inference.graph import Graph
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.inference.status import status_of, within
from aspectlens.inference.windows import windows
from aspectlens.inference.word_scores import WordScores
from aspectlens.records import Review, Status
from aspectlens.text.sentences import split_sentences


class Model:
    """Safe to share between threads."""

    subject = "target"

    def __init__(self, folder: ModelFolder) -> None:
        self.name = folder.name
        self.digest = folder.digest()
        self._graph = Graph(folder.graph)
        self._encoder = PieceEncoder(folder.tokenizer.decode())
        self._decoder = Decoder(folder.thresholds, folder.temperature)

    def require_analysis(self, mentions: bool) -> None:
        """It can do both styles."""

    def analyze(self, reviews: Sequence[Review], mentions: bool = False) -> list[Review]:
        decode = self._decoder.mentions if mentions else self._decoder.judged
        results = []
        for review, status, readings in self.read(reviews, check_language=True):
            opinions = [opinion for reading in readings for opinion in decode(reading)]
            results.append(replace(review, opinions=opinions, status=status, model=self.name))
        return results

    def classify(self, reviews: Sequence[Review]) -> list[Review]:
        """The same opinions with our polarities, or with none where the text cannot be read."""
        results = []
        for review, status, readings in self.read(reviews, check_language=False):
            scores = WordScores(readings)
            opinions = [
                self._decoder.with_polarity(opinion, scores.of(opinion))
                if readings and within(review.text, opinion)
                else replace(opinion, polarity=None, polarity_confidence=None)
                for opinion in review.opinions
            ]
            results.append(replace(review, opinions=opinions, status=status, model=self.name))
        return results

    def read(
        self, reviews: Sequence[Review], check_language: bool
    ) -> Iterator[tuple[Review, Status, list[Reading]]]:
        """The graph's outputs for each review, before any decoding."""
        statuses = [status_of(review.text, "en" if check_language else None) for review in reviews]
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
