"""What every architecture takes and gives."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from torch import Tensor, nn

from aspectlens.papers.runtime.questions import Subject
from aspectlens.papers.runtime.vocabulary import PADDING
from aspectlens.papers.training.layers import WIDTH, WordVectors
from aspectlens.papers.training.settings import Setting

# Always "polarity", with a row per topic or a single row. Anything else is optional.
Outputs = dict[str, Tensor]


class Inputs(NamedTuple):
    """The arrays of `inference.papers.questions.to_arrays`."""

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
class Blueprint:
    table: Tensor
    classes: int
    setting: Setting


class Network(nn.Module):
    subjects: ClassVar[tuple[Subject, ...]] = ("target",)
    detects: ClassVar[bool] = False
    needs_vectors: ClassVar[bool] = True

    def __init__(self, blueprint: Blueprint, features: int = WIDTH) -> None:
        super().__init__()
        setting = blueprint.setting
        self.vectors = WordVectors(blueprint.table, setting.dropout, setting.word_dropout)
        self.output = nn.Linear(features, blueprint.classes)

    def forward(self, inputs: Inputs) -> Outputs:
        return {"polarity": self.output(self.features(inputs))[:, None]}

    def features(self, inputs: Inputs) -> Tensor:
        """One vector for each question, for the softmax layer."""
        raise NotImplementedError
