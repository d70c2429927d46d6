"""The first stage: targets, evidence, quotes, and their polarity and kind.

Whatever the labels say nothing about is pulled towards what the model said before.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import ceil
from random import Random
from typing import NamedTuple

import onnx
import torch
from torch import Tensor

from aspectlens.inference import heads
from aspectlens.inference.folder import ModelFolder
from aspectlens.inference.model import Model
from aspectlens.inference.scored import ScoredWindow
from aspectlens.inference.word_scores import WordScores
from aspectlens.records import KIND_POLARITIES, POLARITIES, Opinion, Review, answers_of, words_of
from aspectlens.training.batches import Inputs, Labels, input_arrays, label_arrays
from aspectlens.training.examples import Example, Label, Supervision, positions
from aspectlens.training.export import dither, to_onnx
from aspectlens.training.finetune import points
from aspectlens.training.finetune.coverage import Coverage
from aspectlens.training.finetune.rehearsal import Rehearsal, pieces_in
from aspectlens.training.finetune.stage import Stage, read_in_use
from aspectlens.training.loss import head_losses
from aspectlens.training.network import OnePassNetwork, Scores, early_layers, with_pooled_dropout
from aspectlens.training.restore import from_onnx
from aspectlens.training.trainer import Schedule, mixed_precision, rates_by_depth

_SCHEDULE = Schedule(encoder_rate=6e-5, head_rate=3e-4, weight_decay=0)
_KEEPING_WEIGHT = 0.01
_REHEARSED_SHARE = 0.3
# Labellers skip some targets, so a tagger that learns from them grows less sure of every one.
_TAUGHT_TARGET_THRESHOLD = 0.35


class _Item(NamedTuple):
    """`wanted` is None for a model that knows no kinds."""

    example: Example
    before: ScoredWindow
    wanted: points.Wanted | None


def learn_opinions(
    start: ModelFolder, model: Model, reviews: list[Review], coverage: Coverage, stage: Stage
) -> ModelFolder:
    steps = _steps(start, model, reviews, coverage, stage)
    torch.manual_seed(stage.seed)
    network = with_pooled_dropout(from_onnx(start.graph, start.heads))
    network.freeze_below(early_layers(network.encoder.config))
    stage.run(
        network, rates_by_depth(network, _SCHEDULE), steps, partial(_losses, network, coverage)
    )
    thresholds = start.thresholds
    if coverage.targets and not coverage.mentions:
        thresholds = replace(thresholds, judged=min(thresholds.judged, _TAUGHT_TARGET_THRESHOLD))
    return replace(start, graph=_exported(network, start.graph), thresholds=thresholds)


def _exported(network: OnePassNetwork, start: bytes) -> bytes:
    """A coded word table stays as it was, so that the quote graph can go on sharing it."""
    dither(network)
    model = to_onnx(network)
    before = {tensor.name: tensor for tensor in onnx.load_from_string(start).graph.initializer}
    for tensor in model.graph.initializer:
        if tensor.name.startswith("words."):
            tensor.CopyFrom(before[tensor.name])
    return bytes(model.SerializeToString())


def _steps(
    start: ModelFolder, model: Model, reviews: list[Review], coverage: Coverage, stage: Stage
) -> list[list[_Item]]:
    teacher = points.PointTeacher(coverage, start.thresholds) if model.knows_kinds else None
    rehearsal = Rehearsal(model, Random(stage.seed))

    def kept(scored: ScoredWindow) -> _Item:
        example = Example([word.form for word in scored.window.words], [], Supervision())
        return _Item(example, scored, points.unchanged(scored) if teacher else None)

    def with_rehearsal(step: list[_Item]) -> list[_Item]:
        longest = max(pieces_in(item.before) for item in step)
        return [*step, *map(kept, rehearsal.drawn(ceil(_REHEARSED_SHARE * len(step)), longest))]

    items = [
        item
        for review, parts in read_in_use(model, reviews)
        for item in _items(review, parts, coverage, teacher)
    ]
    # Answers are learnt under the marker that their question gets now, so it must not change.
    questions = {a.question for review in reviews for a in answers_of(review) if teacher}
    items += [kept(scored) for q in sorted(questions) for scored in model.reader.as_question(q)]
    return list(map(with_rehearsal, stage.steps(items, lambda item: pieces_in(item.before))))


def _items(
    review: Review,
    parts: list[ScoredWindow],
    coverage: Coverage,
    teacher: points.PointTeacher | None,
) -> Iterator[_Item]:
    scores = WordScores(parts)
    opinions = [_with_polarity(opinion, scores) for opinion in review.opinions]
    by_window = [list(_placed(opinions, scored, coverage)) for scored in parts]
    free = [number for number, labels in enumerate(by_window) if not labels]
    if coverage.targets:
        # Nothing says which sentence an opinion with no words is in, so the likeliest gets it.
        implicit = [part.mean(heads.IMPLICIT, None)[0] for part in parts]
        free = sorted(free, key=implicit.__getitem__)[-1:]
    for number in free:
        wordless = (opinion for opinion in opinions if not words_of(opinion))
        by_window[number] = [_label(o, range(0), range(0), coverage) for o in wordless]
    wanted = teacher.wanted(opinions, parts) if teacher else [None] * len(parts)
    for scored, labels, its_points in zip(parts, by_window, wanted, strict=True):
        # Someone who adds an opinion may not type its evidence.
        has_evidence = all(label.evidence or not label.judged for label in labels)
        mentions, evidence = coverage.mentions, coverage.evidence and has_evidence
        supervision = Supervision(coverage.targets, coverage.targets and mentions, evidence)
        words = [word.form for word in scored.window.words]
        yield _Item(Example(words, list(dict.fromkeys(labels)), supervision), scored, its_points)


def _with_polarity(opinion: Opinion, scores: WordScores) -> Opinion:
    """An opinion with no polarity gets the model's likeliest of those that its kind allows."""
    if opinion.polarity:
        return opinion
    by_polarity = dict(zip(POLARITIES, scores.of(opinion).tolist(), strict=True))
    allowed = KIND_POLARITIES[opinion.kind] if opinion.kind else POLARITIES
    return replace(opinion, polarity=max(allowed, key=by_polarity.__getitem__))


def _placed(opinions: list[Opinion], scored: ScoredWindow, coverage: Coverage) -> Iterator[Label]:
    words = scored.window.words
    for opinion in opinions:
        target, evidence = positions(opinion.target, words), positions(opinion.evidence, words)
        if target or evidence or positions(words_of(opinion), words):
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
    # The point heads learn from shares, not from the classes that `labels` can hold.
    others = {head: values for head, values in scores.by_head.items() if head not in points.HEADS}
    of_opinions = scores._replace(by_head=others)
    sums = head_losses(of_opinions, labels)
    if wanted := [item.wanted for item in step if item.wanted]:
        sums |= points.point_losses(scores, wanted)
    if not coverage.implicit:
        del sums["sentence"], sums["implicit"]
    kept = [_drift(of_opinions, row, item) for row, item in enumerate(step)]
    sums["keeping"] = _KEEPING_WEIGHT * torch.stack(kept).sum()
    return {name: loss / inputs.mask.sum() for name, loss in sums.items()}


def _drift(scores: Scores, row: int, item: _Item) -> Tensor:
    """How far one sentence's scores have moved. A tagger that is being taught may move freely."""
    supervision, before = item.example.supervision, item.before.outputs
    taught = {
        heads.JUDGED: supervision.judged,
        heads.MENTION: supervision.mentions,
        heads.EVIDENCE: supervision.evidence,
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
