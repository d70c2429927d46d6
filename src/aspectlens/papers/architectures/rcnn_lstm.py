"""RCNN-LSTM (Wang et al. 2016): a CNN encodes each clause, and an LSTM reads the clauses."""

import torch
from torch import Tensor, nn

from aspectlens.papers.training import layers
from aspectlens.papers.training.layers import WIDTH
from aspectlens.papers.training.network import Inputs, Network, NetworkConfig


class RcnnLstm(Network):
    subjects = ("target", "topic")

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config)
        self.convolution = layers.Trigrams(self.vectors.width, WIDTH)
        self.lstm = layers.Recurrent(nn.LSTM, WIDTH, WIDTH)

    def features(self, inputs: Inputs) -> Tensor:
        values = self.vectors(inputs.words)
        clause = ((inputs.clause + 1) * inputs.mask)[..., None]  # 0 is padding
        before, after = (
            value * (its_clause == clause)
            for value, its_clause in zip(
                layers.neighbours(values), layers.neighbours(clause), strict=True
            )
        )
        trigrams = self.convolution.over(before, values, after)
        numbers = torch.arange(clause.max()) + 1  # type: ignore[call-overload]
        members = clause[:, None] == numbers[:, None, None]
        regions = (trigrams[:, None] * members).max(2).values
        is_region = members.sum((2, 3)) > 0
        return layers.last_state(self.lstm(regions, is_region), is_region)
