"""IAN (Ma et al. 2017): an LSTM each for sentence and target; each mean attends over the other."""

import torch
from torch import Tensor, nn

from aspectlens.papers.training import layers
from aspectlens.papers.training.layers import WIDTH
from aspectlens.papers.training.network import Inputs, Network, NetworkConfig


class Ian(Network):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config, 2 * WIDTH)
        self.sentence_lstm = layers.Recurrent(nn.LSTM, self.vectors.width, WIDTH)
        self.target_lstm = layers.Recurrent(nn.LSTM, self.vectors.width, WIDTH)
        self.over_sentence = layers.BilinearAttention()
        self.over_target = layers.BilinearAttention()

    def features(self, inputs: Inputs) -> Tensor:
        sentence = self.sentence_lstm(self.vectors(inputs.words), inputs.mask)
        target = self.target_lstm(self.vectors(inputs.aspect), inputs.aspect_mask)
        sentence_mean = layers.masked_mean(sentence, inputs.mask)[:, None]
        target_mean = layers.masked_mean(target, inputs.aspect_mask)[:, None]
        of_sentence = self.over_sentence(sentence, inputs.mask, target_mean)
        of_target = self.over_target(target, inputs.aspect_mask, sentence_mean)
        return torch.cat([of_sentence, of_target], -1)[:, 0]
