"""Labelled reviews as sentences of words, with the labels that each head learns from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from aspectlens.records import Opinion, Polarity, Review, Span
from aspectlens.text.sentences import Splitter, Word, split_sentences, words_touching


@dataclass(frozen=True)
class Supervision:
    """What a data set labels in full, and so which heads it may train.

    Sets that draw their spans their own way share an annotation `style` above 0. A style adds its
    own term to the taggers in training, and is left out of the exported model.
    """

    judged: bool = False
    mentions: bool = False
    evidence: bool = False
    points: bool = False
    style: int = 0
    evidence_style: int = 0  # for a set whose targets are drawn the usual way

    @property
    def styles(self) -> tuple[int, int, int]:
        """The styles of the judged, mention and evidence taggers."""
        return self.style, self.style, self.evidence_style or self.style


class Label(NamedTuple):
    """An opinion by word positions. An empty range stands for no span."""

    target: range
    evidence: range
    polarity: Polarity
    judged: bool
    mention: bool


class Point(NamedTuple):
    """A quote or a heading by word positions. `kind` is one of `heads.KINDS`."""

    kind: str
    quote: range
    subjects: tuple[range, ...] = ()


class Original(NamedTuple):
    """The English of a translated sentence, and each translated word's position in it, or 0."""

    words: list[str]
    places: list[int]


class Example(NamedTuple):
    """A sentence with its labels, under the `marker` of the question that it answers.

    `kinds` is for a set that labels whole texts: whether a point of each kind is somewhere in it.
    """

    words: list[str]
    labels: list[Label]
    supervision: Supervision
    points: tuple[Point, ...] = ()
    marker: str | None = None
    kinds: tuple[tuple[str, bool], ...] = ()
    original: Original | None = None

    def spans(self) -> list[range]:
        spans = [span for label in self.labels for span in (label.target, label.evidence)]
        return spans + [span for point in self.points for span in (point.quote, *point.subjects)]

    def rewritten(self, words: list[str], move: Callable[[range], range]) -> "Example":
        """The example with other words, and each span where `move` puts it."""

        def moved(span: range) -> range:
            return move(span) if span else span

        labels = [
            label._replace(target=moved(label.target), evidence=moved(label.evidence))
            for label in self.labels
        ]
        points = tuple(
            Point(kind, moved(quote), tuple(map(moved, subjects)))
            for kind, quote, subjects in self.points
        )
        return self._replace(words=words, labels=labels, points=points)


def sentence_examples(
    review: Review, supervision: Supervision, split: Splitter = split_sentences
) -> Iterator[Example]:
    for words, placed in labelled_sentences(review, split):
        labels = (_label(*opinion_and_spans, supervision) for opinion_and_spans in placed)
        yield Example(words, list(dict.fromkeys(filter(None, labels))), supervision)


def labelled_sentences(
    review: Review, split: Splitter = split_sentences
) -> Iterator[tuple[list[str], list[tuple[Opinion, range, range]]]]:
    """Each sentence's words, and its opinions with the positions of their target and evidence."""
    sentences = list(split(review.text))
    spanless = any(not (opinion.target or opinion.evidence) for opinion in review.opinions)
    if spanless and len(sentences) > 1:
        # Nothing tells which sentence such an opinion is in, so they stay together.
        sentences = [[word for sentence in sentences for word in sentence]]
    for words in sentences:
        placed = (
            (opinion, positions(opinion.target, words), positions(opinion.evidence, words))
            for opinion in review.opinions
        )
        here = [
            (opinion, target, evidence)
            for opinion, target, evidence in placed
            if target or evidence or not (opinion.target or opinion.evidence)
        ]
        yield [word.form for word in words], here


def _label(
    opinion: Opinion, target: range, evidence: range, supervision: Supervision
) -> Label | None:
    if opinion.polarity is None:
        return None
    judged, mention = supervision.judged, supervision.mentions
    if judged and mention:
        judged = opinion.polarity != "neutral" or opinion.evidence is not None
        mention = opinion.topic != "overall"
    return Label(target, evidence, opinion.polarity, judged, mention)


def positions(span: Span | None, words: list[Word]) -> range:
    near = span and words and span.start < words[-1].end and words[0].start < span.end
    return words_touching(words, span.start, span.end) if span and near else range(0)
