"""TD-LSTM and TC-LSTM (Tang et al. 2016): an LSTM from each end, up to and over the target."""

from typing import ClassVar

import torch
from torch import Tensor, nn

from aspectlens.papers.training import layers
from aspectlens.papers.training.layers import WIDTH
from aspectlens.papers.training.network import Inputs, Network, NetworkConfig


class TdLstm(Network):
    subjects = ("target", "topic")
    joins_aspect: ClassVar[bool] = False

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__(config, 2 * WIDTH)
        width = self.vectors.width * (2 if self.joins_aspect else 1)
        self.from_left = layers.Recurrent(nn.LSTM, width, WIDTH)
        self.from_right = layers.Recurrent(nn.LSTM, width, WIDTH)

    def features(self, inputs: Inputs) -> Tensor:
        values = self.vectors(torch.cat([inputs.words, inputs.aspect], 1))
        if self.joins_aspect:
            values = layers.joined_to_each(values, self.vectors.mean(inputs.aspect))
        left, right = reading_orders(inputs)
        return torch.cat(
            [_read(self.from_left, values, *left), _read(self.from_right, values, *right)], -1
        )


class TcLstm(TdLstm):
    joins_aspect = True


def reading_orders(inputs: Inputs) -> list[tuple[Tensor, Tensor]]:
    """For each LSTM, its places among the words followed by the aspect's words, and their mask.

    With no target, each reads the whole sentence from its end, and then the aspect's words.
    """
    length = inputs.mask.sum(1, keepdim=True)
    first, last = layers.target_bounds(inputs.target)
    no_target = last < first
    ending = inputs.aspect_mask.sum(1, keepdim=True) * no_target
    left_words, right_words = torch.where(no_target, length, last + 1), length - first
    orders = []
    for count, backward in ((left_words, False), (right_words, True)):
        step = torch.arange((count + ending).max())[None]  # type: ignore[call-overload]
        in_sentence = length - 1 - step if backward else step
        order = torch.where(step < count, in_sentence, inputs.words.shape[1] + step - count)
        mask = step < count + ending
        orders.append((order * mask, mask))
    return orders


def _read(lstm: nn.Module, values: Tensor, order: Tensor, mask: Tensor) -> Tensor:
    return layers.last_state(lstm(layers.pick(values, order), mask), mask)
