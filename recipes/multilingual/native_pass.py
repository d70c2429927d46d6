"""The multilingual model's second pass: no teacher, and mostly text that is no translation."""

import logging
from dataclasses import replace

from torch import Tensor

from aspectlens.inference.pieces import PieceEncoder
from aspectlens.training.batches import Inputs, Labels
from aspectlens.training.loss import head_losses
from aspectlens.training.network import OnePassNetwork
from aspectlens.training.trainer import Schedule, mixed_precision, rates_by_depth, take_steps
from recipes.config import Config
from recipes.continued import mostly_points
from recipes.corpus import Corpus, Pool
from recipes.multilingual import sources
from recipes.multilingual.corpus import ForeignCorpus
from recipes.one_pass import dev_accuracies, labelled_streams, per_piece, with_total
from recipes.pretrained import tokenizer_json
from recipes.sampling import Batch, Sampler, Stream
from recipes.variation import Variation

_SCHEDULE = Schedule(encoder_rate=1.6e-4, head_rate=1e-3, rate_decay_per_layer=0.92)
_NATIVE, _KINDS, _TRANSLATED, _WRITTEN, _ENGLISH = 0.42, 0.07, 0.1, 0.2, 0.21
# A whole review has one label for each kind, where a sentence has a tag for each word.
_REVIEW_LABEL_WEIGHT = 3

_log = logging.getLogger(__name__)


def streams(corpus: Corpus, foreign: ForeignCorpus, written: list[Pool]) -> list[Stream]:
    by_name = {name: [] for name in (sources.KIND_SET, sources.PARALLEL_SET)}
    native = []
    for pool in foreign.labelled:
        by_name.get(pool.name, native).append(pool)
    plain, abroad = Variation(corpus), Variation(replace(corpus, labelled=written))
    parts = [
        (_NATIVE, [pool._replace(weight=pool.weight**1.5) for pool in native], plain),
        (_KINDS, by_name[sources.KIND_SET], plain),
        (_TRANSLATED, by_name[sources.PARALLEL_SET], plain),
        (_WRITTEN, written, abroad),
        (_ENGLISH, mostly_points(corpus).labelled, plain),
    ]
    return [
        stream
        for share, pools, variation in parts
        for stream in with_total(
            labelled_streams(replace(corpus, labelled=pools), variation), share
        )
    ]


def train(config: Config, corpus: Corpus, network: OnePassNetwork, mixture: list[Stream]) -> None:
    encoder = PieceEncoder(tokenizer_json(config.encoder))

    def losses(batch: Batch) -> dict[str, Tensor]:
        inputs = Inputs.of(*batch.inputs, config.device)
        labels = Labels.of(batch.labels, config.device)
        with mixed_precision(network):
            sums = head_losses(network(inputs, labels.styles), labels)
        return per_piece(sums | {"text": _REVIEW_LABEL_WEIGHT * sums["text"]}, inputs)

    sampler = Sampler(mixture, [encoder], config.budget.student_sentences, config.seed + 2)
    take_steps(
        network,
        rates_by_depth(network, _SCHEDULE),
        sampler.steps(config.scaled(config.budget.native_steps), config.loaders),
        losses,
        config.work / "native.checkpoint",
        steps_per_checkpoint=2 * config.steps_per_checkpoint,
    )
    _log.info("on dev: %s", dev_accuracies(network, encoder, corpus, config))
