"""A command's inputs, which may be files, folders and ZIP archives, as the files in them."""

import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from glob import glob
from pathlib import Path, PurePath, PurePosixPath
from tempfile import TemporaryDirectory

from aspectlens.errors import AspectlensError, Notify, listed
from aspectlens.files.reading.source import (
    STANDARD_STREAM,
    WHOLE_FILE_LIMIT,
    Source,
    open_source,
)

MOST_FILES = 10_000

_TABLE = re.compile(r".*\.(csv|tsv|tab|txt|json|jsonl|ndjson|xls[xmb]?|ods|parquet)(\.gz)?", re.I)
_PROSE = re.compile(r"(read.?me|licen[cs]e)\b.*", re.I)
# What operating systems, office programs and stopped runs leave beside people's files.
_LITTER = re.compile(r"\..*|~\$.*|__MACOSX|.*\.partial|Thumbs\.db|desktop\.ini")
_WORKBOOK_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "content.xml"}


@dataclass(frozen=True)
class Input:
    """One file to read. `name` is without its folder, and None for standard input.

    `on_disk` is the file or archive that it came from, and `state` how that was when opened.
    """

    source: Source
    name: str | None
    on_disk: Path | None = None
    state: tuple[int, ...] | None = None

    def has_changed(self) -> bool:
        return self.on_disk is not None and file_state(self.on_disk) != self.state

    def require_unchanged(self) -> None:
        if self.has_changed():
            raise AspectlensError(
                f"{self.on_disk} was changed while it was being read, so no output was replaced. "
                "Run the command again, and leave the file as it is until the end."
            )


def file_state(path: Path) -> tuple[int, ...] | None:
    """What changes when a file is saved. None if it is gone."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


@contextmanager
def open_inputs(
    names: Sequence[str],
    notify: Notify,
    is_wanted: Callable[[Source], bool],
    encoding: str | None = None,
) -> Iterator[list[Input]]:
    """The files, in order. `is_wanted` sifts those in folders and archives, not those named."""
    with ExitStack() as stack:
        finder = _Finder(stack, encoding, is_wanted)
        inputs: list[Input] = []
        for name in (found for given in names for found in _expanded(given)):
            finder.skipped.clear()
            inputs += finder.inputs_of(name)
            if finder.skipped:
                notify(f"Not read, of the files in {name}: {listed(finder.skipped)}.")
        if not inputs:
            raise AspectlensError(f"Found no file to read in {listed(names)}. Name one by itself.")
        yield inputs


@contextmanager
def inputs_in(source: Source) -> Iterator[list[Input]]:
    """The tables in an archive, or else the file itself, under the source's own name."""
    with ExitStack() as stack:
        finder = _Finder(stack, source.given_encoding, lambda _: True)
        files = finder.unpacked(source) if _is_archive(source) else [(source, source.name)]
        yield [Input(*file) for file in files]


def _expanded(name: str) -> list[str]:
    """The files that a pattern stands for, which Windows' shells leave to the program."""
    matches = glob(name) if "*" in name and not os.path.lexists(name) else []  # noqa: PTH207
    return sorted(matches) or [name]


class _Finder:
    def __init__(
        self, stack: ExitStack, encoding: str | None, is_wanted: Callable[[Source], bool]
    ) -> None:
        self._stack, self._encoding, self._is_wanted = stack, encoding, is_wanted
        self._seen: set[Path] = set()
        self._unpacked_bytes = self._files = 0
        self.skipped: list[str] = []

    def inputs_of(self, name: str) -> Iterator[Input]:
        if name == STANDARD_STREAM or not Path(name).is_dir():
            yield from self._of_file(name, is_named=True)
            return
        for folder, folders, files in os.walk(name, onerror=_raise):
            folders[:] = sorted(one for one in folders if not _LITTER.fullmatch(one))
            for path in (Path(folder, file) for file in sorted(files)):
                size = path.stat().st_size if path.is_file() else 0
                if (path.suffix.lower() == ".zip" and size) or self._may_be_table(path.name, size):
                    yield from self._of_file(str(path), is_named=False)

    def _of_file(self, name: str, is_named: bool) -> Iterator[Input]:
        path = Path(name)
        if path.resolve() in self._seen:
            return
        self._seen.add(path.resolve())
        on_disk = path if name != STANDARD_STREAM and path.is_file() else None
        state = file_state(path)
        source = self._stack.enter_context(open_source(name, self._encoding))
        if _is_archive(source):
            for member, file_name in self.unpacked(source):
                if self._takes(member, file_name):
                    yield Input(member, file_name, on_disk, state)
        elif is_named or self._takes(source, path.name):
            yield Input(source, path.name if on_disk else None, on_disk, state)

    def _may_be_table(self, name: str, size: int) -> bool:
        may_be = bool(size and _TABLE.fullmatch(name) and not _PROSE.fullmatch(name))
        if _LITTER.fullmatch(name):
            return False
        if not may_be:
            self.skipped.append(name)
        self._files += may_be
        if self._files > MOST_FILES:
            raise AspectlensError(f"The inputs hold over {MOST_FILES:,} files. Give fewer at once.")
        return may_be

    def _takes(self, source: Source, name: str) -> bool:
        if not (is_wanted := self._is_wanted(source)):
            self.skipped.append(name)
        return is_wanted

    def unpacked(self, source: Source) -> list[tuple[Source, str]]:
        """The archive's tables with their names, in a temporary folder under names of our own."""
        folder = self._stack.enter_context(TemporaryDirectory(prefix="aspectlens-"))
        try:
            with zipfile.ZipFile(source.path) as archive:
                members = self._tables_in(archive)
                # The library gives no more of a member than its stated size.
                self._unpacked_bytes += sum(member.file_size for member in members)
                if self._unpacked_bytes > WHOLE_FILE_LIMIT:
                    raise source.error(
                        f"ZIP archives may unpack to {WHOLE_FILE_LIMIT // 10**6} MB, and this is "
                        "more. Unpack it yourself, and give the folder."
                    )
                unpacked = []
                for number, member in enumerate(members):
                    path, name = Path(folder, str(number)), f"{source.name}/{member.filename}"
                    with archive.open(member) as packed, path.open("wb") as file:
                        shutil.copyfileobj(packed, file)
                    copy = Source(name, path, self._encoding, source.original)
                    unpacked.append((copy, _path_of(member).name))
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise source.error(
                "the archive is damaged, has a password or is packed in a rare way. "
                "Unpack it yourself, and give the folder."
            ) from error
        return unpacked

    def _tables_in(self, archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
        return [
            member
            for member in sorted(archive.infolist(), key=lambda member: member.filename)
            if not member.is_dir()
            and not any(
                _LITTER.fullmatch(part) for part in _path_of(member).parent.parts if part != ".."
            )
            and self._may_be_table(_path_of(member).name, member.file_size)
        ]


def _path_of(member: zipfile.ZipInfo) -> PurePath:
    return PurePosixPath(member.filename.replace("\\", "/"))


def _is_archive(source: Source) -> bool:
    """Whether the file is a ZIP of other files. A workbook is a ZIP too."""
    if source.container != "xlsx":
        return source.suffix == ".zip"
    try:
        with zipfile.ZipFile(source.path) as archive:
            return _WORKBOOK_PARTS.isdisjoint(archive.namelist())
    except zipfile.BadZipFile:
        return source.suffix == ".zip"


def _raise(error: OSError) -> None:
    raise error
