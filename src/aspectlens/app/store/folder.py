"""The app's folder: the studies, their fine-tuned models, and files that are still being added.

A name from a request is only ever looked up in a listing, so none becomes part of a path.
"""

import re
import secrets
import shutil
from pathlib import Path

from filelock import FileLock, Timeout

from aspectlens.app.store.database import Database
from aspectlens.app.store.study import Study
from aspectlens.errors import AspectlensError

_SUFFIX = ".sqlite"


class NotFound(AspectlensError):
    """An address names something that is not there, or no longer."""


class Folder:
    """One app at a time holds it. What it makes there is closed to the machine's other users."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.path.mkdir(0o700, parents=True, exist_ok=True)
        self._own, self._models = self.path / ".aspectlens", self.path / "models"
        self._own.mkdir(0o700, exist_ok=True)
        self._lock = FileLock(self._own / "lock", thread_local=False)
        try:
            self._lock.acquire(blocking=False)
        except Timeout as error:
            raise AspectlensError(
                f"The app is running already on {self.path}. Use the address that it printed, "
                "or stop it, or give another --folder."
            ) from error
        self.scratch = self._own / "scratch"
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(exist_ok=True)

    def close(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        self._lock.release()

    def address_prefix(self) -> str:
        """The random first part of every address. It lasts, so that bookmarks do."""
        path = self._own / "prefix"
        if not (path.exists() and re.fullmatch(b"[0-9a-f]{16}", path.read_bytes())):
            path.write_text(secrets.token_hex(8), "ascii")
        return "/" + path.read_text("ascii")

    def study_paths(self) -> dict[str, Path]:
        """By the studies' ids, the last changed first."""
        paths = (path for path in self.path.glob(f"[!.]*{_SUFFIX}") if path.is_file())
        return {path.stem: path for path in sorted(paths, key=lambda p: -p.stat().st_mtime)}

    def open(self, study_id: str) -> Study:
        if not (path := self.study_paths().get(study_id)):
            raise NotFound("There is no such study. It may have been deleted in another tab.")
        return Study(Database(path))

    def create(self, name: str) -> Study:
        path = self.path / f"{secrets.token_hex(4)}{_SUFFIX}"
        return Study(Database.create(path, name))

    def delete(self, study: Study) -> None:
        for model in self.models_of(study).values():
            shutil.rmtree(model)
        study.path.unlink()

    def models_of(self, study: Study) -> dict[str, Path]:
        """The study's fine-tuned models by name, the oldest first."""
        own = re.compile(rf"{re.escape(study.id)}-\d+")
        paths = (path for path in self._models.glob("*") if own.fullmatch(path.name))
        return {path.name: path for path in sorted(paths, key=_model_number)}

    def next_model(self, study: Study) -> Path:
        last = max(map(_model_number, self.models_of(study).values()), default=0)
        self._models.mkdir(0o700, exist_ok=True)
        return self._models / f"{study.id}-{last + 1}"


def _model_number(path: Path) -> int:
    return int(path.name.rpartition("-")[2])
