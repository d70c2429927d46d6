"""A window of a review, with the graph's scores for it."""

from dataclasses import dataclass

from aspectlens.inference import heads
from aspectlens.inference.graph import Floats, Outputs
from aspectlens.inference.tagging import Tagged, evidence_spans, sigmoid, tagged_spans
from aspectlens.inference.windows import Window
from aspectlens.records import Span
from aspectlens.text.sentences import words_touching


@dataclass(frozen=True)
class ScoredWindow:
    """The graph's outputs for a window of `text`, to be looked up by word and by span."""

    text: str
    window: Window
    outputs: Outputs
    question: str | None = None

    def pieces(self, span: Tagged | None) -> list[int]:
        """The first piece of each word. No span stands for the sentence as a whole."""
        first_pieces = self.window.encoded.first_pieces
        return first_pieces[span.start : span.stop] if span else [heads.WHOLE_SENTENCE]

    def by_word(self, head: str) -> Floats:
        return self.outputs.scores[head][self.window.encoded.first_pieces]

    def mean(self, head: str, span: Tagged | None) -> Floats:
        mean: Floats = self.outputs.scores[head][self.pieces(span)].mean(0)
        return mean

    def evidence(self, threshold: float) -> list[Tagged]:
        return evidence_spans(self.by_word(heads.EVIDENCE), self.window.words, threshold)

    def targets(self, tagger: str, threshold: float) -> list[Tagged]:
        """A tagger's spans that have a letter or a digit, where evidence may be an emoji."""
        words = self.window.words
        return [
            span
            for span in tagged_spans(self.by_word(tagger), words, threshold)
            if any(word.form[0].isalnum() for word in words[span.start : span.stop])
        ]

    def link(self, evidence: Tagged, target: Tagged | None) -> float:
        return sigmoid(self.outputs.links[self.pieces(evidence)][:, self.pieces(target)].mean())

    def positions(self, span: Span | None) -> range:
        return words_touching(self.window.words, span.start, span.end) if span else range(0)

    def located(self, span: Tagged | range | None) -> Span | None:
        words = self.window.words
        return (
            Span.of(self.text, words[span.start].start, words[span.stop - 1].end) if span else None
        )
