"""An input as bytes or lines that can be read more than once, wherever it comes from."""

import codecs
import gzip
import hashlib
import io
import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, cast

import chardet

from aspectlens.errors import AspectlensError

STANDARD_STREAM = "-"
WHOLE_FILE_LIMIT = 500_000_000

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "gb18030", "cp932", "cp949"]
_ENCODINGS += ["cp1250", "cp1251", "cp1252", "cp1254", "cp1256"]
_ENCODING_BYTES = 16_000_000
_CONTAINERS = {b"PK\x03\x04": "xlsx", b"PAR1": "parquet", b"\xd0\xcf\x11\xe0": "xls"}
_SAMPLE_BYTES = 1 << 20


@dataclass(frozen=True)
class Source:
    """`name` is for messages; the bytes are at `path`, which may be a copy of `original`."""

    name: str
    path: Path
    given_encoding: str | None = None
    original: os.stat_result | None = None

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @property
    def container(self) -> str | None:
        """The binary format that the content is in, whatever the name says."""
        return _CONTAINERS.get(self.head(4))

    def error(self, problem: str, place: str = "") -> AspectlensError:
        return AspectlensError(f"{self.name}{place and ', '}{place}: {problem}")

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """The content, unpacked if it is gzipped."""
        try:
            with self.path.open("rb") as file:
                packed = file.peek(2).startswith(b"\x1f\x8b")
                yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if packed else file
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise self.error("the gzip file is cut off or damaged. Copy it again.") from error

    def head(self, size: int) -> bytes:
        with self.binary() as file:
            return file.read(size)

    def digest(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def require_within_limit(self, unpacked_size: int) -> None:
        if unpacked_size > WHOLE_FILE_LIMIT:
            raise self.error(
                f"this format is read whole, and it unpacks to over {WHOLE_FILE_LIMIT // 10**6} MB."
                " Save it as CSV or JSON Lines, which have no limit."
            )

    def whole(self) -> bytes:
        self.require_within_limit(self.path.stat().st_size)
        content = io.BytesIO()
        with self.binary() as file:
            while block := file.read(_SAMPLE_BYTES):
                content.write(block)
                self.require_within_limit(content.tell())
        return content.getvalue()

    @contextmanager
    def text(self, newline: str | None = "") -> Iterator[IO[str]]:
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        with self.binary() as file:
            try:
                yield io.TextIOWrapper(file, encoding, newline=newline)
            except UnicodeError as error:
                raise self.error(
                    f"it is cut off, or not all of it is {self.encoding} text. "
                    "Name its encoding with --encoding, or save it as UTF-8."
                ) from error

    @cached_property
    def encoding(self) -> str:
        if self.given_encoding:
            return self._checked_encoding(self.given_encoding)
        data = self.head(_ENCODING_BYTES)
        found = chardet.detect(
            data, max_bytes=len(data), include_encodings=_ENCODINGS, compat_names=False
        )["encoding"]
        # chardet has no name for ASCII with many control codes. All three are UTF-8.
        return "utf-8" if found in (None, "ascii", "utf-8-sig") else str(found)

    def _checked_encoding(self, name: str) -> str:
        try:
            io.TextIOWrapper(io.BytesIO(), name)
        except LookupError as error:
            message = f"--encoding {name!r} is unknown. Try utf-8, cp1252 or utf-16."
            raise AspectlensError(message) from error
        return codecs.lookup(name).name


@contextmanager
def open_source(name: str, encoding: str | None = None) -> Iterator[Source]:
    """Standard input and pipes are copied to a temporary file first."""
    path = Path(name)
    if name != STANDARD_STREAM:
        if path.is_dir():
            raise AspectlensError(f"{name} is a folder. Name one file in it.")
        if not path.exists():
            raise AspectlensError(f"{name} does not exist. Check its name and its folder.")
        if path.is_file():
            yield _unless_empty(Source(name, path, encoding, path.stat()))
            return
    with TemporaryDirectory(prefix="aspectlens-") as folder:
        copy = Path(folder, "input")
        stream = sys.stdin.buffer if name == STANDARD_STREAM else path.open("rb")
        with stream, copy.open("wb") as file:
            original = os.fstat(stream.fileno())
            shutil.copyfileobj(stream, file)
        shown = "standard input" if name == STANDARD_STREAM else name
        yield _unless_empty(Source(shown, copy, encoding, original))


def _unless_empty(source: Source) -> Source:
    if not source.head(1):
        raise source.error("it is empty. Check that it is the right file, and that it was saved.")
    return source
