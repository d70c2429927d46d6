"""A model is a folder: a JSON manifest beside its weights and its tokenizer."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from aspectlens.errors import AspectlensError
from aspectlens.records import POLARITIES

FOLDER_FORMAT = 1
ARCHITECTURE = "one-pass"
BUNDLED = Path(__file__).parent / "bundled"
MANIFEST, GRAPH, TOKENIZER = "manifest.json", "model.onnx", "tokenizer.json"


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


def read_folder(path: Path) -> ModelFolder:
    if not (path / MANIFEST).is_file():
        raise AspectlensError(
            f"{path} is not a model folder: there is no {MANIFEST} in it. "
            "Name the folder that holds one, or name none to use the bundled model."
        )
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        _require_known_kind(path, manifest)
        return ModelFolder(
            str(manifest["name"]),
            _verified(path / GRAPH, manifest["files"][GRAPH]),
            _verified(path / TOKENIZER, manifest["files"][TOKENIZER]),
            Thresholds(**{head: float(value) for head, value in manifest["thresholds"].items()}),
            float(manifest["temperature"]),
        )
    except OSError as error:
        raise damaged(path, f"{error.filename} cannot be read ({error.strerror})") from error
    except KeyError as error:
        raise damaged(path, f"{MANIFEST} lacks the field {error}") from error
    except (ValueError, TypeError, AttributeError) as error:
        raise damaged(path, f"{MANIFEST} is not a valid manifest ({error})") from error


def write_folder(path: Path, model: ModelFolder, description: dict[str, Any]) -> None:
    """`description` goes into the manifest as it is: the encoder, training data and scores."""
    files = {GRAPH: model.graph, TOKENIZER: model.tokenizer}
    manifest = {
        "format": FOLDER_FORMAT,
        "name": model.name,
        "architecture": ARCHITECTURE,
        "capabilities": ["analyze", "mentions", "classify"],
        "language": "en",
        "labels": POLARITIES,
        "thresholds": asdict(model.thresholds),
        "temperature": model.temperature,
        "files": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
        **description,
    }
    path.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (path / name).write_bytes(content)
    (path / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")


def damaged(path: Path, cause: str) -> AspectlensError:
    fix = "Reinstall aspectlens." if path == BUNDLED else "Copy the folder again from its source."
    return AspectlensError(f"The model in {path} is damaged: {cause}. {fix}")


def _require_known_kind(path: Path, manifest: dict[str, Any]) -> None:
    if manifest["format"] > FOLDER_FORMAT:
        unknown = f"format version {manifest['format']}, which is newer than {FOLDER_FORMAT}"
    elif manifest["architecture"] != ARCHITECTURE:
        unknown = f"the architecture {manifest['architecture']!r}, which this release cannot run"
    else:
        return
    raise AspectlensError(f"The model in {path} has {unknown}. Upgrade aspectlens to use it.")


def _verified(file: Path, expected_hash: str) -> bytes:
    content = file.read_bytes()
    if hashlib.sha256(content).hexdigest() != expected_hash:
        raise damaged(file.parent, f"{file.name} does not have the hash that {MANIFEST} gives")
    return content
