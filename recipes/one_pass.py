"""The second and third stages: a large teacher learns the labels, and the model learns from it."""

import logging
from collections.abc import Callable
from functools import partial
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor

from aspectlens.inference import heads
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.training.batches import IGNORED, Inputs, Labels
from aspectlens.training.distillation import teacher_losses
from aspectlens.training.examples import Example, Supervision
from aspectlens.training.loss import head_losses
from aspectlens.training.network import OnePassNetwork, Scores
from aspectlens.training.trainer import Schedule, mixed_precision, rates_by_depth, take_steps
from recipes.config import Config
from recipes.corpus import Corpus, Pool
from recipes.pretrained import CaselessEncoder, load_encoder, tokenizer_json
from recipes.sampling import Batch, Sampler, Stream, piece_count, to_batch
from recipes.sources import ASTE_STYLE, DMASTE_STYLE
from recipes.variation import Variation

_TEACHER_SENTENCES = 160
_TEACHER_SCHEDULE = Schedule(encoder_rate=6e-5, head_rate=5e-4, rate_decay_per_layer=0.94)
# The lowest layers barely move, because the topic branch starts from them.
_STUDENT_SCHEDULE = Schedule(encoder_rate=6e-4, rate_decay_per_layer=0.83, weight_decay=0.02)
_LABELLED_SHARE = 0.25
_LABEL_WEIGHT = 0.5
# Most users bring app reviews, and the published scores are on restaurants and laptops.
_DOMAIN_WEIGHTS = {"apps": 2, "restaurants": 2, "electronics": 1.3}
_ANSWER_DOMAINS = ("pros-cons", "employers")
# The teacher also shows the styles of evidence that tuning blends.
_UNLABELLED = [Supervision(evidence_style=style) for style in (0, ASTE_STYLE, DMASTE_STYLE)]

TaughtLosses = Callable[[Scores, Scores, Tensor], dict[str, Tensor]]

_log = logging.getLogger(__name__)


class Teacher(NamedTuple):
    network: OnePassNetwork
    encoder: PieceEncoder


def untrained(name: str, config: Config, dropout: float) -> OnePassNetwork:
    torch.manual_seed(config.seed)
    network = OnePassNetwork(load_encoder(name, dropout))
    network.dropout.p = dropout
    return network.to(config.device)


def train_teacher(config: Config, corpus: Corpus) -> Teacher:
    """A finished teacher comes straight back from its last checkpoint."""
    teacher = untrained(config.teacher, config, dropout=0.1)
    encoder = CaselessEncoder(tokenizer_json(config.teacher))

    def losses(batch: Batch) -> dict[str, Tensor]:
        inputs, labels = (
            Inputs.of(*batch.inputs, config.device),
            Labels.of(batch.labels, config.device),
        )
        with mixed_precision(teacher):
            scores = teacher(inputs, labels.styles)
        return per_piece(head_losses(scores, labels), inputs)

    sampler = Sampler(
        labelled_streams(corpus, Variation(corpus)), [encoder], _TEACHER_SENTENCES, config.seed
    )
    take_steps(
        teacher,
        rates_by_depth(teacher, _TEACHER_SCHEDULE),
        sampler.steps(config.scaled(config.budget.teacher_steps), config.loaders),
        losses,
        config.work / "teacher.checkpoint",
        warm_up_share=0.1,
        steps_per_checkpoint=config.steps_per_checkpoint,
    )
    _log.info("teacher on dev: %s", dev_accuracies(teacher, encoder, corpus, config))
    return Teacher(teacher, encoder)


def student_streams(corpus: Corpus) -> list[Stream]:
    variation = Variation(corpus)
    streams = with_total(labelled_streams(corpus, variation), _LABELLED_SHARE)
    return streams + with_total(_unlabelled(corpus, variation), 1 - _LABELLED_SHARE)


