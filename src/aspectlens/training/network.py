"""The one-pass network: a BERT encoder, with every head read off its token states."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import BertConfig, BertModel

from aspectlens.inference import heads
from aspectlens.training.batches import Inputs

LINK_WIDTH = 64
LINK_REACH = 24
STYLES = 8
STYLED_TAGGERS = (heads.JUDGED, heads.MENTION, heads.EVIDENCE)


def early_layers(config: BertConfig) -> int:
    """How many of an encoder's layers lie below the topic branch."""
    return int(getattr(config, "early_layers", config.num_hidden_layers // 4))


def keep_outputs(layer: nn.Linear, kept: Tensor) -> None:
    layer.weight, layer.bias = (
        nn.Parameter(part.data[kept]) for part in (layer.weight, layer.bias)
    )
    layer.out_features = len(kept)


def keep_inputs(layer: nn.Linear, kept: Tensor) -> None:
    layer.weight = nn.Parameter(layer.weight.data[:, kept].contiguous())
    layer.in_features = len(kept)


class Scores(NamedTuple):
    """The network's outputs, by position: the sentence as a whole, and then each word."""

    by_head: dict[str, Tensor]  # sentence, position, column
    links: Tensor  # how well the first position judges the second
    words: Tensor  # whether a position is a word


class OnePassNetwork(nn.Module):
    def __init__(self, encoder: BertModel, layout: heads.Layout = heads.ALL_HEADS) -> None:
        super().__init__()
        self.encoder, self.heads = encoder, layout
        width = encoder.config.hidden_size
        self.scores = nn.Linear(width, layout.width)
        self.styles = nn.Parameter(torch.zeros(len(STYLED_TAGGERS), STYLES, width, 3))
        self.evidence_query = nn.Linear(width, LINK_WIDTH)
        self.target_key = nn.Linear(width, LINK_WIDTH)
        self.distance_bias = nn.Parameter(torch.zeros(2 * LINK_REACH + 1))
        self.dropout = nn.Dropout(0.1)
        encoder.get_input_embeddings().requires_grad_(False)

    def forward(self, inputs: Inputs, styles: Tensor) -> Scores:
        by_piece = self.encoder(inputs.ids, attention_mask=inputs.mask).last_hidden_state
        return self.read(by_piece, inputs, styles)

    def read(self, by_piece: Tensor, inputs: Inputs, styles: Tensor | None = None) -> Scores:
        """The heads' scores, from the encoder's states."""
        with torch.autocast(by_piece.device.type, enabled=False):
            states = self.dropout(by_piece.take_along_dim(inputs.pieces[..., None], 1)).float()
            by_head = self.heads.split(self.scores(states))
            styled = zip(
                STYLED_TAGGERS, self.styles, [] if styles is None else styles.T, strict=False
            )
            for tagger, offsets, style in styled:
                chosen = offsets[style] * (style > 0)[:, None, None]
                by_head[tagger] = by_head[tagger] + states @ chosen
            affinity = self.evidence_query(states) @ self.target_key(states).mT / LINK_WIDTH**0.5
            return Scores(by_head, affinity + self.link_bias(inputs.pieces), inputs.pieces > 0)

    def freeze_below(self, layer: int) -> None:
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:layer].requires_grad_(False)

    def add_heads(self, layout: heads.Layout) -> None:
        """Gives the network the heads that come after its own in `layout`, untrained."""
        scores = nn.Linear(self.scores.in_features, layout.width)
        scores.weight.data[: self.heads.width] = self.scores.weight.data
        scores.bias.data[: self.heads.width] = self.scores.bias.data
        self.scores, self.heads = scores, layout

    def lean_towards(self, tagger: str, offsets: Tensor) -> None:
        """Adds (a share of) a style's offsets to the tagger that is exported."""
        self.scores.weight.data[self.heads.columns[tagger]] += offsets.T

    def link_bias(self, pieces: Tensor) -> Tensor:
        """For each pair of pieces, what their distance adds to their link."""
        distances = (pieces[..., None, :] - pieces[..., :, None]).clamp(-LINK_REACH, LINK_REACH)
        # As a product, because the gradient of so many look-ups in a small table is slow.
        chosen = distances[..., None] == torch.arange(-LINK_REACH, LINK_REACH + 1).to(pieces)
        return (chosen.float() @ self.distance_bias) * (pieces != heads.WHOLE_SENTENCE)[
            ..., None, :
        ]


class PooledDropout(nn.Module):
    """Dropout that cuts its masks from one long one: drawing them takes a quarter of a CPU step."""

    def __init__(self, pool: Tensor) -> None:
        super().__init__()
        self.pool = pool

    def forward(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        start = int(torch.randint(len(self.pool) - states.numel(), ()))
        return states * self.pool[start : start + states.numel()].view_as(states)


def with_pooled_dropout(network: OnePassNetwork) -> OnePassNetwork:
    """For small batches on a CPU."""
    dropout = PooledDropout(nn.functional.dropout(torch.ones(4_000_000), 0.1))
    for module in list(network.modules()):
        if isinstance(plain := getattr(module, "dropout", None), nn.Dropout) and plain.p > 0:
            module.dropout = dropout
    return network
