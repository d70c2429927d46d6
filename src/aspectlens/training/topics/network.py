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
from aspectlens.inference.folder import TopicSettings

LAYERS = 2
_FEED_FORWARD_WIDTH = 640
_SCALE_UNIT = 10  # so that the scale learns at the pace of the other single numbers


class TopicStates(NamedTuple):
    meanings: Tensor  # sentence, piece, width; of unit length
    scores: Tensor  # sentence, piece, column


class TopicNetwork(nn.Module):
    def __init__(self, untouched: BertModel) -> None:
        super().__init__()
        self.config = untouched.config
        width = self.config.hidden_size
        self.layers = nn.ModuleList(map(_narrowed, untouched.encoder.layer[-LAYERS:]))
        self.mix = nn.Linear(width, width)
        self.meaning = nn.Linear(width, width)
        self.topic_scores = nn.Linear(2 * width, heads.TOPIC_SCORE_COLUMNS)
        self.dropout = nn.Dropout(0.1)
        for start_at_zero in (self.mix.weight, self.mix.bias, self.meaning.bias):
            nn.init.zeros_(start_at_zero)
        nn.init.eye_(self.meaning.weight)
        nn.init.zeros_(self.topic_scores.weight[heads.SALIENCE])
        nn.init.constant_(self.topic_scores.bias[heads.SALIENCE], -6)
        self.scale = nn.Parameter(torch.tensor(1.3))
        self.part_weights = nn.Parameter(torch.tensor([0.9, 0.7]))  # description, examples
        self.rivalry = nn.Parameter(torch.tensor(0.6))
        self.focus = nn.Parameter(torch.tensor(1.0))
        # Sets that call far more opinions neutral than the others do get this term in training.
        self.dialect = nn.Parameter(torch.zeros(3))

    def forward(self, early_states: Tensor, last_states: Tensor, mask: Tensor) -> TopicStates:
        states = early_states.float() + self.mix(last_states.float())
        for layer in self.layers:
            states = layer(states, ~mask[:, None, None, :] * -1e4)
        meanings = nn.functional.normalize(self.meaning(states).float(), dim=-1)
        with torch.autocast("cpu", enabled=False):
            both = torch.cat([states.float(), self.dropout(last_states.float())], -1)
            return TopicStates(meanings, self.topic_scores(both))

    @property
    def fit_scale(self) -> Tensor:
        return _SCALE_UNIT * self.scale

    def fit(self, states: TopicStates, topics: Tensor) -> Tensor:
        """A logit for each sentence, piece and topic. `topics` has a row for each."""
        salience = states.scores[..., heads.SALIENCE, None]
        return self.fit_scale * states.meanings @ topics.T + salience

    def rivalled(self, fit: Tensor) -> Tensor:
        return fit + self.rivalry * fit.log_softmax(-1)

    def settings(self) -> TopicSettings:
        description, examples = self.part_weights.tolist()
        numbers = (description, examples, self.rivalry.item(), self.focus.item())
        return TopicSettings(*(round(number, 4) for number in numbers))


def _narrowed(layer: nn.Module) -> BertLayer:
    """With only its strongest feed-forward units: the others cost time and add no accuracy."""
    assert isinstance(layer, BertLayer)
    widen, narrow = layer.intermediate.dense, layer.output.dense
    strength = widen.weight.norm(dim=1) * narrow.weight.norm(dim=0)
    kept = strength.topk(min(_FEED_FORWARD_WIDTH, len(strength))).indices
    widen.weight, widen.bias = (
        nn.Parameter(part.data[kept]) for part in (widen.weight, widen.bias)
    )
    narrow.weight = nn.Parameter(narrow.weight.data[:, kept].contiguous())
    return layer
