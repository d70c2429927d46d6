"""The numbers that go with a topic graph."""

import math
from dataclasses import asdict, dataclass
from typing import Any, Self

from aspectlens.inference.topics.definitions import Topic

_SHORT_LIST = 3  # any shorter one leaves out as much
_STORED_NAMES = {"competition": "rivalry"}  # as format 1 spells it


@dataclass(frozen=True)
class TopicSettings:
    """Training gives the first four numbers, and tuning the rest.

    A description or examples raise a topic's fit with everything, which its `length` takes back.
    """

    description_weight: float
    example_weight: float
    competition: float
    focus: float
    threshold: float = 0.5
    neutral_bias: float = 0.0
    described_length: float = 1.0
    exemplified_length: float = 1.0
    separation: float = 0.0
    unlisted_fit: float = -30.0
    unlisted_decay: float = 0.0
    offset: float = 0.0
    statement_likeness: float = 0.5

    @classmethod
    def from_manifest(cls, stored: dict[str, Any]) -> Self:
        names = {spelling: name for name, spelling in _STORED_NAMES.items()}
        return cls(**{names.get(key, key): float(value) for key, value in stored.items()})

    def to_manifest(self) -> dict[str, float]:
        return {_STORED_NAMES.get(name, name): value for name, value in asdict(self).items()}

    def weight_of(self, part: int) -> float:
        """The weight of a topic's name (0), description (1) or example (2)."""
        return (1.0, self.description_weight, self.example_weight)[part]

    def length_of(self, topic: Topic) -> float:
        length = self.described_length if topic.description else 1.0
        return length * (self.exemplified_length if topic.examples else 1.0)

    def unlisted(self, listed: int) -> float:
        """The weight of all the topics that are not listed. A longer list leaves out less."""
        return math.exp(self.unlisted_fit) / math.pow(max(listed, _SHORT_LIST), self.unlisted_decay)
