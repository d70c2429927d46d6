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
from aspectlens.inference.folder import ModelFolder
from aspectlens.inference.model import Model
from aspectlens.inference.scored import ScoredWindow
from aspectlens.inference.word_scores import WordScores
from aspectlens.inference.workers import chunks
from aspectlens.records import POLARITIES, Opinion, Review
from aspectlens.training.batches import Inputs, Labels, input_arrays, label_arrays
from aspectlens.training.examples import Example, Label, Supervision, positions
from aspectlens.training.export import dither, to_onnx
from aspectlens.training.finetune.stage import Stage
from aspectlens.training.loss import head_losses
from aspectlens.training.network import OnePassNetwork, Scores, early_layers, with_pooled_dropout
from aspectlens.training.restore import from_onnx
from aspectlens.training.trainer import Schedule, mixed_precision, rates_by_depth

_SCHEDULE = Schedule(encoder_rate=6e-5, head_rate=3e-4, weight_decay=0)
_KEEPING_WEIGHT = 0.01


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


class _Item(NamedTuple):
    example: Example
    before: ScoredWindow


def learn_opinions(
    start: ModelFolder, model: Model, reviews: list[Review], coverage: Coverage, stage: Stage
) -> bytes:
    items = [
        item
        for chunk in chunks(reviews)
        for review, parts in zip(
            chunk, model.reader.as_written([r.text for r in chunk], None), strict=True
        )
        for item in _items(review, parts, coverage)
    ]
    torch.manual_seed(stage.seed)
    network = with_pooled_dropout(from_onnx(start.graph, start.heads))
    network.freeze_below(early_layers(network.encoder.config.num_hidden_layers))
    steps = stage.steps(items, lambda item: len(item.before.window.encoded.ids))
    stage.run(
        network, rates_by_depth(network, _SCHEDULE), steps, partial(_losses, network, coverage)
    )
    dither(network)
    return bytes(to_onnx(network).SerializeToString())


def _items(review: Review, parts: list[ScoredWindow], coverage: Coverage) -> Iterator[_Item]:
    scores = WordScores(parts)
    opinions = [
        replace(opinion, polarity=opinion.polarity or POLARITIES[scores.of(opinion).argmax()])
        for opinion in review.opinions
    ]
    by_window = [list(_placed(opinions, scored, coverage)) for scored in parts]
    free = [number for number, labels in enumerate(by_window) if not labels]
    if coverage.targets:
        # Nothing says which sentence an opinion with no words is in, so the likeliest gets it.
        implicit = [part.mean(heads.IMPLICIT, None)[0] for part in parts]
        free = sorted(free, key=implicit.__getitem__)[-1:]
    for number in free:
        wordless = (opinion for opinion in opinions if not (opinion.target or opinion.evidence))
        by_window[number] = [_label(o, range(0), range(0), coverage) for o in wordless]
    for scored, labels in zip(parts, by_window, strict=True):
        # Someone who adds an opinion may not type its evidence.
        has_evidence = all(label.evidence or not label.judged for label in labels)
        mentions, evidence = coverage.mentions, coverage.evidence and has_evidence
        supervision = Supervision(coverage.targets, coverage.targets and mentions, evidence)
        words = [word.form for word in scored.window.words]
        yield _Item(Example(words, list(dict.fromkeys(labels)), supervision), scored)


def _placed(opinions: list[Opinion], scored: ScoredWindow, coverage: Coverage) -> Iterator[Label]:
    words = scored.window.words
    for opinion in opinions:
        target, evidence = positions(opinion.target, words), positions(opinion.evidence, words)
        if target or evidence:
            yield _label(opinion, target, evidence, coverage)


def _label(opinion: Opinion, target: range, evidence: range, coverage: Coverage) -> Label:
    polarity = opinion.polarity or "neutral"
    only_named = polarity == "neutral" and not evidence and (coverage.mentions or opinion.topic)
    return Label(target, evidence, polarity, judged=not only_named, mention=coverage.mentions)


def _losses(network: OnePassNetwork, coverage: Coverage, step: list[_Item]) -> dict[str, Tensor]:
    inputs = Inputs.of(input_arrays([item.before.window.encoded for item in step]))
    labels = Labels.of(label_arrays([item.example for item in step]))
    with mixed_precision(network):
        scores = network(inputs, labels.styles)
    sums = head_losses(scores, labels)
    if not coverage.implicit:
        del sums["sentence"], sums["implicit"]
    kept = [_drift(scores, row, item) for row, item in enumerate(step)]
    sums["keeping"] = _KEEPING_WEIGHT * torch.stack(kept).sum()
    return {name: loss / inputs.mask.sum() for name, loss in sums.items()}


def _drift(scores: Scores, row: int, item: _Item) -> Tensor:
    """How far one sentence's scores have moved. A tagger that is being taught may move freely."""
    supervision, before = item.example.supervision, item.before.outputs
    taught = {
        heads.JUDGED: supervision.judged,
        heads.MENTION: supervision.mentions,
        heads.EVIDENCE: supervision.evidence,
        **dict.fromkeys((heads.QUOTE, heads.SUBJECT, heads.KIND), supervision.points),
    }
    pieces = [heads.WHOLE_SENTENCE, *item.before.window.encoded.first_pieces]
    count = len(pieces)
    drifts = [
        (float(not taught[head]) if head in taught else 0.1)
        * (now[row, :count] - torch.tensor(before.scores[head][pieces])).square().sum()
        for head, now in scores.by_head.items()
    ]
    links = scores.links[row, :count, :count] - torch.tensor(before.links[pieces][:, pieces])
    return torch.stack(drifts).sum() + links.square().sum() / count * (not supervision.evidence)
