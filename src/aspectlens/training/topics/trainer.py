"""The topic network's training, on many schemes at once."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from aspectlens.inference import heads
from aspectlens.inference.pieces import Ids, PieceEncoder
from aspectlens.inference.topics.competition import competition
from aspectlens.inference.topics.definitions import Topic
from aspectlens.inference.topics.vectors import encode_phrase, topic_parts
from aspectlens.training.topics.batches import Sentence, TopicBatch
from aspectlens.training.topics.losses import detection_losses, polarity_loss
from aspectlens.training.topics.network import TopicNetwork, TopicStates
from aspectlens.training.topics.states import EARLY, LAST, UNTOUCHED, States
from aspectlens.training.trainer import Steps, mixed_precision, take_steps

_LAYER_RATE, _HEAD_RATE, _NUMBER_RATE = 6e-4, 1e-3, 3e-3
# Without this pull towards the untouched encoder, only the names that were trained on work.
_ANCHOR_WEIGHT = 15
_ALIKE = 0.45  # the cosine of two names, above which one may stand for the other
_SHORT_PIECES = 6


class TopicTrainer:
    def __init__(self, network: TopicNetwork, states: States, encoder: PieceEncoder) -> None:
        self._network, self._states, self._encoder = network, states, encoder
        self._settings = network.settings()
        self._encoded = cache(encoder.encode)
        self._phrase_ids = cache(lambda text: encode_phrase(text, encoder).ids)

    def train(
        self, batches: Sequence[TopicBatch], checkpoint: Path, every: int = 200, pace: float = 1.0
    ) -> None:
        """`pace` multiplies every learning rate."""
        self._prepare(batches)
        groups = defaultdict(list)
        for name, parameter in self._network.named_parameters():
            rate = _LAYER_RATE if name.startswith("layers.") else _HEAD_RATE
            groups[rate if "." in name else _NUMBER_RATE].append(parameter)
        parameters = [{"params": group, "peak": pace * rate} for rate, group in groups.items()]
        take_steps(
            self._network,
            parameters,
            Steps.of(batches),
            self._losses,
            checkpoint,
            steps_per_checkpoint=every,
        )

    def _prepare(self, batches: Sequence[TopicBatch]) -> None:
        sentences = {s for batch in batches for s in (*batch.sentences, *batch.unlabelled)}
        topics = {t for batch in batches for t in (*batch.topics.values(), *batch.strangers)}
        inputs = {self._encoded(sentence.words).ids for sentence in sentences}
        inputs |= {self._phrase_ids(text) for topic in topics for text, _, _ in topic_parts(topic)}
        coded = (sentence for sentence in sentences if sentence.code is not None)
        disguises = {self._encoded(s.words).ids: self._disguised(s) for s in coded}
        self._states.add(sorted(inputs), disguises)

    def _disguised(self, sentence: Sentence) -> Ids:
        """With "x1" for its code, in as many pieces."""
        ids, first_pieces = self._encoded(sentence.words)
        start, stop = [*first_pieces, len(ids) - 1][sentence.code :][:2]
        stand_in = self._encoder.pieces("x1")
        letter, digit = stand_in[0], stand_in[-1]
        return (*ids[:start], letter, *[digit] * (stop - start - 1), *ids[stop:])

    def _read(self, inputs: list[Ids]) -> tuple[TopicStates, Tensor, Tensor]:
        """The network's states, the untouched encoder's, and how far they have drifted apart."""
        states, mask = self._states.padded(inputs)
        with mixed_precision(self._network):
            read = self._network(states[:, :, EARLY], states[:, :, LAST], mask)
        read = read._replace(meanings=read.meanings * mask[..., None])
        untouched = functional.normalize(states[:, :, UNTOUCHED].float(), dim=-1)
        return read, untouched, 1 - (read.meanings * untouched).sum() / mask.sum()

    def _vectors(self, topics: list[Topic]) -> tuple[Tensor, Tensor, Tensor]:
        """Each topic's vector, which topics are alike by name, and the drift."""
        parts = [topic_parts(topic) for topic in topics]
        inputs = sorted({self._phrase_ids(text) for p in parts for text, _, _ in p}, key=len)
        short = sum(len(ids) <= _SHORT_PIECES for ids in inputs)  # read apart, to save padding
        passes = [self._read(some) for some in (inputs[:short], inputs[short:]) if some]
        ours = functional.normalize(torch.cat([read.meanings.sum(1) for read, _, _ in passes]))
        plain = functional.normalize(torch.cat([untouched.sum(1) for _, untouched, _ in passes]))
        shares = torch.zeros(3, len(topics), len(inputs))
        for row, texts in enumerate(parts):
            for text, kind, share in texts:
                shares[kind, row, inputs.index(self._phrase_ids(text))] += share
        shares = shares.to(ours.device)
        weights = shares[0] + (self._network.part_weights[:, None, None] * shares[1:]).sum(0)
        names = shares[0] @ plain
        drift = torch.stack([drift for _, _, drift in passes]).mean()
        return functional.normalize(weights @ ours), names @ names.T > _ALIKE, drift

    def _losses(self, batch: TopicBatch) -> dict[str, Tensor]:
        vectors, alike, name_drift = self._vectors([*batch.topics.values(), *batch.strangers])
        encoded = [self._encoded(s.words) for s in (*batch.sentences, *batch.unlabelled)]
        read, _, drift = self._read([ids for ids, _ in encoded])
        losses = {"anchor": _ANCHOR_WEIGHT * (drift + name_drift / 2)}
        if count := len(batch.sentences):
            first_pieces = [torch.tensor(pieces) for _, pieces in encoded[:count]]
            pieces = torch.nn.utils.rnn.pad_sequence(first_pieces, batch_first=True).to(
                vectors.device
            )
            words = TopicStates(*(part[torch.arange(count)[:, None], pieces] for part in read))
            likeness = self._network.likeness(words, vectors)
            fit = likeness + words.head(heads.SALIENCE)
            contested = fit + competition(likeness, self._settings, torch)
            sums = detection_losses(batch, contested, pieces > 0, alike)
            sums["polarity"] = polarity_loss(batch, fit, words, pieces > 0, self._network)
            losses |= {name: loss / count for name, loss in sums.items()}
        return losses
