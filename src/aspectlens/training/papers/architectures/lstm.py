"""The plain LSTM: its last state, with no knowledge of what is asked about."""

from torch import Tensor, nn

from aspectlens.training.papers import layers
from aspectlens.training.papers.layers import WIDTH
from aspectlens.training.papers.network import Blueprint, Inputs, Network


class Lstm(Network):
    subjects = ("target", "topic")

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        self.lstm = layers.Recurrent(nn.LSTM, self.vectors.width, WIDTH)

    def features(self, inputs: Inputs) -> Tensor:
        return layers.last_state(self.lstm(self.vectors(inputs.words), inputs.mask), inputs.mask)
