"""The first stage: targets, evidence and their polarity.

Whatever the labels say nothing about is pulled towards what the model said before.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from aspectlens.inference import heads
from aspectlens.inference.decoding import Reading
from aspectlens.inference.model import Model
from aspectlens.inference.word_scores import WordScores
from aspectlens.inference.workers import chunks
from aspectlens.records import POLARITIES, Opinion, Review
from aspectlens.training.batches import to_batch
from aspectlens.training.examples import Example, Label, Supervision, positions
from aspectlens.training.export import dither, to_onnx
from aspectlens.training.finetune.course import Course
from aspectlens.training.loss import head_losses
from aspectlens.training.network import OnePassNetwork
from aspectlens.training.restore import from_onnx
from aspectlens.training.trainer import Schedule, mixed_precision, rates_by_depth

_SCHEDULE = Schedule(encoder_rate=6e-5, head_rate=3e-4, weight_decay=0)
_KEEPING_WEIGHT = 0.01
_TAGGERS = (heads.JUDGED_TAGS, heads.MENTION_TAGS, heads.EVIDENCE_TAGS)


@dataclass(frozen=True)
class Coverage:
    """What a file's labels have. With `mentions`, its targets need not be judged."""

    targets: bool
    evidence: bool
    implicit: bool
    mentions: bool

    @classmethod
    def of(cls, reviews: list[Review], mentions: bool) -> "Coverage":
        opinions = [opinion for review in reviews for opinion in review.opinions]
        return cls(
            any(opinion.target for opinion in opinions),
            any(opinion.evidence for opinion in opinions),
            any(not o.target and (o.evidence or (o.polarity and not o.topic)) for o in opinions),
            mentions,
        )

    def __bool__(self) -> bool:
        return self.targets or self.evidence or self.implicit


class _Lesson(NamedTuple):
    example: Example
    before: Reading


def learn_opinions(
    graph: bytes, model: Model, reviews: list[Review], coverage: Coverage, course: Course
) -> bytes:
    lessons = [
        lesson
        for chunk in chunks(reviews)
        for review, _, readings in model.read(chunk, check_language=False)
        for lesson in _lessons(review, readings, coverage)
    ]
    torch.manual_seed(course.seed)
    network = from_onnx(graph)
    network.freeze_below(network.encoder.config.num_hidden_layers // 4)
    steps = course.steps(lessons, lambda lesson: len(lesson.before.window.encoded.ids))
    course.run(
        network, rates_by_depth(network, _SCHEDULE), steps, partial(_losses, network, coverage)
    )
    dither(network)
    return bytes(to_onnx(network).SerializeToString())


def _lessons(review: Review, readings: list[Reading], coverage: Coverage) -> Iterator[_Lesson]:
    scores = WordScores(readings)
    opinions = [
        replace(opinion, polarity=opinion.polarity or POLARITIES[scores.of(opinion).argmax()])
        for opinion in review.opinions
    ]
    by_window = [list(_placed(opinions, reading, coverage)) for reading in readings]
    free = [number for number, labels in enumerate(by_window) if not labels]
    if coverage.targets:
        # Nothing says which sentence an opinion with no words is in, so the likeliest gets it.
        implicit = [r.outputs.scores[heads.WHOLE_SENTENCE, heads.IMPLICIT] for r in readings]
        free = sorted(free, key=implicit.__getitem__)[-1:]
    for number in free:
        wordless = (opinion for opinion in opinions if not (opinion.target or opinion.evidence))
        by_window[number] = [_label(o, range(0), range(0), coverage) for o in wordless]
    for reading, labels in zip(readings, by_window, strict=True):
        # Someone who adds an opinion may not type its evidence.
        has_evidence = all(label.evidence or not label.judged for label in labels)
        mentions, evidence = coverage.mentions, coverage.evidence and has_evidence
        supervision = Supervision(coverage.targets, coverage.targets and mentions, evidence)
        words = [word.form for word in reading.window.words]
        yield _Lesson(Example(words, list(dict.fromkeys(labels)), supervision), reading)


def _placed(opinions: list[Opinion], reading: Reading, coverage: Coverage) -> Iterator[Label]:
    words = reading.window.words
    for opinion in opinions:
        target, evidence = positions(opinion.target, words), positions(opinion.evidence, words)
        if target or evidence:
            yield _label(opinion, target, evidence, coverage)


def _label(opinion: Opinion, target: range, evidence: range, coverage: Coverage) -> Label:
    polarity = opinion.polarity or "neutral"
    only_named = polarity == "neutral" and not evidence and (coverage.mentions or opinion.topic)
    return Label(target, evidence, polarity, judged=not only_named, mention=coverage.mentions)


def _losses(network: OnePassNetwork, coverage: Coverage, step: list[_Lesson]) -> dict[str, Tensor]:
    batch = to_batch([(example, before.window.encoded) for example, before in step])
    with mixed_precision():
        scores, links = network(batch.ids, batch.mask, batch.dialect)
    sums = head_losses(scores, links, batch)
    if not coverage.implicit:
        del sums["sentence"], sums["implicit"]
    kept = [_drift(scores[row], links[row], lesson) for row, lesson in enumerate(step)]
    sums["keeping"] = _KEEPING_WEIGHT * torch.stack(kept).sum()
    return {name: loss / batch.mask.sum() for name, loss in sums.items()}


def _drift(scores: Tensor, links: Tensor, lesson: _Lesson) -> Tensor:
    supervision, before = lesson.example.supervision, lesson.before.outputs
    weights = torch.full([heads.SCORE_COLUMNS], 0.1)
    taught = (supervision.judged, supervision.mentions, supervision.evidence)
    for columns, is_taught in zip(_TAGGERS, taught, strict=True):
        weights[columns] = float(not is_taught)
    count = len(before.scores)
    drift = (weights * (scores[:count] - torch.tensor(before.scores)) ** 2).sum()
    link_drift = ((links[:count, :count] - torch.tensor(before.links)) ** 2).sum() / count
    return drift + link_drift * (not supervision.evidence)
