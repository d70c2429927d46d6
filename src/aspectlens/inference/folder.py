"""The model folder of the one-pass model: its graphs, its tokenizer and its thresholds."""

import hashlib
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from aspectlens.inference.manifest import GRAPH, verified, write_files
from aspectlens.inference.topics.definitions import Topic
from aspectlens.records import POLARITIES

ARCHITECTURE = "one-pass"
TOKENIZER, TOPIC_GRAPH = "tokenizer.json", "topics.onnx"
_SHORT_LIST = 3  # any shorter one leaves out as much


@dataclass(frozen=True)
class Thresholds:
    """The least probability at which decoding believes each head."""

    judged: float = 0.5
    mention: float = 0.5
    evidence: float = 0.5
    pairing: float = 0.5
    implicit: float = 0.5


@dataclass(frozen=True)
class TopicSettings:
    """The numbers that go with the topic graph. Training gives the first four, tuning the rest.

    A description or examples raise a topic's fit with everything, which its `length` takes back.
    """

    description_weight: float
    example_weight: float
    rivalry: float
    focus: float
    threshold: float = 0.5
    neutral_bias: float = 0.0
    described_length: float = 1.0
    exemplified_length: float = 1.0
    separation: float = 0.0
    unlisted_fit: float = -30.0
    unlisted_decay: float = 0.0
    offset: float = 0.0

    def weight_of(self, kind: int) -> float:
        """Of a topic's name, description or example."""
        return (1.0, self.description_weight, self.example_weight)[kind]

    def length_of(self, topic: Topic) -> float:
        length = self.described_length if topic.description else 1.0
        return length * (self.exemplified_length if topic.examples else 1.0)

    def unlisted(self, listed: int) -> float:
        """The weight of all the topics that are not listed. A longer list leaves out less."""
        return math.exp(self.unlisted_fit) / math.pow(max(listed, _SHORT_LIST), self.unlisted_decay)


class TopicHead(NamedTuple):
    graph: bytes
    settings: TopicSettings


@dataclass(frozen=True)
class ModelFolder:
    """What a folder holds. `temperature` divides polarity scores, to calibrate their confidence."""

    name: str
    graph: bytes
    tokenizer: bytes
    thresholds: Thresholds = Thresholds()
    temperature: float = 1.0
    topics: TopicHead | None = None

    def __post_init__(self) -> None:
        shares = [
            *asdict(self.thresholds).values(),
            self.topics.settings.threshold if self.topics else 0,
        ]
        if not (self.temperature > 0 and all(0 <= share <= 1 for share in shares)):
            raise ValueError("the temperature must be above 0, and thresholds from 0 to 1")

    def digest(self) -> str:
        """Changes with anything that can change a result."""
        digest = hashlib.sha256(self.graph)
        digest.update(
            self.tokenizer + repr((self.name, self.thresholds, self.temperature)).encode()
        )
        if self.topics:
            digest.update(self.topics.graph + repr(self.topics.settings).encode())
        return digest.hexdigest()


def parse_folder(path: Path, manifest: dict[str, Any]) -> ModelFolder:
    topics = None
    if "topic_head" in manifest:
        numbers = {name: float(value) for name, value in manifest["topic_head"].items()}
        topics = TopicHead(verified(path, TOPIC_GRAPH, manifest), TopicSettings(**numbers))
    return ModelFolder(
        str(manifest["name"]),
        verified(path, GRAPH, manifest),
        verified(path, TOKENIZER, manifest),
        Thresholds(**{head: float(value) for head, value in manifest["thresholds"].items()}),
        float(manifest["temperature"]),
        topics,
    )


def write_folder(path: Path, model: ModelFolder, description: dict[str, Any]) -> None:
    manifest: dict[str, Any] = {
        "name": model.name,
        "architecture": ARCHITECTURE,
        "capabilities": ["analyze", "mentions", "classify", *(["topics"] if model.topics else [])],
        "language": "en",
        "labels": POLARITIES,
        "thresholds": asdict(model.thresholds),
        "temperature": model.temperature,
    }
    files = {GRAPH: model.graph, TOKENIZER: model.tokenizer}
    if model.topics:
        manifest["topic_head"] = asdict(model.topics.settings)
        files[TOPIC_GRAPH] = model.topics.graph
    write_files(path, manifest, files, description)
