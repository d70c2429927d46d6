"""The topic network: a small branch off the one-pass encoder, which stays as it is.

Fine-tuning for opinions wears away what the encoder's upper layers knew of subject matter. So the
branch starts from an early layer, with its own copy of the untouched encoder's last layers.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import BertModel
from transformers.models.bert.modeling_bert import BertLayer

from aspectlens.inference import heads
from aspectlens.inference.topics.settings import TopicSettings
from aspectlens.training.network import keep_inputs, keep_outputs

_FEED_FORWARD_WIDTH = 640
_COMPETITION = 0.8  # in training; tuning chooses how strong it is in use
_SCALE_UNIT = 10  # so that the scale learns at the pace of the other single numbers


class TopicStates(NamedTuple):
    meanings: Tensor  # sentence, piece, width; of unit length
    scores: Tensor  # sentence, piece, column

    def head(self, name: str) -> Tensor:
        return self.scores[..., heads.TOPIC_HEADS.columns[name]]


class TopicNetwork(nn.Module):
    def __init__(self, untouched: BertModel, layers: int) -> None:
        super().__init__()
        self.config = untouched.config
        width = self.config.hidden_size
        self.layers = nn.ModuleList(map(narrowed, untouched.encoder.layer[-layers:]))
        self.mix = nn.Linear(width, width)
        self.meaning = nn.Linear(width, width)
        self.topic_scores = nn.Linear(2 * width, heads.TOPIC_HEADS.width)
        self.dropout = nn.Dropout(0.1)
        for start_at_zero in (self.mix.weight, self.mix.bias, self.meaning.bias):
            nn.init.zeros_(start_at_zero)
        salience = heads.TOPIC_HEADS.columns[heads.SALIENCE]
        nn.init.eye_(self.meaning.weight)
        nn.init.zeros_(self.topic_scores.weight[salience])
        nn.init.constant_(self.topic_scores.bias[salience], -6)
        self.scale = nn.Parameter(torch.tensor(1.3))
        self.part_weights = nn.Parameter(torch.tensor([0.9, 0.7]))  # description, examples
        self.focus = nn.Parameter(torch.tensor(1.0))
        # Sets that call far more opinions neutral than the others do get this term in training.
        self.neutral_style = nn.Parameter(torch.zeros(3))

    def forward(self, early_states: Tensor, last_states: Tensor, mask: Tensor) -> TopicStates:
        states = early_states.float() + self.mix(last_states.float())
        for layer in self.layers:
            states = layer(states, ~mask[:, None, None, :] * -1e4)
        meanings = nn.functional.normalize(self.meaning(states).float(), dim=-1)
        with torch.autocast(states.device.type, enabled=False):
            both = torch.cat([states.float(), self.dropout(last_states.float())], -1)
            return TopicStates(meanings, self.topic_scores(both))

    @property
    def fit_scale(self) -> Tensor:
        return _SCALE_UNIT * self.scale

    def likeness(self, states: TopicStates, topics: Tensor) -> Tensor:
        """A score for each sentence, piece and topic. `topics` has a row for each."""
        return self.fit_scale * states.meanings @ topics.T

    def settings(self) -> TopicSettings:
        description, examples = self.part_weights.tolist()
        numbers = (description, examples, _COMPETITION, self.focus.item())
        return TopicSettings(*(round(number, 4) for number in numbers))


def narrowed(layer: nn.Module) -> BertLayer:
    """The layer with its strongest feed-forward units: the rest cost time and add no accuracy."""
    assert isinstance(layer, BertLayer)
    widen, narrow = layer.intermediate.dense, layer.output.dense
    strength = widen.weight.norm(dim=1) * narrow.weight.norm(dim=0)
    kept = strength.topk(min(_FEED_FORWARD_WIDTH, len(strength))).indices
    keep_outputs(widen, kept)
    keep_inputs(narrow, kept)
    return layer
