"""The multilingual one-pass stage. The English model also teaches through translations."""

from dataclasses import replace
from random import Random

from torch import Tensor

from aspectlens.inference.folder import read_folder
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.training.distillation import teacher_losses
from aspectlens.training.examples import Example, Original, Supervision
from aspectlens.training.network import OnePassNetwork, Scores, early_layers, with_pooled_dropout
from aspectlens.training.restore import from_onnx
from aspectlens.training.trainer import Schedule
from recipes import one_pass
from recipes.config import Config
from recipes.continued import mostly_points
from recipes.corpus import Corpus
from recipes.multilingual.alignment import Places, align, carried_over
from recipes.multilingual.corpus import ForeignCorpus
from recipes.pretrained import load_encoder, tokenizer_json
from recipes.sampling import Stream
from recipes.variation import MARKERS, Variation

_SHARES = {"english": 0.27, "labelled": 0.45, "translated": 0.28}
_MARKED_SHARE = 0.1
_SCHEDULE = Schedule(encoder_rate=2.5e-4, head_rate=2e-3, rate_decay_per_layer=0.88)
_NO_ORIGINAL = ["."]


def aligned(config: Config, foreign: ForeignCorpus) -> Places:
    count = min(len(foreign.translations), config.scaled(config.budget.translations))
    return align(
        Random(config.seed).sample(foreign.translations, count),
        load_encoder(config.encoder).to(config.device),
        PieceEncoder(tokenizer_json(config.encoder)),
    )


def streams(corpus: Corpus, foreign: ForeignCorpus, places: Places) -> list[Stream]:
    pairs = list(places.items())

    def translated(number: int, random: Random) -> Example:
        (english, words), places = pairs[number]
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
    english = one_pass.labelled_streams(mostly_points(corpus), variation)
    labelled = one_pass.labelled_streams(replace(corpus, labelled=foreign.labelled), variation)
    return [
        *one_pass.with_total(english, _SHARES["english"]),
        *one_pass.with_total(list(map(untaught, labelled)), _SHARES["labelled"]),
        Stream(_SHARES["translated"], len(pairs), translated),
    ]


def train_student(config: Config, corpus: Corpus, mixture: list[Stream]) -> OnePassNetwork:
    english = read_folder(config.start)
    teacher = one_pass.Teacher(
        from_onnx(english.graph, english.heads).to(config.device).eval(),
        PieceEncoder(english.tokenizer.decode()),
    )
    student = one_pass.untrained(config.encoder, config, dropout=0.1)
    # These layers keep the languages together, and the topic branch starts from them.
    student.freeze_below(early_layers(student.encoder.config))
    if config.device == "cpu":
        student = with_pooled_dropout(student)
    return one_pass.train_student(
        config, corpus, student, teacher, mixture, _SCHEDULE, _taught_losses
    )


def _taught_losses(ours: Scores, taught: Scores, places: Tensor) -> dict[str, Tensor]:
    return teacher_losses(ours, carried_over(taught, places, ours))
