"""LGAJM's gate and AARCNN's attention, as polarity heads of the one-pass network.

Both papers run once for each aspect. To stay with one pass, every piece takes the aspect's part,
and a span's polarity is still the mean over its pieces. The bundled model has neither head.
"""

import torch
from torch import Tensor, nn
from transformers import BertModel

from aspectlens.inference import heads
from aspectlens.papers.architectures.aarcnn import CnnAttention
from aspectlens.papers.training import layers
from aspectlens.training.network import OnePassNetwork


class _WithHead(OnePassNetwork):
    def __init__(self, encoder: BertModel) -> None:
        super().__init__(encoder)
        self.width = encoder.config.hidden_size
        self.aspect = nn.Linear(self.width, self.width, bias=False)
        self.polarity = nn.Linear(self.width, 3)
        nn.init.zeros_(self.polarity.weight)

    def piece_scores(self, states: Tensor, mask: Tensor) -> Tensor:
        fit = self.aspect(states) @ states.mT / self.width**0.5
        added = self.polarity(self.attended(states, fit, mask.bool()))
        padding = (heads.TARGET_POLARITY.start, heads.SCORE_COLUMNS - heads.TARGET_POLARITY.stop)
        return super().piece_scores(states, mask) + nn.functional.pad(added, padding)

    def attended(self, states: Tensor, fit: Tensor, mask: Tensor) -> Tensor:
        """What each piece, as the aspect, reads from the sentence."""
        raise NotImplementedError


class WithGate(_WithHead):
    """A gate on each word shares it between attention that fades with distance, and global."""

    def __init__(self, encoder: BertModel) -> None:
        super().__init__(encoder)
        self.query = nn.Linear(self.width, self.width, bias=False)
        self.gate = nn.Linear(self.width, 1, bias=False)

    def attended(self, states: Tensor, fit: Tensor, mask: Tensor) -> Tensor:
        positions = torch.arange(states.shape[1])
        nearness = 1 - (positions[:, None] - positions).abs() / mask.sum(1)[:, None, None]
        local = layers.masked_softmax(nearness * fit.tanh(), mask[:, None])
        affinity = self.query(states) @ states.mT / self.width**0.5
        everywhere = layers.masked_softmax(affinity, mask[:, None])
        gate = self.gate(states).sigmoid().mT
        return (gate * local + (1 - gate) * everywhere) @ states


class WithCnnAttention(_WithHead):
    """Filters over trigrams weigh each word, before the aspect attends to them."""

    def __init__(self, encoder: BertModel) -> None:
        super().__init__(encoder)
        self.attention = CnnAttention(self.width, filters=100)

    def attended(self, states: Tensor, fit: Tensor, mask: Tensor) -> Tensor:
        rows = fit * self.attention(states, mask)[:, None]
        return layers.masked_softmax(rows, mask[:, None]) @ states
