"""The one-pass model at work on a list of reviews."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from aspectlens.inference.decoding import Decoder, Reading
from aspectlens.inference.folder import BUNDLED, ModelFolder, damaged, read_folder
from aspectlens.inference.graph import Graph
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.inference.windows import windows
from aspectlens.inference.word_scores import WordScores
from aspectlens.records import MAX_REVIEW_CHARACTERS, Opinion, Review, Status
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
                if readings and _within(review.text, opinion)
                else replace(opinion, polarity=None, polarity_confidence=None)
                for opinion in review.opinions
            ]
            results.append(replace(review, opinions=opinions, status=status, model=self.name))
        return results

    def read(
        self, reviews: Sequence[Review], check_language: bool
    ) -> Iterator[tuple[Review, Status, list[Reading]]]:
        """The graph's outputs for each review, before any decoding."""
        statuses = [_status(review.text, check_language) for review in reviews]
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


def _within(text: str, opinion: Opinion) -> bool:
    """A text from an XLSX file may have been cut before the opinion's words."""
    span = opinion.target or opinion.evidence
    return span is None or span.start < len(text)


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
