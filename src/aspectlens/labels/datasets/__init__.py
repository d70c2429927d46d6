"""The public data sets: where each is published, pinned to a commit and a checksum."""

import hashlib
import json
import os
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from http.client import HTTPException
from io import BytesIO
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen
from zipfile import BadZipFile, ZipFile

from aspectlens.errors import AspectlensError
from aspectlens.files.writing.atomic import replacing

MIRROR_VARIABLE = "ASPECTLENS_DATASETS_MIRROR"
_ORIGIN = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 30
_LARGEST_ARCHIVE = 50_000_000


@dataclass(frozen=True)
class PublishedFile:
    """A `path` of the form ARCHIVE!MEMBER names a file in a ZIP archive."""

    path: str
    size: int
    sha256: str

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256


@dataclass(frozen=True)
class PublicSet:
    name: str
    group: str
    labels: str
    credit: str
    terms: str
    repository: str
    commit: str
    files: dict[str, PublishedFile]

    def folder_in(self, data: Path) -> Path:
        return data / self.group / self.name

    def notice(self) -> str:
        made = "gathered" if self.group == "unlabelled" else "labelled"
        return (
            f"{self.name} was {made} by {self.credit}; cite them if you use it. "
            f"Terms: {self.terms}. Source: github.com/{self.repository}"
        )


@cache
def catalog() -> dict[str, PublicSet]:
    entries = json.loads(Path(__file__).with_name("catalog.json").read_bytes())
    for entry in entries.values():
        entry["files"] = {name: PublishedFile(**file) for name, file in entry["files"].items()}
    return {name: PublicSet(name, **entry) for name, entry in entries.items()}


def download(public_set: PublicSet, data: Path) -> Path:
    """Nothing is written until every file has come whole. Files that are here already are kept."""
    folder = public_set.folder_in(data)
    contents = {}
    for name, file in public_set.files.items():
        if not (folder / name).exists():
            contents[folder / name] = _fetch(public_set, file)
        elif not file.matches((folder / name).read_bytes()):
            raise AspectlensError(
                f"{folder / name} differs from the published file. Move it away, then try again."
            )
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as unfinished:
            unfinished.write_bytes(content)
    return folder


def _fetch(public_set: PublicSet, file: PublishedFile) -> bytes:
    origin = (os.environ.get(MIRROR_VARIABLE) or _ORIGIN).rstrip("/")
    path, _, member = file.path.partition("!")
    address = f"{origin}/{public_set.repository}/{public_set.commit}/{quote(path)}"
    try:
        with urlopen(address, timeout=_TIMEOUT_SECONDS) as response:
            content: bytes = response.read(_LARGEST_ARCHIVE if member else file.size + 1)
    except (OSError, HTTPException, ValueError) as error:
        cause = error if hasattr(error, "code") else getattr(error, "reason", error)
        raise AspectlensError(
            f"Cannot download {address}: {cause}. Check the connection, then try again."
        ) from error
    if member:
        with (
            suppress(BadZipFile, KeyError, zlib.error, EOFError),
            ZipFile(BytesIO(content)) as zip_,
        ):
            content = zip_.open(member).read(file.size + 1)
    if not file.matches(content):
        raise AspectlensError(
            f"{address} is cut off or changed: its checksum is wrong. Nothing was kept; try again."
        )
    return content
