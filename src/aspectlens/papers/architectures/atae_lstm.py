"""AE-LSTM, AT-LSTM and ATAE-LSTM (Wang et al. 2016): the aspect in the input, attention or both."""

from typing import ClassVar

import torch
from torch import Tensor, nn

from aspectlens.papers.training import layers
from aspectlens.papers.training.layers import WIDTH
from aspectlens.papers.training.network import Inputs, Network, NetworkConfig


class AeLstm(Network):
    subjects = ("target", "topic")

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config)
        self.lstm = layers.Recurrent(nn.LSTM, 2 * self.vectors.width, WIDTH)

    def features(self, inputs: Inputs) -> Tensor:
        values = layers.joined_to_each(self.vectors(inputs.words), self.vectors.mean(inputs.aspect))
        return layers.last_state(self.lstm(values, inputs.mask), inputs.mask)


class AtLstm(Network):
    subjects = ("target", "topic")
    joins_aspect: ClassVar[bool] = False

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config)
        width = self.vectors.width
        self.lstm = layers.Recurrent(nn.LSTM, width * (2 if self.joins_aspect else 1), WIDTH)
        self.attention = layers.AdditiveAttention(WIDTH, width)
        self.combine = nn.Linear(2 * WIDTH, WIDTH, bias=False)

    def features(self, inputs: Inputs) -> Tensor:
        values, aspect = self.vectors(inputs.words), self.vectors.mean(inputs.aspect)
        if self.joins_aspect:
            values = layers.joined_to_each(values, aspect)
        states = self.lstm(values, inputs.mask)
        attended = self.attention(states, inputs.mask, aspect)
        last = layers.last_state(states, inputs.mask)
        return torch.tanh(self.combine(torch.cat([attended, last], -1)))


class AtaeLstm(AtLstm):
    joins_aspect = True
