"""The second stage: topics and their polarity, scored as they are in use. The encoder stays."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import lru_cache
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from aspectlens.inference import heads
from aspectlens.inference.folder import ModelFolder, TopicHead
from aspectlens.inference.graph import open_session
from aspectlens.inference.model import Model
from aspectlens.inference.pieces import Ids, PieceEncoder
from aspectlens.inference.topics.competition import competition, set_apart
from aspectlens.inference.topics.definitions import PRESETS, Topic, as_topics
from aspectlens.inference.topics.vectors import encode_phrase, topic_parts
from aspectlens.inference.windows import Window
from aspectlens.records import Review, words_of
from aspectlens.training.examples import positions
from aspectlens.training.export import dither, topics_to_onnx
from aspectlens.training.finetune import rehearsal
from aspectlens.training.finetune.stage import Stage, read_in_use
from aspectlens.training.restore import topics_from_onnx
from aspectlens.training.topics.batches import Sentence, TopicBatch, TopicLabel
from aspectlens.training.topics.losses import detection_losses, polarity_loss
from aspectlens.training.topics.network import TopicStates
from aspectlens.training.trainer import mixed_precision

_RATE = 3e-4
_KEEPING_WEIGHT = 10
_TOPICS_PER_STEP = 24
_REHEARSED_PHRASES, _REHEARSED_SENTENCES = 8, 12
_INPUTS_AT_ONCE, _INPUTS_REMEMBERED = 32, 4_000


class _Passage(NamedTuple):
    """The windows that some labels are known to be in. `sentence` has all their own words."""

    windows: list[Window]
    sentence: Sentence


class _Step(NamedTuple):
    """Only the `fresh` topics are read again, so a long list costs no more than a short one."""

    passages: list[_Passage]
    fresh: list[int]
    rehearsed: list[Ids]


def learn_topics(
    folder: ModelFolder,
    head: TopicHead,
    reviews: list[Review],
    topics: tuple[Topic, ...],
    stage: Stage,
) -> TopicHead:
    encoder, random = PieceEncoder(folder.tokenizer.decode()), Random(stage.seed)
    passages = [
        passage
        for review, parts in read_in_use(Model(folder), reviews)
        for passage in _passages(review, [scored.window for scored in parts])
    ]
    rehearsals = _rehearsals(encoder, random)
    steps = [
        _Step(some, _fresh(some, topics, random), next(rehearsals))
        for some in stage.steps(passages, lambda p: sum(len(w.encoded.ids) for w in p.windows))
    ]
    torch.manual_seed(stage.seed)
    student = _Student(folder.graph, head, topics, encoder)
    weights = [value for name, value in student.network.named_parameters() if "." in name]
    stage.run(student, [{"params": weights, "peak": _RATE, "weight_decay": 0}], steps, student)
    dither(student.network)
    return head._replace(graph=topics_to_onnx(student.network).SerializeToString())


def _rehearsals(encoder: PieceEncoder, random: Random) -> Iterator[list[Ids]]:
    """The presets' words, and sentences of many domains, stand for what is not to be forgotten."""
    known = (part for name in PRESETS for topic in as_topics(name) for part in topic_parts(topic))
    phrases = [encode_phrase(text, encoder).ids for text, _, _ in known]
    sentences = [encode_phrase(line, encoder).ids for line in rehearsal.sentences()]
    while True:
        yield [
            *random.sample(phrases, _REHEARSED_PHRASES),
            *random.sample(sentences, _REHEARSED_SENTENCES),
        ]


def _passages(review: Review, parts: list[Window]) -> Iterator[_Passage]:
    opinions = [opinion for opinion in review.opinions if opinion.topic]
    all_placed = all(map(words_of, opinions))
    for some in ([part] for part in parts) if all_placed else [parts]:
        words = [window.words[position] for window in some for position in window.own]
        placed = ((o, positions(o.target, words), positions(o.evidence, words)) for o in opinions)
        labels = (
            TopicLabel(str(opinion.topic), opinion.polarity, *spans)
            for opinion, *spans in placed
            if any(spans) or positions(words_of(opinion), words) or not all_placed
        )
        yield _Passage(some, Sentence((), tuple(dict.fromkeys(labels))))


def _fresh(passages: list[_Passage], topics: Sequence[Topic], random: Random) -> list[int]:
    present = {label.topic for passage in passages for label in passage.sentence.labels}
    shuffled = random.sample(range(len(topics)), len(topics))
    return sorted(shuffled, key=lambda n: topics[n].name not in present)[:_TOPICS_PER_STEP]


