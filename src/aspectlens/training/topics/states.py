"""Token states of every input, from two encoders that the topic network's training leaves alone."""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor
from transformers import BertModel

from aspectlens.inference.pieces import Ids
from aspectlens.training.network import early_layers
from aspectlens.training.trainer import device_of, mixed_precision

EARLY, LAST, UNTOUCHED = range(3)
_INPUTS_AT_ONCE = 512


class States:
    """The states of the one-pass model's encoder and of the pretrained one, kept in bfloat16."""

    def __init__(self, ours: BertModel, untouched: BertModel) -> None:
        self._ours, self._untouched = ours.eval(), untouched.eval()
        self._known: dict[Ids, Tensor] = {}

    def add(self, inputs: Iterable[Ids], disguises: dict[Ids, Ids]) -> None:
        """The untouched encoder reads an input's disguise in its place, if it has one."""
        by_length = defaultdict(list)
        for ids in inputs:
            by_length[len(ids)].append(ids)
        for alike in by_length.values():
            for start in range(0, len(alike), _INPUTS_AT_ONCE):
                some = alike[start : start + _INPUTS_AT_ONCE]
                states = self._read(some, [disguises.get(ids, ids) for ids in some])
                self._known.update(zip(some, states, strict=True))

    def padded(self, inputs: list[Ids]) -> tuple[Tensor, Tensor]:
        """States by input, piece and encoder, and the mask of the pieces that are there."""
        states = torch.nn.utils.rnn.pad_sequence([self._known[ids] for ids in inputs], True)
        mask = torch.arange(states.shape[1]) < torch.tensor([*map(len, inputs)])[:, None]
        return states, mask.to(states.device)

    def _read(self, inputs: list[Ids], disguised: list[Ids]) -> Tensor:
        device = device_of(self._ours)
        with torch.no_grad(), mixed_precision(self._ours):
            layers = self._ours(torch.tensor(inputs).to(device), output_hidden_states=True)
            plain = self._untouched(torch.tensor(disguised).to(device)).last_hidden_state
        early = layers.hidden_states[early_layers(self._ours.config)]
        return torch.stack([early, layers.last_hidden_state, plain], 2).bfloat16()
