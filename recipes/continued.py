"""The one-pass stage for a CPU: a finished model learns more, and stays as it was elsewhere."""

import logging
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from aspectlens.inference import heads
from aspectlens.inference.folder import read_folder
from aspectlens.inference.graph import Graph
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.training.batches import IGNORED, TAGGERS, Arrays, Inputs, Labels
from aspectlens.training.distillation import teacher_losses
from aspectlens.training.export import dither
from aspectlens.training.loss import head_losses
from aspectlens.training.network import OnePassNetwork, Scores, with_pooled_dropout
from aspectlens.training.restore import from_onnx
from aspectlens.training.trainer import Schedule, mixed_precision, rates_by_depth, take_steps
from recipes.config import Config
from recipes.corpus import Corpus, Pool
from recipes.one_pass import dev_accuracies, labelled_streams, per_piece
from recipes.sampling import Batch, Sampler
from recipes.variation import Variation

_SCHEDULE = Schedule(encoder_rate=2e-4, head_rate=2e-3, rate_decay_per_layer=0.93)
_FROZEN_SHARE = 0.4
_KEEPING_WEIGHT = 0.5

_log = logging.getLogger(__name__)


def train_further(config: Config, corpus: Corpus) -> OnePassNetwork:
    start = read_folder(config.start)
    before, encoder = Graph(start), PieceEncoder(start.tokenizer.decode())
    torch.manual_seed(config.seed)
    network = from_onnx(start.graph, start.heads)
    network.add_heads(heads.ALL_HEADS)
    network.freeze_below(round(_FROZEN_SHARE * network.encoder.config.num_hidden_layers))
    network = with_pooled_dropout(network) if config.device == "cpu" else network.to(config.device)

    def losses(batch: Batch) -> dict[str, Tensor]:
        [arrays], labels = batch.inputs, Labels.of(batch.labels, config.device)
        inputs = Inputs.of(arrays, config.device)
        with mixed_precision(network):
            scores = network(inputs, labels.styles)
        # The earlier model has a say only in the sentences whose judgements have no labels.
        unlabelled = (labels.tags[..., TAGGERS.index(heads.JUDGED)] == IGNORED).all(1)
        earlier = _scores(before, arrays, config.device, unlabelled.tolist())
        kept = teacher_losses(_rows(scores, unlabelled), earlier) if earlier else {}
        # It knew nothing of questions, so its polarities must not hold the new ones back.
        weights = {name: _KEEPING_WEIGHT * (0.3 if name == "taught target" else 1) for name in kept}
        kept = {name: weights[name] * loss for name, loss in kept.items()}
        return per_piece(head_losses(scores, labels) | kept, inputs)

    corpus = mostly_points(corpus)
    streams = labelled_streams(corpus, Variation(corpus))
    sampler = Sampler(streams, [encoder], config.budget.student_sentences, config.seed)
    take_steps(
        network,
        rates_by_depth(network, _SCHEDULE),
        sampler.steps(config.scaled(config.budget.student_steps), config.loaders),
        losses,
        config.work / "student.checkpoint",
        steps_per_checkpoint=config.steps_per_checkpoint,
    )
    _log.info("on dev: %s", dev_accuracies(network, encoder, corpus, config))
    dither(network.cpu())
    return network


def mostly_points(corpus: Corpus) -> Corpus:
    """Points are what is new, and mentions hold the hardest polarities. The rest is revision."""
    return replace(corpus, labelled=[p._replace(weight=_weight(p)) for p in corpus.labelled])


def _weight(pool: Pool) -> float:
    supervision = pool.examples[0].supervision if pool.examples else None
    if not supervision or supervision.points or pool.examples[0].kinds:
        return pool.weight
    return pool.weight * (0.06 if supervision.judged or not supervision.mentions else 0.6)


def _rows(scores: Scores, rows: Tensor) -> Scores:
    by_head = {head: values[rows] for head, values in scores.by_head.items()}
    return Scores(by_head, scores.links[rows], scores.words[rows])


def _scores(graph: Graph, arrays: Arrays, device: str, wanted: list[bool]) -> Scores | None:
    """An exported graph's scores for some rows of a batch. It is twice as fast as the network."""
    ids, mask, pieces = (arrays[name][wanted] for name in Inputs._fields)
    inputs = [tuple(row[: present.sum()].tolist()) for row, present in zip(ids, mask, strict=True)]
    if not inputs:
        return None
    outputs = graph.run(inputs)
    rows = [(outputs[each], at) for each, at in zip(inputs, pieces, strict=True)]

    def stacked(values: list[np.ndarray]) -> Tensor:
        return torch.from_numpy(np.stack(values)).to(device)

    return Scores(
        {head: stacked([row.scores[head][at] for row, at in rows]) for head in rows[0][0].scores},
        stacked([row.links[at][:, at] for row, at in rows]),
        stacked(list(pieces > 0)),
    )
