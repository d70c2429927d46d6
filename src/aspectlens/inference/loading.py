"""A model folder, of any architecture, as a model that is ready to run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from aspectlens.inference.folder import ARCHITECTURE, parse_folder
from aspectlens.inference.manifest import BUNDLED, damaged, open_manifest, too_new
from aspectlens.inference.model import Model
from aspectlens.papers.runtime.folder import RUNNER, parse_paper_folder
from aspectlens.papers.runtime.model import PaperModel

AnyModel = Model | PaperModel


def load_bundled() -> Model:
    model = load_model()
    assert isinstance(model, Model)
    return model


def load_model(path: Path | None = None) -> AnyModel:
    return read_model(path or BUNDLED)()


def read_model(path: Path) -> Callable[[], AnyModel]:
    """What starts the model. It holds the folder's content, and can be sent to another machine."""
    with open_manifest(path) as manifest:
        if (architecture := manifest["architecture"]) == ARCHITECTURE:
            return partial(_started, path, partial(Model, parse_folder(path, manifest)))
        if manifest.get("runner") == RUNNER:
            return partial(_started, path, partial(PaperModel, parse_paper_folder(path, manifest)))
        raise too_new(path, f"the architecture {architecture!r}, which this release cannot run")


def _started(path: Path, start: Callable[[], AnyModel]) -> AnyModel:
    try:
        return start()
    except Exception as error:  # the runtime and the tokenizer share no narrower type
        raise damaged(path, f"its files cannot be loaded ({error})") from error
