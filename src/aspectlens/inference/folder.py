"""The folder of a one-pass model: its graphs, its tokenizer, and all else that shapes a result."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from aspectlens.inference.heads import ALL_HEADS, OPINION_HEADS, TOPIC_HEADS, Layout
from aspectlens.inference.manifest import GRAPH, open_manifest, verified, write_files
from aspectlens.inference.shared_tensors import without_shared
from aspectlens.inference.topics.settings import TopicSettings

ARCHITECTURE = "one-pass"
TOKENIZER, TOPIC_GRAPH, QUOTE_GRAPH = "tokenizer.json", "topics.onnx", "quotes.onnx"
SHARED = "shared.onnx"


@dataclass(frozen=True)
class Thresholds:
    """The least probability at which decoding believes each head.

    A quote that a judgement bears out needs only `support`. One that is surer than `overrule`
    decides the polarity of the judgements in it. `cut` weighs a quote that ends inside a clause,
    and there it takes in the words that follow while they are likelier than `tail`. In a pleased
    review, a problem with no evidence must be surer than `doubt`.
    """

    judged: float = 0.5
    mention: float = 0.5
    evidence: float = 0.5
    pairing: float = 0.5
    implicit: float = 0.5
    quote: float = 0.5
    subject: float = 0.5
    support: float = 0.1
    overrule: float = 0.7
    cut: float = 0.5
    tail: float = 1.0
    doubt: float = 0.0


class TopicHead(NamedTuple):
    graph: bytes
    settings: TopicSettings
    heads: Layout = TOPIC_HEADS


@dataclass(frozen=True)
class ModelFolder:
    """A folder's content. A field that a manifest leaves out has its default.

    `temperature` divides polarity scores, to calibrate their confidence. A target that is judged
    more than once keeps only `shared_target_weight` of its own polarity, which blends them all.
    """

    name: str
    graph: bytes
    tokenizer: bytes
    thresholds: Thresholds = Thresholds()
    temperature: float = 1.0
    topics: TopicHead | None = None
    heads: Layout = OPINION_HEADS
    language: str = "en"
    capabilities: tuple[str, ...] = ("analyze", "mentions", "classify")
    shared_target_weight: float = 0.35
    quote_graph: bytes | None = None

    def __post_init__(self) -> None:
        shares = [
            *asdict(self.thresholds).values(),
            self.topics.settings.threshold if self.topics else 0,
        ]
        if not (self.temperature > 0 and all(0 <= share <= 1 for share in shares)):
            raise ValueError("the temperature must be above 0, and thresholds from 0 to 1")
        needed = ALL_HEADS if "kinds" in self.capabilities else OPINION_HEADS
        if missing := [head for head in needed if head not in self.heads]:
            raise ValueError(f"it lacks the head {missing[0]}")

    def digest(self) -> str:
        """A hash that changes with anything that can change a result."""
        digest = hashlib.sha256(json.dumps(self.manifest()).encode())
        for content in self.files().values():
            digest.update(content)
        return digest.hexdigest()

    def manifest(self) -> dict[str, Any]:
        manifest: dict[str, Any] = {
            "name": self.name,
            "architecture": ARCHITECTURE,
            "capabilities": [*self.capabilities, *(["topics"] if self.topics else [])],
            "language": self.language,
            "labels": self.heads.labels,
            "heads": self.heads.widths,
            "thresholds": asdict(self.thresholds),
            "temperature": self.temperature,
            "shared_target_weight": self.shared_target_weight,
        }
        if self.topics:
            manifest["topic_heads"] = self.topics.heads.widths
            manifest["topic_head"] = self.topics.settings.to_manifest()
        return manifest

    def files(self) -> dict[str, bytes]:
        files = {GRAPH: self.graph, TOKENIZER: self.tokenizer}
        others = {TOPIC_GRAPH: self.topics and self.topics.graph, QUOTE_GRAPH: self.quote_graph}
        return files | {name: content for name, content in others.items() if content}


def read_folder(path: Path) -> ModelFolder:
    with open_manifest(path) as manifest:
        return parse_folder(path, manifest)


def parse_folder(path: Path, manifest: dict[str, Any]) -> ModelFolder:
    def layout(key: str, default: Layout) -> Layout:
        widths = manifest.get(key, default.widths)
        return Layout({head: int(w) for head, w in widths.items()}, tuple(manifest["labels"]))

    capabilities, topics = list(map(str, manifest["capabilities"])), None
    if "topics" in capabilities:
        capabilities.remove("topics")
        topics = TopicHead(
            verified(path, TOPIC_GRAPH, manifest),
            TopicSettings.from_manifest(manifest["topic_head"]),
            layout("topic_heads", TOPIC_HEADS),
        )
    shared = verified(path, SHARED, manifest) if SHARED in manifest["files"] else b""
    has_quotes = QUOTE_GRAPH in manifest["files"]
    return ModelFolder(
        str(manifest["name"]),
        verified(path, GRAPH, manifest) + shared,
        verified(path, TOKENIZER, manifest),
        Thresholds(**{head: float(value) for head, value in manifest["thresholds"].items()}),
        float(manifest["temperature"]),
        topics,
        layout("heads", OPINION_HEADS),
        str(manifest["language"]),
        tuple(capabilities),
        float(manifest.get("shared_target_weight", ModelFolder.shared_target_weight)),
        verified(path, QUOTE_GRAPH, manifest) + shared if has_quotes else None,
    )


def write_folder(path: Path, model: ModelFolder, description: dict[str, Any]) -> None:
    """Only a folder whose graphs share tensors takes format 2, so older releases read the rest."""
    fields, files = model.manifest(), model.files()
    graph, quote_graph, shared = without_shared(model.graph, model.quote_graph or b"")
    if shared:
        fields["format"] = 2
        files |= {GRAPH: graph, QUOTE_GRAPH: quote_graph, SHARED: shared}
    write_files(path, fields, files, description)
