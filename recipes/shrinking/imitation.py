"""A network learns to give a graph's states and scores, on sentences whose labels it ignores."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from aspectlens.inference import heads
from aspectlens.inference.folder import ModelFolder
from aspectlens.inference.graph import open_session
from aspectlens.inference.pieces import Encoded, PieceEncoder
from aspectlens.training.batches import Inputs, input_arrays
from aspectlens.training.distillation import fisher_probe, teacher_losses
from aspectlens.training.network import OnePassNetwork, early_layers
from aspectlens.training.trainer import Steps, mixed_precision, take_steps
from recipes.one_pass import per_piece
from recipes.sampling import Stream

_PIECES_PER_STEP = 2_048
# On the same sentences, Muon takes off a third more of the loss than Adam does.
_MUON = partial(torch.optim.Muon, weight_decay=0, momentum=0.9, adjust_lr_fn="match_rms_adamw")
_RATE = 4e-5  # at six times this, its noise undoes what it learns
_STATE_WEIGHT = 0.4


class Imitation:
    def __init__(self, folder: ModelFolder, streams: list[Stream]) -> None:
        self._session = open_session(folder.graph)
        self._encoder = PieceEncoder(folder.tokenizer.decode())
        self._streams = [stream for stream in streams if stream.size]

    def batches(self, seed: str) -> Iterator[Inputs]:
        """Endless. A batch holds sentences of one length, as the graph takes no padding."""
        random, shares = Random(seed), [stream.share for stream in self._streams]
        waiting: defaultdict[int, list[Encoded]] = defaultdict(list)
        # Common lengths fill their batches first, so lengths start with different room.
        room = {n: random.randint(n, _PIECES_PER_STEP) for n in range(heads.MAX_PIECES + 1)}
        while True:
            [stream] = random.choices(self._streams, shares)
            example = stream.example(random.randrange(stream.size), random)
            encoded = self._encoder.encode(example.words, example.marker)
            if (length := len(encoded.ids)) <= heads.MAX_PIECES:
                waiting[length].append(encoded)
                if length * len(waiting[length]) >= room[length]:
                    room[length] = _PIECES_PER_STEP
                    yield Inputs.of(input_arrays(waiting.pop(length)))

    def losses(self, network: OnePassNetwork, inputs: Inputs) -> dict[str, Tensor]:
        """The network keeps the graph's heads, so they also read the graph's states."""
        wanted = self._session.run(heads.TOPIC_INPUTS, {"ids": inputs.ids.numpy()})
        wanted, states = list(map(torch.from_numpy, wanted)), _states(network, inputs)
        with torch.no_grad():
            taught = network.read(wanted[-1], inputs)
        losses = per_piece(teacher_losses(network.read(states[-1], inputs), taught), inputs)
        for name, ours, theirs in zip(heads.TOPIC_INPUTS, states, wanted, strict=True):
            losses[name] = _STATE_WEIGHT * functional.mse_loss(ours, theirs) / _variance(theirs)
        return losses

    def probes(self, network: OnePassNetwork, count: int, seed: str) -> Iterator[Tensor]:
        """Random sums whose squared gradients say how far a change would raise the losses."""
        for number, inputs in enumerate(islice(self.batches(seed), count)):
            torch.manual_seed(number)
            states = _states(network, inputs)
            probe = fisher_probe(network.read(states[-1], inputs))
            for each in states:
                curvature = 2 * _STATE_WEIGHT / each.shape[-1] / _variance(each.detach())
                probe = probe + curvature.sqrt() * (each * torch.randn_like(each)).sum()
            yield probe

    def train(self, network: OnePassNetwork, steps: int, checkpoint: Path) -> None:
        matrices = [weight for weight in network.encoder.encoder.parameters() if weight.ndim == 2]
        network.requires_grad_(False)
        take_steps(
            network,
            [{"params": [matrix.requires_grad_() for matrix in matrices], "peak": _RATE}],
            Steps(steps, lambda done: islice(self.batches(checkpoint.stem), done, steps)),
            partial(self.losses, network),
            checkpoint,
            steps_per_checkpoint=100,
            make_optimizer=_MUON,
        )


def _states(network: OnePassNetwork, inputs: Inputs) -> list[Tensor]:
    """The two that the topic graph reads."""
    with mixed_precision(network):
        states = network.encoder(inputs.ids, output_hidden_states=True).hidden_states
    return [states[early_layers(network.encoder.config)].float(), states[-1].float()]


def _variance(states: Tensor) -> Tensor:
    return states.flatten(0, 1).var(0).mean()