class _Student(nn.Module):
    vectors: Tensor

    def __init__(
        self, graph: bytes, head: TopicHead, topics: tuple[Topic, ...], encoder: PieceEncoder
    ) -> None:
        super().__init__()
        self._session, self._settings = open_session(graph), head.settings
        self._topics, self._encoder = topics, encoder
        self._states: Callable[[Ids], Tensor] = lru_cache(_INPUTS_REMEMBERED)(self._encoded)
        self.network = topics_from_onnx(head.graph)
        self.network.focus.data.fill_(head.settings.focus)
        for name, parameter in self.network.named_parameters():
            parameter.requires_grad_("." in name)
        self._before = deepcopy(self.network).requires_grad_(False)
        with torch.no_grad():
            self.register_buffer("vectors", torch.cat([self._vectors([t]) for t in topics]))

    def forward(self, step: _Step) -> dict[str, Tensor]:
        fresh = self._vectors([self._topics[number] for number in step.fresh])
        vectors = self.vectors.index_copy(0, torch.tensor(step.fresh), fresh)
        self.vectors = vectors.detach()
        words, mask = self._by_word(step.passages)
        likeness = self.network.likeness(words, set_apart(vectors, self._settings, torch))
        fit = likeness + words.head(heads.SALIENCE)
        batch = TopicBatch([p.sentence for p in step.passages], {t.name: t for t in self._topics})
        # Above 0 where it is above the model's threshold.
        least = torch.tensor(self._settings.threshold).logit(1e-6)
        contested = fit + competition(likeness, self._settings, torch) - least
        sums = detection_losses(batch, contested, mask, torch.eye(len(vectors)) > 0)
        sums["polarity"] = polarity_loss(batch, fit, words, mask, self.network)
        losses = {name: loss / len(step.passages) for name, loss in sums.items()}
        return losses | {"keeping": _KEEPING_WEIGHT * self._drift(step.rehearsed)}

    def _encoded(self, ids: Ids) -> Tensor:
        outputs = self._session.run(heads.TOPIC_INPUTS, {"ids": np.array([ids], np.int64)})
        return torch.from_numpy(np.stack(outputs, 2)[0])

    def _read(self, inputs: list[Ids], network: nn.Module) -> list[TopicStates]:
        read = {}
        by_length = iter(sorted(dict.fromkeys(inputs), key=len))
        while some := list(islice(by_length, _INPUTS_AT_ONCE)):
            states = pad_sequence([self._states(ids) for ids in some], batch_first=True)
            mask = torch.arange(states.shape[1]) < torch.tensor([*map(len, some)])[:, None]
            with mixed_precision(network):
                parts = network(*states.unbind(2), mask)
            for ids, *own in zip(some, *parts, strict=True):
                read[ids] = TopicStates(*(part[: len(ids)] for part in own))
        return [read[ids] for ids in inputs]

    def _by_word(self, passages: list[_Passage]) -> tuple[TopicStates, Tensor]:
        inputs = [window.encoded.ids for passage in passages for window in passage.windows]
        read = iter(self._read(inputs, self.network))
        rows = [
            torch.cat([torch.cat(next(read), -1)[_own_pieces(w)] for w in passage.windows])
            for passage in passages
        ]
        padded = pad_sequence(rows, batch_first=True)
        mask = torch.arange(padded.shape[1]) < torch.tensor([*map(len, rows)])[:, None]
        return TopicStates(*padded.tensor_split([-heads.TOPIC_HEADS.width], -1)), mask

    def _vectors(self, topics: list[Topic]) -> Tensor:
        settings, parts = self._settings, [topic_parts(topic) for topic in topics]
        inputs = [encode_phrase(text, self._encoder).ids for own in parts for text, _, _ in own]
        read = self._read(inputs, self.network)
        phrases = functional.normalize(torch.stack([states.meanings.mean(0) for states in read]))
        weights = [settings.weight_of(kind) * share for own in parts for _, kind, share in own]
        weighted = (phrases * torch.tensor(weights)[:, None]).split([*map(len, parts)])
        lengths = torch.tensor([settings.length_of(topic) for topic in topics])
        return functional.normalize(torch.stack([w.sum(0) for w in weighted])) * lengths[:, None]

    def _drift(self, inputs: list[Ids]) -> Tensor:
        now, before = (
            TopicStates(*map(torch.cat, zip(*self._read(inputs, network), strict=True)))
            for network in (self.network, self._before.eval())
        )
        turned = 1 - (now.meanings * before.meanings).sum(-1).mean()
        return turned + 0.05 * functional.mse_loss(now.scores, before.scores)


def _own_pieces(window: Window) -> list[int]:
    return window.encoded.first_pieces[window.own.start : window.own.stop]
