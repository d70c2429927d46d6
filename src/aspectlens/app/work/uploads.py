"""Files that were dropped, and wait to be added. Each lies under a name of our own."""

import secrets
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from aspectlens.app.store.folder import NotFound
from aspectlens.app.work.reading import Choices, Reading, read
from aspectlens.errors import AspectlensError
from aspectlens.files.reading.inputs import inputs_in
from aspectlens.files.reading.source import Source

MOST_BYTES = 500_000_000
TOO_LARGE = (
    f"The file is over {MOST_BYTES // 10**6} MB. Split it, or pack it as .gz, and add it again."
)

_MOST_WAITING = 100
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Upload:
    id: str
    name: str
    path: Path
    choices: Choices = field(default_factory=Choices)

    @cached_property
    def reading(self) -> Reading | AspectlensError:
        """How the file would be read, or the reader's reason why it cannot be."""
        try:
            return read(Source(self.name, self.path, self.choices.encoding or None), self.choices)
        except AspectlensError as refusal:
            return refusal


class Uploads:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._waiting: dict[str, Upload] = {}

    def __iter__(self) -> Iterator[Upload]:
        return iter(list(self._waiting.values()))

    def take(self, name: str, path: Path) -> None:
        """Takes the file over or, if it is an archive, each table in it."""
        name = name.replace("\\", "/").rpartition("/")[2][-_LONGEST_NAME:] or "reviews"
        source = Source(name, path)
        if not source.head(1):
            raise source.error(
                "it is empty. Check that it is the right file, and that it was saved."
            )
        with inputs_in(source) as inputs:
            if not inputs:
                raise source.error("it holds no table. Unpack it, and drop a file of reviews.")
            if len(inputs) + len(self._waiting) > _MOST_WAITING:
                raise AspectlensError(f"At most {_MOST_WAITING} files can wait. Add fewer at once.")
            for one in inputs:
                key = secrets.token_hex(8)
                shutil.move(one.source.path, self._scratch / key)
                self._waiting[key] = Upload(key, one.name or name, self._scratch / key)

    def get(self, upload_id: str) -> Upload:
        if upload_id not in self._waiting:
            raise NotFound("That file is waiting no longer. Reload the page.")
        return self._waiting[upload_id]

    def choose(self, upload_id: str, choices: Choices) -> None:
        old = self.get(upload_id)
        self._waiting[old.id] = Upload(old.id, old.name, old.path, choices)

    def discard(self, upload_id: str) -> None:
        if upload := self._waiting.pop(upload_id, None):
            upload.path.unlink(missing_ok=True)
