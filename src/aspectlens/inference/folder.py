"""The model folder of the one-pass model: its graph, its tokenizer and its thresholds."""

import hashlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from aspectlens.inference.manifest import GRAPH, verified, write_files
from aspectlens.records import POLARITIES

ARCHITECTURE = "one-pass"
TOKENIZER = "tokenizer.json"


@dataclass(frozen=True)
class Thresholds:
    """The least probability at which decoding believes each head."""

    judged: float = 0.5
    mention: float = 0.5
    evidence: float = 0.5
    pairing: float = 0.5
    implicit: float = 0.5


@dataclass(frozen=True)
class ModelFolder:
    """What a folder holds. `temperature` divides polarity scores, to calibrate their confidence."""

    name: str
    graph: bytes
    tokenizer: bytes
    thresholds: Thresholds = Thresholds()
    temperature: float = 1.0

    def __post_init__(self) -> None:
        shares = asdict(self.thresholds).values()
        if not (self.temperature > 0 and all(0 <= share <= 1 for share in shares)):
            raise ValueError("the temperature must be above 0, and thresholds from 0 to 1")

    def digest(self) -> str:
        """Changes with anything that can change a result."""
        digest = hashlib.sha256(self.graph)
        digest.update(
            self.tokenizer + repr((self.name, self.thresholds, self.temperature)).encode()
        )
        return digest.hexdigest()


def parse_folder(path: Path, manifest: dict[str, Any]) -> ModelFolder:
    return ModelFolder(
        str(manifest["name"]),
        verified(path, GRAPH, manifest),
        verified(path, TOKENIZER, manifest),
        Thresholds(**{head: float(value) for head, value in manifest["thresholds"].items()}),
        float(manifest["temperature"]),
    )


def write_folder(path: Path, model: ModelFolder, description: dict[str, Any]) -> None:
    manifest = {
        "name": model.name,
        "architecture": ARCHITECTURE,
        "capabilities": ["analyze", "mentions", "classify"],
        "language": "en",
        "labels": POLARITIES,
        "thresholds": asdict(model.thresholds),
        "temperature": model.temperature,
    }
    write_files(path, manifest, {GRAPH: model.graph, TOKENIZER: model.tokenizer}, description)
