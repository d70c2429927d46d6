"""The multilingual one-pass stage. The English teacher also teaches through translations."""

import logging
from dataclasses import replace
from random import Random

from torch import Tensor

from aspectlens.inference.pieces import PieceEncoder
from aspectlens.training.distillation import teacher_losses
from aspectlens.training.examples import Example, Original, Supervision
from aspectlens.training.network import OnePassNetwork, Scores
from recipes import one_pass
from recipes.config import Config
from recipes.corpus import Corpus
from recipes.multilingual.alignment import align, carried_over
from recipes.multilingual.corpus import ForeignCorpus
from recipes.pretrained import load_encoder, tokenizer_json
from recipes.sampling import Stream
from recipes.variation import MARKERS, Variation

_SHARES = {"english": 0.5, "labelled": 0.2, "translated": 0.3}
_MARKED_SHARE = 0.1
# English alone would wear away the other languages, so the encoder moves less.
_SCHEDULE = replace(one_pass.STUDENT_SCHEDULE, encoder_rate=3.5e-4, rate_decay_per_layer=0.82)
_NO_ORIGINAL = ["."]

_log = logging.getLogger(__name__)


def streams(config: Config, corpus: Corpus, foreign: ForeignCorpus) -> list[Stream]:
    encoder = PieceEncoder(tokenizer_json(config.encoder))
    network = load_encoder(config.encoder).to(config.device)
    aligned = list(align(foreign.translations, network, encoder).items())

    def translated(number: int, random: Random) -> Example:
        (english, words), places = aligned[number]
        if random.random() < 0.3 and len(words) > 1 and words[-1] in ".!。।":
            words, places = words[:-1], places[:-1]
        marker = random.choice(MARKERS) if random.random() < _MARKED_SHARE else None
        original = Original(list(english), places)
        return Example(list(words), [], Supervision(), marker=marker, original=original)

    def untaught(stream: Stream) -> Stream:
        def example(number: int, random: Random) -> Example:
            drawn = stream.example(number, random)
            return drawn._replace(original=Original(_NO_ORIGINAL, [0] * len(drawn.words)))

        return stream._replace(example=example)

    variation = Variation(corpus)
    labelled = one_pass.labelled_streams(replace(corpus, labelled=foreign.labelled), variation)
    return [
        *one_pass.with_total(one_pass.student_streams(corpus), _SHARES["english"]),
        *one_pass.with_total(list(map(untaught, labelled)), _SHARES["labelled"]),
        Stream(_SHARES["translated"], len(aligned), translated),
    ]


def train_student(
    config: Config, corpus: Corpus, mixture: list[Stream], teacher: OnePassNetwork
) -> OnePassNetwork:
    return one_pass.train_student(config, corpus, teacher, mixture, _SCHEDULE, _taught_losses)


def _taught_losses(ours: Scores, taught: Scores, places: Tensor) -> dict[str, Tensor]:
    return teacher_losses(ours, carried_over(taught, places, ours))
