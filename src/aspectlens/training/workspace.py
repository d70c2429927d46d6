"""`DIR.partial`: where a run keeps its checkpoint, so that `DIR` changes only once it is done."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from aspectlens.errors import AspectlensError
from aspectlens.files.writing.atomic import replacing
from aspectlens.files.writing.work_folder import open_work_folder, require_same_job, scratch_in
from aspectlens.inference.manifest import GRAPH, MANIFEST, is_bundled

_CHECKPOINT, _STAGED, _STAGES = "checkpoint.pt", "model", "stages"


class Workspace:
    """A training run's saved state. A resumed run must share `identity` with the stopped one."""

    def __init__(self, output: Path, folder: Path, identity: dict[str, Any]) -> None:
        self._output, self._folder, self._identity = output, folder, identity

    def saved_state(self) -> dict[str, Any] | None:
        path = self._folder / _CHECKPOINT
        if not path.exists():
            return None
        fix = "Leave out --resume to start afresh."
        try:
            saved = torch.load(path, weights_only=True)
            identity = dict(saved["identity"])
        except Exception as error:  # PyTorch has no narrower type for a damaged file
            raise AspectlensError(f"{path} is damaged. {fix}") from error
        require_same_job(identity, self._identity, self._output)
        return dict(saved["state"])

    def save(self, state: dict[str, Any]) -> None:
        checkpoint, scratch = self._folder / _CHECKPOINT, scratch_in(self._folder)
        with replacing(checkpoint, scratch) as path, path.open("wb") as file:
            torch.save({"identity": self._identity, "state": state}, file)

    def stages(self, resume: bool) -> Path:
        """A folder for a run whose stages keep their own checkpoints."""
        folder = self._folder / _STAGES
        if not resume or self.saved_state() is None:
            shutil.rmtree(folder, ignore_errors=True)
            self.save({})
        folder.mkdir(exist_ok=True)
        return folder

    def finish(self, write_model: Callable[[Path], None]) -> None:
        write_model(staged := self._folder / _STAGED)
        if not self._output.exists():
            staged.replace(self._output)
        else:
            for file in sorted(staged.iterdir(), key=lambda file: file.name == MANIFEST):
                shutil.move(file, self._output / file.name)
            staged.rmdir()
        (self._folder / _CHECKPOINT).unlink(missing_ok=True)
        shutil.rmtree(self._folder / _STAGES, ignore_errors=True)


def check_model_output(output: Path) -> None:
    if is_bundled(output):
        raise AspectlensError(f"{output} is the bundled model. Name another folder.")
    is_model = (output / MANIFEST).is_file() and (output / GRAPH).is_file()
    if output.exists() and not is_model and (not output.is_dir() or any(output.iterdir())):
        raise AspectlensError(f"{output} exists, and is no model folder. Name a new folder.")
    above = next(folder for folder in (*output.resolve().parents, Path()) if folder.exists())
    if not (above.is_dir() and os.access(above, os.W_OK)):
        raise AspectlensError(f"Cannot write {output}: {above} is no folder that you may write in.")


@contextmanager
def open_workspace(output: Path, identity: dict[str, Any]) -> Iterator[Workspace]:
    with open_work_folder(output) as folder:
        yield Workspace(output.resolve(), folder, identity)
