"""AARCNN, with both read-outs and the one-way variant. The numbers are its equations'."""

from typing import ClassVar

import torch
from torch import Tensor, nn

from aspectlens.papers.runtime.passages import MAX_WORDS
from aspectlens.papers.training import layers
from aspectlens.papers.training.network import Inputs, Network, NetworkConfig, Outputs

_FILTERS = 100


class CnnAttention(nn.Module):
    """Section 2.3: the mean of the filters over the states, between a start and an end vector."""

    def __init__(self, width: int, filters: int) -> None:
        super().__init__()
        self.start = nn.Parameter(torch.zeros(width))
        self.end = nn.Parameter(torch.zeros(width))
        # The paper names no activation. With ReLU, the many absent topics can drive every filter
        # below 0 for good, and nothing is detected any more.
        self.convolution = layers.Trigrams(width, filters, nn.functional.softplus)

    def forward(self, h: Tensor, mask: Tensor) -> Tensor:
        before, after = layers.neighbours(h)
        position = layers.positions(mask)[..., None]
        before = torch.where(position == 0, self.start, before)
        after = torch.where(position == mask.sum(1)[:, None, None] - 1, self.end, after)
        return self.convolution.over(before, h, after).mean(-1) * mask


class Aarcnn(Network):
    subjects = ("topic",)
    detects = True
    memory_layer: ClassVar[type[layers.Recurrent | layers.BiRecurrent]] = layers.BiRecurrent
    always_as_printed: ClassVar[bool] = False

    def __init__(self, config: NetworkConfig) -> None:
        width = config.table.shape[1]  # (9) needs states as wide as the word vectors
        as_printed = self.always_as_printed or config.setting.printed_readout
        super().__init__(config, MAX_WORDS if as_printed else width)
        self.as_printed = as_printed
        self.alpha = config.setting.entity_share
        self.memory = self.memory_layer(nn.LSTM, width, width)
        self.attention = CnnAttention(width, _FILTERS)

    def forward(self, inputs: Inputs) -> Outputs:
        h = self.memory(self.vectors(inputs.words), inputs.mask)  # (1) to (6)
        attention = self.attention(h, inputs.mask)
        r = attention[..., None] * h  # (7)
        v_t, v_a = map(self.vectors.plain_mean, (inputs.entities, inputs.attributes))
        a = self.alpha * v_t + (1 - self.alpha) * v_a  # (8)
        rows = a @ r.transpose(1, 2)  # (9)
        return {
            "polarity": self._read_out(rows, h, inputs.mask),
            "detection": layers.masked_max(rows, inputs.mask[:, None]),
            "cnn": attention,
            "rows": rows,
        }

    def _read_out(self, rows: Tensor, h: Tensor, mask: Tensor) -> Tensor:
        """(10): the row itself, padded with zeros, or the states that the row attends to."""
        if self.as_printed:
            weights = self.output.weight[:, : rows.shape[2]]
            return rows @ weights.T + self.output.bias
        scores: Tensor = self.output(layers.attend(rows, h, mask))
        return scores


class AarcnnPrinted(Aarcnn):
    """The printed read-out in any setting, to tell its effect from the optimiser's."""

    always_as_printed = True


class AarcnnOneWay(Aarcnn):
    """LSTM-* of Section 3.6."""

    memory_layer = layers.Recurrent
