"""An input as bytes or lines that can be read more than once, wherever it comes from."""

import codecs
import gzip
import hashlib
import io
import os
import re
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

import charset_normalizer

from aspectlens.errors import AspectlensError

STANDARD_STREAM = "-"
WHOLE_FILE_LIMIT = 500_000_000

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
_CONTAINERS = {b"PK\x03\x04": "xlsx", b"PAR1": "parquet", b"\xd0\xcf\x11\xe0": "xls"}
_SAMPLE_BYTES = 1 << 20
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1e]")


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
        matches = charset_normalizer.from_bytes(
            self._telling_bytes(), threshold=10, cp_isolation=_ENCODINGS, preemptive_behaviour=False
        )
        # The library ranks by how natural the text looks, but valid UTF-8 is no accident.
        possible = [name for match in matches for name in match.could_be_from_charset]
        if not possible:
            raise self.error("its encoding is unknown. Name it with --encoding, or save as UTF-8.")
        return codecs.lookup("utf_8" if "utf_8" in possible else possible[0]).name

    def _checked_encoding(self, name: str) -> str:
        try:
            io.TextIOWrapper(io.BytesIO(), name)
        except LookupError as error:
            message = f"--encoding {name!r} is unknown. Try utf-8, cp1252 or utf-16."
            raise AspectlensError(message) from error
        return codecs.lookup(name).name

    def _telling_bytes(self) -> bytes:
        """The lines that are not plain ASCII, however late in the file they come."""
        head = self.head(4096)
        if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return head[:4]
        if head.startswith(b"%PDF") or len(_CONTROL_BYTE.findall(head)) > 2 + len(head) / 25:
            raise self.error(
                "this is a binary file, not text. Give CSV, TSV, XLSX, JSON, JSON Lines, Parquet "
                "or plain text; for UTF-16 without a byte-order mark, add --encoding utf-16-le."
            )
        sample = bytearray()
        with self.binary() as file:
            while len(sample) < _SAMPLE_BYTES and (lines := file.readlines(_SAMPLE_BYTES)):
                sample += b"".join(line for line in lines if not line.isascii())
        # A last line may be cut off inside a letter, which would make UTF-8 look like another.
        return bytes(sample[: sample.rfind(b"\n") + 1] or sample)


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
