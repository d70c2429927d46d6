"""The plain LSTM: its last state, with no knowledge of what is asked about."""

from torch import Tensor, nn

from aspectlens.papers.training import layers
from aspectlens.papers.training.layers import WIDTH
from aspectlens.papers.training.network import Inputs, Network, NetworkConfig


class Lstm(Network):
    subjects = ("target", "topic")

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config)
        self.lstm = layers.Recurrent(nn.LSTM, self.vectors.width, WIDTH)

    def features(self, inputs: Inputs) -> Tensor:
        return layers.last_state(self.lstm(self.vectors(inputs.words), inputs.mask), inputs.mask)
