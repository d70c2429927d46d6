"""The model folder of a paper's model: the network with its vectors, and the words they are for."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from aspectlens.inference.manifest import GRAPH, verified, write_files
from aspectlens.papers.runtime.queries import Subject
from aspectlens.records import POLARITIES, Polarity

# The manifest's `runner`. All these architectures are run the same way.
RUNNER = "word-vectors"
_WORDS = "words.json"


@dataclass(frozen=True)
class PaperFolder:
    """A folder's content. `labels` follow the graph's scores; `topics` are those it detects."""

    name: str
    architecture: str
    subject: Subject
    language: str
    labels: tuple[Polarity, ...]
    topics: tuple[str, ...]
    topic_threshold: float | None
    graph: bytes
    words: tuple[str, ...]

    def __post_init__(self) -> None:
        if self.subject not in get_args(Subject) or not set(self.labels) <= set(POLARITIES):
            raise ValueError("its subject or one of its labels is unknown")
        if self.topics and (self.topic_threshold is None or not 0 <= self.topic_threshold <= 1):
            raise ValueError("the topic threshold must be from 0 to 1")

    def digest(self) -> str:
        """A hash that changes with anything that can change a result."""
        rest = (self.name, self.subject, self.language, self.labels, self.topics, self.words)
        return hashlib.sha256(self.graph + ascii((rest, self.topic_threshold)).encode()).hexdigest()


def parse_paper_folder(path: Path, manifest: dict[str, Any]) -> PaperFolder:
    return PaperFolder(
        str(manifest["name"]),
        str(manifest["architecture"]),
        manifest["subject"],
        str(manifest["language"]),
        tuple(manifest["labels"]),
        tuple(map(str, manifest["topics"])),
        manifest["thresholds"].get("topic"),
        verified(path, GRAPH, manifest),
        tuple(json.loads(verified(path, _WORDS, manifest))),
    )


def write_paper_folder(path: Path, model: PaperFolder, description: dict[str, Any]) -> None:
    manifest = {
        "name": model.name,
        "architecture": model.architecture,
        "runner": RUNNER,
        "capabilities": ["analyze", "classify"] if model.topics else ["classify"],
        "subject": model.subject,
        "language": model.language,
        "labels": model.labels,
        "topics": model.topics,
        "thresholds": {"topic": model.topic_threshold} if model.topics else {},
    }
    files = {GRAPH: model.graph, _WORDS: json.dumps(model.words).encode()}
    write_files(path, manifest, files, description)
