"""A model folder, of any architecture, as a model that is ready to run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from aspectlens.inference.folder import ARCHITECTURE, parse_folder
from aspectlens.inference.manifest import BUNDLED, damaged, open_manifest, too_new
from aspectlens.inference.model import Model
from aspectlens.inference.papers.folder import RUNNER, parse_paper_folder
from aspectlens.inference.papers.model import PaperModel

AnyModel = Model | PaperModel


def load_bundled() -> Model:
    model = load_model()
    assert isinstance(model, Model)
    return model


def load_model(path: Path | None = None) -> AnyModel:
    path = path or BUNDLED
    start: Callable[[], AnyModel]
    with open_manifest(path) as manifest:
        if (architecture := manifest["architecture"]) == ARCHITECTURE:
            start = partial(Model, parse_folder(path, manifest))
        elif manifest.get("runner") == RUNNER:
            start = partial(PaperModel, parse_paper_folder(path, manifest))
        else:
            raise too_new(path, f"the architecture {architecture!r}, which this release cannot run")
    try:
        return start()
    except Exception as error:  # the runtime and the tokenizer share no narrower type
        raise damaged(path, f"its files cannot be loaded ({error})") from error
