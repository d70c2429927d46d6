"""RAM (Chen et al. 2017): a position-weighted Bi-LSTM memory, and hops combined by a GRU cell."""

import torch
from torch import Tensor, nn

from aspectlens.papers.training import layers
from aspectlens.papers.training.layers import WIDTH
from aspectlens.papers.training.network import Inputs, Network, NetworkConfig

_HOPS = 3


class Ram(Network):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config)
        width = self.vectors.width
        self.bilstm = layers.BiRecurrent(nn.LSTM, width, WIDTH)
        self.hops = nn.ModuleList(
            layers.AdditiveAttention(WIDTH + 1, WIDTH + width) for _ in range(_HOPS)
        )
        self.gru = nn.GRUCell(WIDTH + 1, WIDTH)

    def features(self, inputs: Inputs) -> Tensor:
        states = self.bilstm(self.vectors(inputs.words), inputs.mask)
        weights = layers.nearness(inputs.target, inputs.mask)
        offsets = layers.target_offsets(inputs.target) / inputs.mask.sum(1, keepdim=True)
        memory = torch.cat([weights[..., None] * states, offsets[..., None]], -1)
        aspect = self.vectors.mean(inputs.aspect)
        episode = torch.zeros_like(states[:, 0])
        for hop in self.hops:
            episode = self.gru(hop(memory, inputs.mask, torch.cat([episode, aspect], -1)), episode)
        return episode
