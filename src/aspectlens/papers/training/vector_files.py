"""Word vectors from a GloVe, word2vec or fastText text file, or from a spaCy model's folder."""

import zipfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from aspectlens.errors import AspectlensError
from aspectlens.files.reading.source import Source, open_source
from aspectlens.inference.graph import Floats

# A word, and a way to get its vector: most of a large file's numbers are never needed.
Entry = tuple[str, Callable[[], Floats]]

_LONGEST_LINE = 100_000
_LEAST_WIDTH = 2
_FIX = "Give a GloVe, word2vec or fastText text file, or download it again."


def read_entries(path: Path) -> Iterator[Entry]:
    """Words with their vectors, in the file's order: by custom the most frequent first."""
    if path.is_dir():
        yield from _spacy_entries(path)
        return
    if path.is_file() and not path.stat().st_size:
        raise AspectlensError(f"{path}: it is empty. {_FIX}")
    with open_source(str(path)) as source, _unpacked(source) as file:
        yield from _text_entries(file, source)


def vector_sources(path: Path) -> list[Path]:
    """A file itself, or the vocabulary of each spaCy model anywhere below a folder."""
    if not path.is_dir():
        return [path]
    found = sorted({file.parent.resolve() for file in path.rglob("key2row")})
    if not found:
        raise AspectlensError(f"{path} holds no spaCy model. Name one's folder, or a vector file.")
    return found


def _spacy_entries(place: Path) -> Iterator[Entry]:
    from spacy.vocab import Vocab

    try:
        vocabulary = Vocab().from_disk(place, exclude=["lookups"])
        table = np.asarray(vocabulary.vectors.data, np.float32)
        rows = [(vocabulary.strings[key], row) for key, row in vocabulary.vectors.key2row.items()]
        if not rows or max(row for _, row in rows) >= len(table) or not np.isfinite(table.sum()):
            raise ValueError("some are missing, or not numbers")
    except Exception as error:  # spaCy, NumPy and msgpack share no narrower type
        raise AspectlensError(
            f"{place}: the spaCy model has no usable vectors ({error}). "
            "Install one whose name ends in _md or _lg."
        ) from error
    return ((word, table[row].copy) for word, row in rows)


@contextmanager
def _unpacked(source: Source) -> Iterator[IO[bytes]]:
    """The file's content or, of several in a ZIP archive as GloVe's are, the largest one's."""
    if not source.head(4).startswith(b"PK\x03\x04"):
        with source.binary() as file:
            yield file
        return
    try:
        with zipfile.ZipFile(source.path) as archive:
            largest = max(archive.infolist(), key=lambda member: member.file_size)
            with archive.open(largest) as file:
                yield file
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise source.error(f"the ZIP file cannot be unpacked ({error}). {_FIX}") from error


def _text_entries(file: IO[bytes], source: Source) -> Iterator[Entry]:
    numbered = enumerate(iter(partial(file.readline, _LONGEST_LINE), b""), 1)
    lines: Iterator[tuple[int, bytes]] = (pair for pair in numbered if pair[1].strip())
    number, line = next(lines, (1, b""))
    fields = line.removeprefix(BOM_UTF8).split()
    promised = None
    if len(fields) == 2 and all(map(bytes.isdigit, fields)):
        promised, width = map(int, fields)
    else:
        width, lines = len(fields) - 1, chain([(number, b" ".join(fields))], lines)
    count = 0
    for number, line in lines:
        count += 1
        fields = line.split()
        # GloVe has a few words with spaces in them, such as ". . .".
        word = fields[:-width]
        if width < _LEAST_WIDTH or not word or (len(word) > 1 and _is_number(word[-1])):
            problem = f"it is not a word followed by {max(width, _LEAST_WIDTH)} numbers. {_FIX}"
            raise source.error(problem, f"line {number}")
        vector = partial(_vector, fields[-width:], source, number)
        yield b" ".join(word).decode(errors="replace"), vector
    if not count or promised not in (None, count):
        expected = f", but its first line promises {promised:,}" if promised else ""
        raise source.error(f"it has {count:,} vectors{expected}. {_FIX}")


def _vector(fields: list[bytes], source: Source, line: int) -> Floats:
    try:
        with np.errstate(over="ignore"):
            vector = np.array(fields, np.float32)
        if np.isfinite(vector).all():
            return vector
    except ValueError:
        pass
    raise source.error(f"its vector holds something that is not a number. {_FIX}", f"line {line}")


def _is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True
