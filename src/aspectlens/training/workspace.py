"""`DIR.partial`: where a run keeps its checkpoint, so that `DIR` changes only once it is done."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout

from aspectlens.errors import AspectlensError
from aspectlens.inference.manifest import BUNDLED, GRAPH, MANIFEST

_CHECKPOINT, _UNFINISHED, _LOCK, _STAGED = "checkpoint.pt", "unfinished.pt", "lock", "model"
_STAGES = "stages"


class Workspace:
    """`identity` names everything that a continued run must share with the stopped one."""

    def __init__(self, output: Path, folder: Path, identity: dict[str, Any]) -> None:
        self._output, self._folder, self._identity = output, folder, identity

    def saved_state(self) -> dict[str, Any] | None:
        path = self._folder / _CHECKPOINT
        if not path.exists():
            return None
        fix = "Leave out --resume to start afresh."
        try:
            saved = torch.load(path, weights_only=True)
            changed = [k for k, v in self._identity.items() if saved["identity"].get(k) != v]
        except Exception as error:  # PyTorch has no narrower type for a damaged file
            raise AspectlensError(f"{path} is damaged. {fix}") from error
        if changed:
            raise AspectlensError(f"The stopped run had another {' and '.join(changed)}. {fix}")
        return dict(saved["state"])

    def save(self, state: dict[str, Any]) -> None:
        with (self._folder / _UNFINISHED).open("wb") as file:
            torch.save({"identity": self._identity, "state": state}, file)
        (self._folder / _UNFINISHED).replace(self._folder / _CHECKPOINT)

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
    if output.resolve() == BUNDLED.resolve():
        raise AspectlensError(f"{output} is the bundled model. Name another folder.")
    is_model = (output / MANIFEST).is_file() and (output / GRAPH).is_file()
    if output.exists() and not is_model and (not output.is_dir() or any(output.iterdir())):
        raise AspectlensError(f"{output} exists, and is no model folder. Name a new folder.")
    above = next(folder for folder in (*output.resolve().parents, Path()) if folder.exists())
    if not (above.is_dir() and os.access(above, os.W_OK)):
        raise AspectlensError(f"Cannot write {output}: {above} is no folder that you may write in.")


@contextmanager
def open_workspace(output: Path, identity: dict[str, Any]) -> Iterator[Workspace]:
    output = output.resolve()
    folder = output.with_name(f"{output.name}.partial")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / _LOCK, blocking=False):
            yield Workspace(output, folder, identity)
    except Timeout as error:
        raise AspectlensError(f"Another run is writing {output}. Wait for it to end.") from error
    (folder / _LOCK).unlink(missing_ok=True)
    if not any(folder.iterdir()):
        folder.rmdir()
