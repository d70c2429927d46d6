"""MemNet (Tang et al. 2016): hops of attention over the position-weighted context words."""

from torch import Tensor, nn

from aspectlens.papers.training import layers
from aspectlens.papers.training.network import Inputs, Network, NetworkConfig

_HOPS = 3


class MemNet(Network):
    def __init__(self, config: NetworkConfig) -> None:
        width = config.table.shape[1]
        super().__init__(config, width)
        self.attention = layers.AdditiveAttention(width, width)
        self.carry = nn.Linear(width, width)

    def features(self, inputs: Inputs) -> Tensor:
        memory = self.vectors(inputs.words) * layers.nearness(inputs.target, inputs.mask)[..., None]
        context = inputs.mask & (inputs.target == 0)
        query = self.vectors.mean(inputs.aspect)
        for _ in range(_HOPS):
            query = self.attention(memory, context, query) + self.carry(query)
        return query
