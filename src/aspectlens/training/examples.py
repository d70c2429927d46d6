"""Labelled reviews as sentences of words, with the labels that each head learns from."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from aspectlens.records import Opinion, Polarity, Review, Span
from aspectlens.text.sentences import Word, split_sentences, words_touching


@dataclass(frozen=True)
class Supervision:
    """What a data set labels in full, and so which heads it may train.

    Sets that draw their spans their own way share a `dialect` above 0. A dialect adds its own
    term to the taggers in training, and is left out of the exported model.
    """

    judged: bool = False
    mentions: bool = False
    evidence: bool = False
    dialect: int = 0
    evidence_dialect: int = 0  # for a set whose targets are drawn the usual way

    @property
    def dialects(self) -> tuple[int, int, int]:
        """Of the three taggers."""
        return self.dialect, self.dialect, self.evidence_dialect or self.dialect


class Label(NamedTuple):
    """An opinion by word positions. An empty range stands for no span.

    A model that gave the label may add its `shares` of belief in each polarity.
    """

    target: range
    evidence: range
    polarity: Polarity
    judged: bool
    mention: bool
    shares: tuple[float, ...] = ()


class Example(NamedTuple):
    words: list[str]
    labels: list[Label]
    supervision: Supervision


def sentence_examples(review: Review, supervision: Supervision) -> Iterator[Example]:
    for words, placed in labelled_sentences(review):
        labels = (_label(*opinion_and_spans, supervision) for opinion_and_spans in placed)
        yield Example(words, list(dict.fromkeys(filter(None, labels))), supervision)


def labelled_sentences(
    review: Review,
) -> Iterator[tuple[list[str], list[tuple[Opinion, range, range]]]]:
    """Each sentence's words, and its opinions with the positions of their target and evidence."""
    sentences = list(split_sentences(review.text))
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
