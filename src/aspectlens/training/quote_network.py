"""The quote network: a small encoder that gives a quote the vector of what it says.

It stands apart from the one-pass network, because saved results hold no vectors: a report has to
read every quote again, and this takes a sixth of the time.
"""

from typing import Self

import torch
from torch import Tensor, nn
from transformers import BertModel

from aspectlens.training.batches import Inputs
from aspectlens.training.topics.network import narrowed

_LAYERS = 3
_WORD_WIDTH = 128


class QuoteNetwork(nn.Module):
    def __init__(self, encoder: BertModel, pieces: int, word_width: int) -> None:
        super().__init__()
        self.encoder = encoder
        width = encoder.config.hidden_size
        self.words = nn.Embedding(pieces, word_width)
        self.widen = nn.Linear(word_width, width)
        self.meaning = nn.Linear(width, width)
        nn.init.eye_(self.meaning.weight)

    @classmethod
    def like(cls, pretrained: BertModel) -> Self:
        """A network made of some of an encoder's layers, and its embeddings' principal axes."""
        table = _cut_down(pretrained)
        centred = table - table.mean(0)
        axes = torch.linalg.svd(centred, full_matrices=False).Vh[:_WORD_WIDTH]
        network = cls(pretrained, len(table), len(axes))
        network.words.weight.data = centred @ axes.T
        network.widen.weight.data, network.widen.bias.data = axes.T.contiguous(), table.mean(0)
        return network

    @classmethod
    def with_whole_words(cls, pretrained: BertModel) -> Self:
        """Its word vectors stay the encoder's: cut or trained, they drift apart by language."""
        table = _cut_down(pretrained)
        network = cls(pretrained, *table.shape)
        network.words = nn.Embedding.from_pretrained(table)
        nn.init.eye_(network.widen.weight)
        nn.init.zeros_(network.widen.bias)
        return network

    def forward(self, inputs: Inputs) -> Tensor:
        words = self.widen(self.words(inputs.ids))
        states = self.encoder(inputs_embeds=words, attention_mask=inputs.mask).last_hidden_state
        return nn.functional.normalize(mean_state(self.meaning(states), inputs.mask))


def _cut_down(pretrained: BertModel) -> Tensor:
    """Leaves an encoder with a few narrow layers, and takes out its word vectors."""
    table = pretrained.embeddings.word_embeddings.weight.detach()
    pretrained.embeddings.word_embeddings = nn.Embedding(1, table.shape[1])
    layers = pretrained.encoder.layer
    kept = torch.linspace(0, len(layers) - 1, _LAYERS).long().unique().tolist()
    pretrained.encoder.layer = nn.ModuleList(narrowed(layers[number]) for number in kept)
    pretrained.config.num_hidden_layers = len(pretrained.encoder.layer)
    return table


def mean_state(states: Tensor, mask: Tensor) -> Tensor:
    return (states.float() * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
