"""What every model folder has: a JSON manifest, with the hash of each file beside it."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from aspectlens.errors import AspectlensError

FOLDER_FORMAT = 2
BUNDLED = Path(__file__).parent / "bundled"
MULTILINGUAL = BUNDLED.with_name("bundled-multilingual")
MANIFEST, GRAPH = "manifest.json", "model.onnx"
_ALIASES = {"english": BUNDLED, "multilingual": MULTILINGUAL}


def folder_named(path: Path) -> Path:
    """A bundled model's folder for its alias, unless a model folder of that name is here."""
    return path if (path / MANIFEST).is_file() else _ALIASES.get(str(path).strip().lower(), path)


def is_bundled(path: Path) -> bool:
    return path.resolve() in (BUNDLED.resolve(), MULTILINGUAL.resolve())


@contextmanager
def open_manifest(path: Path) -> Iterator[dict[str, Any]]:
    """Any fault met while the manifest is in use is reported as damage to the folder."""
    if not (path / MANIFEST).is_file():
        raise AspectlensError(
            f"{path} is not a model folder: there is no {MANIFEST} in it. "
            "Name the folder that holds one, or name none to use the bundled model."
        )
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        if (version := manifest["format"]) > FOLDER_FORMAT:
            raise too_new(path, f"format version {version}, which is newer than {FOLDER_FORMAT}")
        yield manifest
    except OSError as error:
        raise damaged(path, f"{error.filename} cannot be read ({error.strerror})") from error
    except KeyError as error:
        raise damaged(path, f"{MANIFEST} lacks the field {error}") from error
    except (ValueError, TypeError, AttributeError) as error:
        raise damaged(path, f"{MANIFEST} is not a valid manifest ({error})") from error


def verified(path: Path, name: str, manifest: dict[str, Any]) -> bytes:
    content = (path / name).read_bytes()
    if hashlib.sha256(content).hexdigest() != manifest["files"][name]:
        raise damaged(path, f"{name} does not have the hash that {MANIFEST} gives")
    return content


def write_files(
    path: Path, fields: dict[str, Any], files: dict[str, bytes], description: dict[str, Any]
) -> None:
    """`description` goes into the manifest as it is: training data, scores and the like."""
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    manifest = {"format": 1, **fields, "files": hashes, **description}
    path.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (path / name).write_bytes(content)
    (path / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")


def damaged(path: Path, cause: str) -> AspectlensError:
    fix = "Reinstall aspectlens." if is_bundled(path) else "Copy the folder again from its source."
    return AspectlensError(f"The model in {path} is damaged: {cause}. {fix}")


def too_new(path: Path, unknown: str) -> AspectlensError:
    return AspectlensError(f"The model in {path} has {unknown}. Upgrade aspectlens to use it.")