def train_student(
    config: Config,
    corpus: Corpus,
    student: OnePassNetwork,
    teacher: Teacher,
    streams: list[Stream],
    schedule: Schedule = _STUDENT_SCHEDULE,
    taught_losses: TaughtLosses = lambda ours, taught, _places: teacher_losses(ours, taught),
) -> OnePassNetwork:
    encoder = PieceEncoder(tokenizer_json(config.encoder))
    if config.device != "cpu":
        teacher.network.encoder.bfloat16()

    def losses(batch: Batch) -> dict[str, Tensor]:
        ours, theirs = (Inputs.of(arrays, config.device) for arrays in batch.inputs)
        labels = Labels.of(batch.labels, config.device)
        places = torch.from_numpy(batch.places).to(config.device)
        with mixed_precision(student):
            with torch.no_grad():
                taught = teacher.network(theirs, labels.styles)
            scores = student(ours, labels.styles)
        labelled = {
            name: _LABEL_WEIGHT * loss for name, loss in head_losses(scores, labels).items()
        }
        return per_piece(labelled | taught_losses(scores, taught, places), ours)

    encoders = [encoder, teacher.encoder]
    sampler = Sampler(streams, encoders, config.budget.student_sentences, config.seed + 1)
    take_steps(
        student,
        rates_by_depth(student, schedule),
        sampler.steps(config.scaled(config.budget.student_steps), config.loaders),
        losses,
        config.work / "student.checkpoint",
        steps_per_checkpoint=config.steps_per_checkpoint,
    )
    _log.info("student on dev: %s", dev_accuracies(student, encoder, corpus, config))
    return student


def dev_accuracies(
    network: OnePassNetwork, encoder: PieceEncoder, corpus: Corpus, config: Config
) -> dict[str, float]:
    """For each dev set, the share of targets with the right polarity, or of words by kind."""
    accuracies = {}
    for name, examples in corpus.dev.items():
        usable = [e for e in examples if piece_count(e, [encoder]) <= heads.MAX_PIECES]
        right = []
        for start in range(0, len(usable), _TEACHER_SENTENCES):
            batch = to_batch(usable[start : start + _TEACHER_SENTENCES], [encoder])
            labels = Labels.of(batch.labels, config.device)
            with torch.no_grad(), mixed_precision(network):
                by_head = network(Inputs.of(*batch.inputs, config.device), labels.styles).by_head
            if name == "points":
                found, wanted = by_head[heads.KIND].argmax(-1), labels.word_kinds
                right += (found == wanted)[wanted != IGNORED].tolist()
            else:
                found = (labels.targets @ by_head[heads.TARGET_POLARITY])[:, 1:].argmax(-1)
                sureness, wanted = labels.target_polarity[:, 1:].max(-1)
                right += (found == wanted)[sureness == 1].tolist()
        accuracies[name] = round(100 * sum(right) / max(len(right), 1), 1)
    return accuracies


def per_piece(sums: dict[str, Tensor], inputs: Inputs) -> dict[str, Tensor]:
    pieces = inputs.mask.sum()
    return {name: loss / pieces for name, loss in sums.items()}


def labelled_streams(corpus: Corpus, variation: Variation) -> list[Stream]:
    def example(pool: Pool, number: int, random: Random) -> Example:
        return variation.labelled(pool.examples[number], pool.examples, random)

    return [
        Stream(pool.weight * len(pool.examples), len(pool.examples), partial(example, pool))
        for pool in corpus.labelled
    ]


def _unlabelled(corpus: Corpus, variation: Variation) -> list[Stream]:
    def example(domain: str, number: int, random: Random) -> Example:
        sentences = corpus.unlabelled[domain]
        plain, other = (
            Example(sentence.split(" "), [], random.choice(_UNLABELLED))
            for sentence in (sentences[number], random.choice(sentences))
        )
        return variation.unlabelled(
            plain, other, 0.5 if domain in _ANSWER_DOMAINS else 0.08, random
        )

    return [
        Stream(_DOMAIN_WEIGHTS.get(name, 1) * len(some) ** 0.7, len(some), partial(example, name))
        for name, some in corpus.unlabelled.items()
    ]


def with_total(streams: list[Stream], share: float) -> list[Stream]:
    total = sum(stream.share for stream in streams)
    return [stream._replace(share=share * stream.share / total) for stream in streams]
