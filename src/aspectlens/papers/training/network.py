"""What every architecture takes and gives."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from torch import Tensor, nn

from aspectlens.papers.runtime.queries import Subject
from aspectlens.papers.runtime.vocabulary import PADDING
from aspectlens.papers.training.layers import WIDTH, WordVectors
from aspectlens.papers.training.settings import Setting

# Always "polarity", with a row per topic or a single row. Anything else is optional.
Outputs = dict[str, Tensor]


class Inputs(NamedTuple):
    """The arrays of `runtime.queries.to_arrays`."""

    words: Tensor
    target: Tensor
    clause: Tensor
    aspect: Tensor
    entities: Tensor
    attributes: Tensor

    @property
    def mask(self) -> Tensor:
        return self.words != PADDING

    @property
    def aspect_mask(self) -> Tensor:
        return self.aspect != PADDING


@dataclass(frozen=True)
class NetworkConfig:
    """What a network is built from: the table of word vectors, the classes and the setting."""

    table: Tensor
    classes: int
    setting: Setting


class Network(nn.Module):
    """The base of every architecture: fixed word vectors in, a softmax layer out."""

    subjects: ClassVar[tuple[Subject, ...]] = ("target",)
    detects: ClassVar[bool] = False
    needs_vectors: ClassVar[bool] = True

    def __init__(self, config: NetworkConfig, features: int = WIDTH) -> None:
        super().__init__()
        setting = config.setting
        self.vectors = WordVectors(config.table, setting.dropout, setting.word_dropout)
        self.output = nn.Linear(features, config.classes)

    def forward(self, inputs: Inputs) -> Outputs:
        return {"polarity": self.output(self.features(inputs))[:, None]}

    def features(self, inputs: Inputs) -> Tensor:
        """One vector for each query, for the softmax layer."""
        raise NotImplementedError
