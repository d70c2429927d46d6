"""Takes attention heads and feed-forward units out of an encoder, the least needed first.

This is Optimal Brain Surgeon (Hassibi and Stork 1993) for groups of inputs, as in ZipLM (Kurtic
et al. 2023): the inputs that stay are refitted to do the work of those that go. The gradients of
the loss say how much an error in each output matters, so that sublayers can be compared.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from transformers import BertModel

from aspectlens.training.network import keep_inputs, keep_outputs

_UNITS_AT_ONCE = 32
# Without it, a unit that only rare words use would look idle.
_DAMPING = 0.01


class Sublayer:
    """Attention or feed-forward. `output` reads what the `sources` make, in groups of `group`."""

    def __init__(self, sources: list[nn.Linear], output: nn.Linear, group: int) -> None:
        self._sources, self._output, self._group = sources, output, group
        width, self.width = output.weight.shape
        self._count, self._sum = 0, torch.zeros(self.width)
        self._products = torch.zeros(self.width, self.width)
        self._gradient_products = torch.zeros(width, width)

    @property
    def weights(self) -> int:
        return self.width * self._output.out_features * (len(self._sources) + 1)

    def watch(self, _layer: nn.Module, given: tuple[Tensor], made: Tensor) -> None:
        inputs = given[0].detach().flatten(0, 1)
        self._count += len(inputs)
        self._sum += inputs.float().sum(0)
        self._products += inputs.T @ inputs
        made.register_hook(self._note_gradients)

    def prepare(self) -> None:
        self._mean = self._sum.double() / self._count
        spread = self._products.double() / self._count - self._mean.outer(self._mean)
        self._inverse = (spread + _DAMPING * spread.diag().mean() * torch.eye(self.width)).inverse()
        self._weight = self._output.weight.data.double()
        self._kept = torch.arange(self.width)
        self._choose_next()

    def remove_next(self) -> None:
        going, staying = self._next, torch.ones(self.width, dtype=torch.bool)
        staying[going] = False
        shares = torch.linalg.solve(self._inverse[going][:, going], self._inverse[going])
        self._weight = (self._weight - self._weight[:, going] @ shares)[:, staying]
        self._inverse = (self._inverse - self._inverse[:, going] @ shares)[staying][:, staying]
        self._kept, self.width = self._kept[staying], self.width - len(going)
        self._choose_next()

    def apply(self) -> None:
        output, kept = self._output, self._kept
        mean_before = output.weight.data.double() @ self._mean
        keep_inputs(output, kept)
        output.weight.data = self._weight.float().contiguous()
        output.bias.data += (mean_before - self._weight @ self._mean[kept]).float()
        for source in self._sources:
            keep_outputs(source, kept)

    def _note_gradients(self, gradients: Tensor) -> None:
        rows = gradients.flatten(0, 1).float()
        self._gradient_products += rows.T @ rows

    def _choose_next(self) -> None:
        """Sets the inputs to go next, and their `harm` for each weight that goes with them."""
        weighted = self._gradient_products.double() @ self._weight

        def harms(groups: Tensor) -> Tensor:
            blocks = self._inverse[groups[:, :, None], groups[:, None, :]]
            errors = self._weight.T[groups] @ weighted.T[groups].mT
            return (errors * blocks.inverse()).sum((1, 2))

        groups = torch.arange(self.width).view(-1, self._group)
        count = _UNITS_AT_ONCE if self._group == 1 else 1
        self._next = groups[harms(groups).argsort()[:count]].flatten()
        weights = self.weights * len(self._next) / self.width
        is_last = len(self._next) == self.width
        self.harm = torch.inf if is_last else float(harms(self._next[None])) / weights


def prune(encoder: BertModel, most_weights: int, probes: Iterable[Tensor]) -> None:
    """Each of the `probes` must come from a new pass through the encoder."""
    sublayers: dict[nn.Linear, Sublayer] = {}
    for layer in encoder.encoder.layer:
        attention, mix = layer.attention.self, layer.attention.output.dense
        sources = [attention.query, attention.key, attention.value]
        sublayers[mix] = Sublayer(sources, mix, attention.attention_head_size)
        sublayers[layer.output.dense] = Sublayer([layer.intermediate.dense], layer.output.dense, 1)
    hooks = [output.register_forward_hook(each.watch) for output, each in sublayers.items()]
    encoder.requires_grad_(False).embeddings.LayerNorm.requires_grad_(True)
    for probe in probes:
        probe.backward()
    encoder.zero_grad()
    for hook in hooks:
        hook.remove()
    for sublayer in sublayers.values():
        sublayer.prepare()
    while sum(sublayer.weights for sublayer in sublayers.values()) > most_weights:
        cheapest = min(sublayers.values(), key=lambda sublayer: sublayer.harm)
        if cheapest.harm == torch.inf:
            break
        cheapest.remove_next()
    for sublayer in sublayers.values():
        sublayer.apply()


def product_weights(encoder: BertModel) -> int:
    """The weights that each piece is multiplied by, which take most of the time."""
    return sum(weight.numel() for weight in encoder.encoder.parameters() if weight.ndim == 2)
