"""A model folder, of any architecture, as a model that is ready to run."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol, TypeVar

from aspectlens.errors import AspectlensError
from aspectlens.inference.folder import ARCHITECTURE, parse_folder, read_folder
from aspectlens.inference.manifest import (
    BUNDLED,
    MULTILINGUAL,
    damaged,
    folder_named,
    open_manifest,
    too_new,
)
from aspectlens.inference.model import Model
from aspectlens.inference.request import Request
from aspectlens.inference.routing import Routed
from aspectlens.inference.topics.definitions import Topic
from aspectlens.records import Review

# For each `runner` that a manifest may name, the function that reads such a folder. Runners lie in
# higher layers, so they are imported by name, and only for a folder that needs one.
_RUNNERS = {"word-vectors": "aspectlens.papers.runtime.model:read_paper_model"}
_Started = TypeVar("_Started")


class AnyModel(Protocol):
    """What the commands, the server and Spark need of a model, whatever its architecture."""

    name: str
    digest: str  # changes with anything that can change a result
    reads_topics: bool

    @property
    def subject(self) -> str:
        """What the model gives the polarity of: `target` or `topic`."""

    def require_analysis(self, request: Request) -> None:
        """Raises `AspectlensError` if the model cannot do what the request asks."""

    def analyze(self, reviews: Sequence[Review], request: Request = ...) -> list[Review]:
        """The reviews with the opinions that the model finds in them."""

    def classify(self, reviews: Sequence[Review], topics: Sequence[Topic] = ()) -> list[Review]:
        """The reviews with the model's polarity for each opinion that they have."""


def load_bundled() -> Model:
    """Both bundled models as one."""

    def multilingual() -> Model:
        return _started(MULTILINGUAL, partial(Model, read_folder(MULTILINGUAL)))

    with open_manifest(MULTILINGUAL) as manifest:
        its_digest = repr(manifest)  # it has the files' hashes
    return _started(BUNDLED, partial(Routed, read_folder(BUNDLED), multilingual, its_digest))


def load_model(path: Path | None = None) -> AnyModel:
    return read_model(path)() if path else load_bundled()


def read_model(path: Path) -> Callable[[], AnyModel]:
    """A function that starts the model. It holds the folder's content, and can be pickled."""
    path = folder_named(path)
    with open_manifest(path) as manifest:
        if (architecture := manifest["architecture"]) == ARCHITECTURE:
            return partial(_started, path, partial(Model, parse_folder(path, manifest)))
        if reader := _RUNNERS.get(manifest.get("runner", "")):
            return partial(_started, path, resolve_name(reader)(path, manifest))
        raise too_new(path, f"the architecture {architecture!r}, which this release cannot run")


def theme_model(preferred: AnyModel | None = None) -> Model:
    """The model to find themes with: `preferred` if it has a topic network, or the bundled one."""
    return preferred if isinstance(preferred, Model) and preferred.reads_topics else load_bundled()


def find_model(names: Collection[str], results: Path | None = None) -> AnyModel | None:
    """The one model that made some results, if its folder is beside them or in the current one.

    Results hold only a model's name, and fine-tuning names a model after its folder.
    """
    if len(names) != 1:
        return None
    [name] = names
    for parent in (results.parent if results else Path(), Path()):
        with suppress(AspectlensError, OSError):
            if Path(name).name == name and (model := load_model(parent / name)).name == name:
                return model
    return None


def _started(path: Path, start: Callable[[], _Started]) -> _Started:
    try:
        return start()
    except ImportError as error:
        raise AspectlensError(
            f"ONNX Runtime cannot be imported ({error}). The model is not at fault. Run: "
            "pip install --force-reinstall onnxruntime. On Windows it also needs "
            "Microsoft's Visual C++ runtime."
        ) from error
    except Exception as error:  # the runtime and the tokenizer share no narrower type
        raise damaged(path, f"its files cannot be loaded ({error})") from error
