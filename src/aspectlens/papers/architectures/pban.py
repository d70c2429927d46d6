"""PBAN (Gu et al. 2018): distance embeddings, two Bi-GRUs, and attention in both directions."""

import torch
from torch import Tensor, nn

from aspectlens.papers.training import layers
from aspectlens.papers.training.layers import WIDTH
from aspectlens.papers.training.network import Inputs, Network, NetworkConfig

_POSITION_WIDTH = 100


class Pban(Network):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config)
        width = self.vectors.width
        self.position = layers.DistanceVectors(_POSITION_WIDTH)
        self.sentence_gru = layers.BiRecurrent(nn.GRU, width + _POSITION_WIDTH, WIDTH)
        self.target_gru = layers.BiRecurrent(nn.GRU, width, WIDTH)
        self.over_sentence = layers.BilinearAttention()
        self.form = nn.Linear(WIDTH, WIDTH, bias=False)
        self.bias = nn.Parameter(torch.zeros(()))
        self.project = nn.Linear(WIDTH, WIDTH)

    def features(self, inputs: Inputs) -> Tensor:
        placed = torch.cat([self.vectors(inputs.words), self.position(inputs.target)], -1)
        sentence = self.sentence_gru(placed, inputs.mask)
        target = self.target_gru(self.vectors(inputs.aspect), inputs.aspect_mask)
        by_target_word = self.over_sentence(sentence, inputs.mask, target)
        sentence_mean = layers.masked_mean(sentence, inputs.mask)[:, None]
        scores = torch.tanh(self.form(sentence_mean) @ target.transpose(1, 2) + self.bias)
        attended = layers.attend(scores, by_target_word, inputs.aspect_mask)[:, 0]
        return torch.tanh(self.project(attended))
