"""The one-pass network: a BERT encoder, with every head read off its token states."""

import torch
from torch import Tensor, nn
from transformers import AutoModel, BertModel

from aspectlens.inference import heads

LINK_WIDTH = 64
LINK_REACH = 24
DIALECTS = 8
_TAG_COLUMNS = heads.EVIDENCE_TAGS.stop


class OnePassNetwork(nn.Module):
    def __init__(self, encoder: BertModel) -> None:
        super().__init__()
        self.encoder = encoder
        width = encoder.config.hidden_size
        self.scores = nn.Linear(width, heads.SCORE_COLUMNS)
        self.dialects = nn.Parameter(torch.zeros(DIALECTS, width, _TAG_COLUMNS))
        self.evidence_query = nn.Linear(width, LINK_WIDTH)
        self.target_key = nn.Linear(width, LINK_WIDTH)
        self.distance_bias = nn.Parameter(torch.zeros(2 * LINK_REACH + 1))
        self.dropout = nn.Dropout(0.1)
        encoder.get_input_embeddings().requires_grad_(False)

    def forward(self, ids: Tensor, mask: Tensor, dialect: Tensor) -> tuple[Tensor, Tensor]:
        """Scores per piece, and for each pair of pieces how well the first judges the second."""
        states = self.dropout(self.encoder(ids, attention_mask=mask).last_hidden_state)
        with torch.autocast("cpu", enabled=False):
            states = states.float()
            by_column = dialect.repeat_interleave(3, -1)
            accents = self.dialects[by_column, :, torch.arange(_TAG_COLUMNS)]
            accent = states @ (accents * (by_column > 0)[..., None]).mT
            padding = (0, heads.SCORE_COLUMNS - _TAG_COLUMNS)
            scores = self.piece_scores(states, mask) + nn.functional.pad(accent, padding)
            affinity = self.evidence_query(states) @ self.target_key(states).mT / LINK_WIDTH**0.5
            return scores, affinity + self.link_bias(ids.shape[1])

    def piece_scores(self, states: Tensor, mask: Tensor) -> Tensor:
        scores: Tensor = self.scores(states)
        return scores

    def freeze_below(self, layer: int) -> None:
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:layer].requires_grad_(False)

    def lean_evidence_towards(self, dialect: int, share: float) -> None:
        """Moves the exported evidence tagger part of the way to a dialect's."""
        accent = self.dialects.data[dialect].T[heads.EVIDENCE_TAGS]
        self.scores.weight.data[heads.EVIDENCE_TAGS] += share * accent

    def link_bias(self, length: int) -> Tensor:
        positions = torch.arange(length)
        distances = (positions[None, :] - positions[:, None]).clamp(-LINK_REACH, LINK_REACH)
        return self.distance_bias[distances + LINK_REACH] * (positions != heads.WHOLE_SENTENCE)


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


def load_pretrained(name: str, kind: type[OnePassNetwork] = OnePassNetwork) -> OnePassNetwork:
    encoder = AutoModel.from_pretrained(
        name, add_pooling_layer=False, attn_implementation="eager", attention_probs_dropout_prob=0.0
    )
    return with_pooled_dropout(kind(encoder))


def with_pooled_dropout(network: OnePassNetwork) -> OnePassNetwork:
    dropout = PooledDropout(nn.functional.dropout(torch.ones(4_000_000), 0.1))
    for module in list(network.modules()):
        if isinstance(plain := getattr(module, "dropout", None), nn.Dropout) and plain.p > 0:
            module.dropout = dropout
    return network
