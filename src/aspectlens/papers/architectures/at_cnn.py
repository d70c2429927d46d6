"""AT-CNN (Du et al. 2017): the mean of convolution filters weighs each word's LSTM state."""

from torch import Tensor, nn

from aspectlens.papers.training import layers
from aspectlens.papers.training.layers import WIDTH
from aspectlens.papers.training.network import Inputs, Network, NetworkConfig

_FILTERS = 100


class AtCnn(Network):
    subjects = ("target", "topic")

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config)
        self.lstm = layers.Recurrent(nn.LSTM, self.vectors.width, WIDTH)
        self.convolution = layers.Trigrams(self.vectors.width, _FILTERS)

    def features(self, inputs: Inputs) -> Tensor:
        values = self.vectors(inputs.words)
        attention = self.convolution(values, inputs.mask).mean(-1, keepdim=True)
        return layers.masked_mean(attention * self.lstm(values, inputs.mask), inputs.mask)
